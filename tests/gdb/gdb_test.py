"""Has gdb print the variables of a stopped program, then of its core file, and reports in TAP.

Usage: gdb_test.py MINIOBJC GDB PRINTERS
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = {"stopInObjectiveC": HERE / "subject.m", "main": HERE / "subject.cpp"}  # By frame.
COMMENTED_VARIABLE = re.compile(r"^    \S+ (\w+)(?: = .*|\(.*\))?; +// (.*)$", re.MULTILINE)


def run(command: list[str], folder: str) -> str:
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"LC_ALL": "C.UTF-8", "DEBUGINFOD_URLS": ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=120,
        check=True,
    ).stdout


def main(miniobjc: str, gdb: str, printers: str) -> int:
    expected: dict[str, str] = {}
    questions: list[str] = []
    for function, source in SOURCES.items():
        questions.append(f"frame function {function}")
        for name, text in COMMENTED_VARIABLE.findall(source.read_text(encoding="utf-8")):
            expected[name] = text
            questions += [f"echo {name} is\\040", f"output {name}", "echo \\n"]

    def ask(commands: list[str], folder: str) -> str:
        options = [f"--eval-command={each}" for each in [f"source {printers}", *commands]]
        return run([gdb, "--batch", "--nx", *options, "subject"], folder)

    with tempfile.TemporaryDirectory() as folder:
        run([miniobjc, "build", "-g", *map(str, SOURCES.values()), "-o", "subject"], folder)
        answers = {
            "running": ask(["run", "generate-core-file core", *questions], folder),
            "in a core file": ask(["core-file core", *questions], folder),
        }

    print(f"1..{len(answers) * len(expected)}")
    failures = 0
    for when, answer in answers.items():
        printed = dict(re.findall(r"^(\w+) is (.*)$", answer, re.MULTILINE))
        for name, text in expected.items():
            pattern = re.escape(text).replace(re.escape("0x..."), "0x[0-9a-f]+")
            if re.fullmatch(pattern, printed.get(name, "")):
                print(f"ok - {name}, {when}")
            else:
                print(f"not ok - {name}, {when}: {printed.get(name)}, and not {text}")
                failures += 1
    return 1 if failures or not expected else 0


if __name__ == "__main__":
    sys.exit(main(*[os.path.abspath(path) for path in sys.argv[1:]]))
