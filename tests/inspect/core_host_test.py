"""Traces and reports on a program that links only miniobjc-core, and reports in TAP.

Usage: core_host_test.py PROGRAM
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "command"))
from desk import HAS_INSPECT, TIMEOUT_SECONDS, Desk, run_tests

SWITCHES = ["MINIOBJC_TRACE", "MINIOBJC_LEAKS", "MINIOBJC_ZOMBIES", "NSZombieEnabled"]


def run(desk: Desk, mode: str = "", **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [desk.command, mode],
        cwd=desk.folder,
        env=desk.environment | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )


def births(desk: Desk) -> list[str | None]:
    """For each dog in dogs.jsonl, the comment on the line that made it."""
    records = [json.loads(line) for line in (desk.folder / "dogs.jsonl").read_text().splitlines()]
    files = {each["file"]: each["text"] for each in records if each.get("type") == "source"}
    return [
        files[each["file"]].splitlines()[each["line"] - 1].partition("// ")[2]
        if "line" in each
        else None
        for each in records
        if each.get("kind") == "allocated" and each["class"] == "Dog"
    ]


def test_nothing_is_mapped_until_it_is_asked_for(desk: Desk) -> None:
    plain = run(desk, "maps").stdout
    assert "libminiobjc-core.so" in plain and "libminiobjc.so" not in plain, plain
    reporting = run(desk, "maps", MINIOBJC_LEAKS="YES").stdout
    assert "libminiobjc.so" in reporting and "libdw" not in reporting, reporting
    assert ("libdw" in run(desk, "maps", MINIOBJC_TRACE="stderr").stdout) == HAS_INSPECT


if HAS_INSPECT:

    def test_a_trace_goes_to_stderr(desk: Desk) -> None:
        trace = run(desk, MINIOBJC_TRACE="stderr").stderr
        assert "allocate Dog#1" in trace and "free Dog#2\n" in trace, trace
        assert "NSString" not in trace, trace

    def test_a_recording_has_the_lines_of_inlined_calls(desk: Desk) -> None:
        assert run(desk, MINIOBJC_TRACE="dogs.jsonl").stderr == ""
        assert births(desk) == ["The first dog.", "The second dog."], births(desk)

    def test_debug_information_may_be_in_a_file_beside_the_program(desk: Desk) -> None:
        desk.environment["LD_LIBRARY_PATH"] = str(desk.command.parents[2] / "runtime")
        desk.command = Path(shutil.copy(desk.command, desk.folder / "dogs"))
        for words in [
            ["--only-keep-debug", "dogs", "dogs.debug"],
            ["--strip-all", "--add-gnu-debuglink=dogs.debug", "dogs"],
        ]:
            subprocess.run(["objcopy", *words], cwd=desk.folder, check=True)
        run(desk, MINIOBJC_TRACE="dogs.jsonl")
        assert births(desk) == ["The first dog.", "The second dog."], births(desk)

    def test_without_libdw_a_recording_has_no_lines_and_says_so_once(desk: Desk) -> None:
        desk.write("libdw.so.1", "")
        result = run(desk, MINIOBJC_TRACE="dogs.jsonl", LD_LIBRARY_PATH=str(desk.folder))
        assert result.returncode == 0 and result.stderr.count("no source lines") == 1, result
        assert births(desk) == [None, None]

    def test_leaks_are_listed(desk: Desk) -> None:
        report = run(desk, "leak", MINIOBJC_LEAKS="YES").stderr
        assert "1 live object" in report and " 1 Dog\n" in report, report

    def test_a_zombie_says_what_it_was(desk: Desk) -> None:
        for switch in ["MINIOBJC_ZOMBIES", "NSZombieEnabled"]:
            result = run(desk, "dangle", **{switch: "YES"})
            assert result.returncode != 0 and "It was Dog#1" in result.stderr, result

else:

    def test_each_switch_says_that_this_build_has_none(desk: Desk) -> None:
        for switch in SWITCHES:
            result = run(desk, **{switch: "YES"})
            assert (result.returncode, result.stdout) == (0, "two dogs\n"), result
            assert f"{switch} is ignored: this miniobjc was built with -Dinspect" in result.stderr


if __name__ == "__main__":
    run_tests(globals())
