"""Prints "N passed, N failed" for a Meson test log, and fails if any did.

Meson counts programs. This counts what is inside them: Catch2's test cases and TAP's lines.
"""

import json
import re
import sys
from pathlib import Path


def count_cases(output: str) -> tuple[int, int]:
    """How many passed and failed by a program's own account: none, if it never gave one."""
    if summaries := re.findall(r"^test cases:.*|^All tests passed .*", output, re.MULTILINE):
        summary = summaries[-1]
        passed = re.search(r"(\d+) (?:passed|test case)", summary)
        failed = re.search(r"(\d+) failed(?! as expected)", summary)
        return int(passed[1]) if passed else 0, int(failed[1]) if failed else 0
    verdicts = re.findall(r"^(ok|not ok) \d+", output, re.MULTILINE)
    return verdicts.count("ok"), verdicts.count("not ok")


def main(log: Path) -> int:
    total_passed = total_failed = 0
    for line in log.read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        passed, failed = count_cases(test["stdout"])
        if test["result"] in ("OK", "EXPECTEDFAIL"):
            total_passed += max(passed, 1)
        elif test["result"] != "SKIP":
            total_passed += passed
            total_failed += max(failed, 1)  # A crash, a timeout or a leak fails no case by name.
    print(f"{total_passed} passed, {total_failed} failed")
    return 1 if total_failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
