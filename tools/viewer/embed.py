"""Joins the viewer's files into one page, and writes that as a C++ string for the command.

Usage: embed.py HEADER PAGE STYLE SCRIPT...
"""

import sys
from pathlib import Path


def main() -> None:
    page, style, *scripts = (Path(name).read_text(encoding="utf-8") for name in sys.argv[2:])
    page = page.replace("/* STYLE */", style).replace("/* SCRIPT */", "\n".join(scripts))
    Path(sys.argv[1]).write_text(
        "#pragma once\n#include <string_view>\n"
        '#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
        f'inline constexpr std::string_view viewerPage = R"page({page})page";\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
