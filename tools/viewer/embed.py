"""Joins the viewer's files into one page, and writes that as a C++ string for the command.

Usage: embed.py HEADER KINDS PAGE STYLE SCRIPT...
"""

import re
import sys
from pathlib import Path


def check_sentences(kinds: str, script: str) -> None:
    """A sentence has to be written, so all that the list of kinds can do is to ask for it."""
    listed = {name[0].lower() + name[1:] for name in re.findall(r"(?m)^TRACE_KIND\((\w+)", kinds)}
    groups = script.partition("const sentenceGroups = {")[2].partition("\n};")[0]
    if odd := listed ^ set(re.findall(r"(\w+): \(e\) =>", groups)):
        sys.exit(f"sentences.js and trace_kinds.def disagree on: {', '.join(sorted(odd))}")


def main() -> None:
    kinds, page, style, *scripts = (Path(name).read_text(encoding="utf-8") for name in sys.argv[2:])
    check_sentences(kinds, "\n".join(scripts))
    page = page.replace("/* STYLE */", style).replace("/* SCRIPT */", "\n".join(scripts))
    Path(sys.argv[1]).write_text(
        "#pragma once\n#include <string_view>\n"
        '#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
        f'inline constexpr std::string_view viewerPage = R"page({page})page";\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
