"""Runs sanitized_host with each of its mistakes, and reports in TAP. Usage: SCRIPT PROGRAM"""

import os
import subprocess
import sys

# The mistake, the switch that is on, and what must be said; None for nothing at all.
CASES: list[tuple[str, str | None, str | None]] = [
    ("nothing", None, None),
    ("nothing", "MINIOBJC_ZOMBIES", None),
    ("leak", None, "LeakSanitizer: detected memory leaks"),
    ("leak", "MINIOBJC_LEAKS", "LeakSanitizer: detected memory leaks"),
    ("read", None, "heap-use-after-free"),
    ("send", None, "heap-use-after-free"),
    ("read", "MINIOBJC_ZOMBIES", "use-after-poison"),
    ("send", "MINIOBJC_ZOMBIES", "-[Note pitch]: message sent to deallocated instance"),
]
if "MINIOBJC_TEST_WITHOUT_INSPECT" in os.environ:
    CASES = [case for case in CASES if case[1] is None]


def main() -> None:
    print(f"1..{len(CASES)}")
    for mistake, switch, expected in CASES:
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=1:symbolize=0"}
        environment |= {switch: "YES"} if switch else {}
        result = subprocess.run(
            [sys.argv[1], mistake], env=environment, capture_output=True, text=True, timeout=60
        )
        if expected is None:
            passed = result.returncode == 0 and result.stderr == ""
        else:
            passed = result.returncode != 0 and expected in result.stderr
        print(f"{'ok' if passed else 'not ok'} - {mistake}, with {switch or 'no switch'}")
        if not passed:
            print(result.stderr, file=sys.stderr)


if __name__ == "__main__":
    main()
