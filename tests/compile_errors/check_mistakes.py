"""Compiles each mistake in a file by itself, and reports in TAP whether it gave its one sentence.

Usage: check_mistakes.py SOURCE COMPILER...
"""

import re
import subprocess
import sys
from pathlib import Path


def errors_of(command: list[str], number: str) -> list[str]:
    result = subprocess.run(
        [*command, f"-DMISTAKE={number}"], capture_output=True, text=True, timeout=300, check=False
    )
    return [line for line in result.stderr.splitlines() if " error: " in line]


def main() -> None:
    source, *compiler = sys.argv[1:]
    command = [*compiler, "-fsyntax-only", source]
    mistakes = re.findall(r"MISTAKE == (\d+) +// (.*)", Path(source).read_text(encoding="utf-8"))
    print(f"1..{len(mistakes)}")
    for number, sentence in mistakes:
        errors = errors_of(command, number)
        is_right = len(errors) == 1 and sentence in errors[0]
        print(f"{'ok' if is_right else 'not ok'} {number} - {sentence}")
        for error in [] if is_right else errors:
            print(f"# {error}")


if __name__ == "__main__":
    main()
