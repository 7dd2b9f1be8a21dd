"""Checks that docs/reference/ defines, once, each rule id that tests/ or docs/ cites.

A definition is an id in bold at the start of a list item or a table row.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

DEFINITION = re.compile(r"[-|] \*\*(?P<id>(?P<family>[A-Z]+)-\d+)\*\*")
MENTION = re.compile(r"(?P<tag>\[)?\b(?P<id>(?P<family>[A-Z]{2,})-\d+)\b(?(tag)\])")


def lines_under(root: Path, folder: str) -> Iterator[tuple[str, str]]:
    """Each line of each text file, after its place."""
    for path in sorted(path for path in (root / folder).rglob("*") if path.is_file()):
        content = path.read_bytes()
        if b"\0" not in content:
            for number, line in enumerate(content.decode(errors="replace").split("\n"), 1):
                yield f"{path.relative_to(root)}:{number}", line


def find_problems(root: Path) -> Iterator[str]:
    defined: dict[str, str] = {}
    families: set[str] = set()
    for place, line in lines_under(root, "docs/reference"):
        if rule := DEFINITION.match(line):
            if rule["id"] in defined:
                yield f"{place}: {rule['id']} is already defined at {defined[rule['id']]}"
            defined.setdefault(rule["id"], place)
            families.add(rule["family"])
    if not defined:
        yield f"{root / 'docs/reference'} defines no rules"

    for folder in ("tests", "docs"):
        for place, line in lines_under(root, folder):
            for mention in MENTION.finditer(line):
                # UTF-8 looks like an id too. A test's tag, in brackets, is always meant as one.
                is_id = mention["tag"] or mention["family"] in families
                if is_id and mention["id"] not in defined:
                    yield f"{place}: {mention['id']} is not defined in docs/reference"


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks the rule ids that tests and docs cite.")
    parser.add_argument("root", type=Path, help="holds docs/ and tests/")
    problems = list(find_problems(parser.parse_args().root))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
