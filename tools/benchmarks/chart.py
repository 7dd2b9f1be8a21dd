"""Draws each ratio as a bar that starts at 1x, on a logarithmic scale: left is faster."""

import math
from xml.etree import ElementTree

from report import Result, Results

WIDTH, LINE = 900, 22
PLOT_LEFT, PLOT_RIGHT = 430, 810
INK, FAINT, GRID, BAR = "#1f2328", "#59636e", "#d8dee4", "#2f7bbf"


class Chart:
    def __init__(self, rows: list[Result]) -> None:
        shown = [row.ratio for row in rows if row.ratio]
        self.lowest = math.floor(math.log2(min(0.5, *shown)))
        self.highest = math.ceil(math.log2(max(2, *shown)))
        self.y = 0
        self.svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        self.add("rect", width="100%", height="100%", fill="white")

    def add(self, tag: str, text: str | None = None, **attributes: str | float) -> None:
        spelt = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(self.svg, tag, spelt).text = text

    def label(self, x: float, text: str, fill: str = INK, **style: str | float) -> None:
        self.add("text", text, x=x, y=self.y + 15, fill=fill, **style)

    def upright(self, x: float, top: int, bottom: int, colour: str) -> None:
        line = f"M{x} {self.y + top}V{self.y + bottom}"
        self.add("path", d=line, stroke=colour, stroke_width=1)

    def x_of(self, ratio: float) -> int:
        along = (math.log2(ratio) - self.lowest) / (self.highest - self.lowest)
        return round(PLOT_LEFT + along * (PLOT_RIGHT - PLOT_LEFT))

    def draw_title(self) -> None:
        self.y += 10
        self.label(16, "Time as a ratio: left of 1x is faster", font_size=16, font_weight="bold")
        self.y += LINE

    def draw_table(self, heading: str, rows: list[Result]) -> None:
        self.y += 14
        self.label(16, heading, font_weight="bold")
        for power in range(self.lowest, self.highest + 1):
            x = self.x_of(2.0**power)
            tick = f"{2**power}x" if power >= 0 else f"1/{2**-power}"
            self.label(x, tick, FAINT, text_anchor="middle", font_size=11)
            self.upright(x, LINE, LINE * (len(rows) + 1), GRID if power else FAINT)
        self.y += LINE
        for row in rows:
            self.draw_row(row)
            self.y += LINE

    def draw_row(self, row: Result) -> None:
        assert row.ratio is not None
        left, right = sorted((self.x_of(1), self.x_of(row.ratio)))
        self.label(16, row.title)
        self.label(PLOT_LEFT - 12, f"vs {row.against}", FAINT, text_anchor="end")
        self.add("rect", x=left, y=self.y + 4, width=max(right - left, 1), height=14, fill=BAR)
        self.label(WIDTH - 24, f"{row.ratio:.2f}x", text_anchor="end")


def draw_chart(results: Results) -> str:
    tables = {heading: rows for heading, rows in results.items() if rows[0].ratio is not None}
    chart = Chart([row for rows in tables.values() for row in rows])
    chart.draw_title()
    for heading, rows in tables.items():
        chart.draw_table(heading, rows)
    height = chart.y + 16
    chart.svg.attrib |= {
        "width": str(WIDTH),
        "height": str(height),
        "viewBox": f"0 0 {WIDTH} {height}",
        "font-family": "Helvetica, Arial, sans-serif",
        "font-size": "13",
    }
    ElementTree.indent(chart.svg)
    return ElementTree.tostring(chart.svg, encoding="unicode") + "\n"
