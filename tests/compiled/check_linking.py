"""Links the program in linking/ in each way that this machine can, and reports in TAP.

However it is linked, it must print linking/expected.out. The options are those of run_programs.py.
"""

import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "docs"))
from check_docs import Failure, check_output  # noqa: E402
from run_programs import Build, parse_options  # noqa: E402

FOLDER = Path(__file__).resolve().parent / "linking"
COLLECT = ["-Wl,--gc-sections", "-Wl,-z,start-stop-gc"]


def ways(build: Build) -> dict[str, list[str] | None]:
    """The flags for each way, or None where this machine lacks what it needs."""
    is_plain = not any(flag.startswith(("-fsanitize", "--target")) for flag in build.options.link)
    llvm_abis = sorted(Path("/usr/lib").glob("llvm-*/lib/libc++abi.so.1"))
    found: dict[str, list[str] | None] = {"GNU ld drops unused sections": COLLECT}
    for linker in ("lld", "mold"):
        can_use = is_plain and shutil.which(f"ld.{linker}")
        flags = [f"-fuse-ld={linker}", *COLLECT]
        found[f"{linker} drops unused sections"] = flags if can_use else None
    found["LLVM's C++ runtime comes first"] = (
        ["-Wl,--no-as-needed", str(llvm_abis[-1])] if is_plain and llvm_abis else None
    )
    return found


def check(build: Build, objects: list[Path], scratch: Path, flags: list[str]) -> None:
    build.link([*objects, scratch / "library.so"], scratch / "program", *flags)
    result = subprocess.run(
        [*build.options.emulator, "./program"],
        cwd=scratch,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        check=False,
    )
    if result.returncode != 0:
        raise Failure(f"it ended with status {result.returncode}:\n{result.stdout}")
    check_output((FOLDER / "expected.out").read_text(encoding="utf-8"), result.stdout)


def main() -> None:
    options = parse_options()
    build = Build(FOLDER, options.clang[-1], "-O2", options)
    scratch = Path(options.scratch) / "linking"
    scratch.mkdir(parents=True, exist_ok=True)
    objects = [build.compile(FOLDER / name, scratch) for name in ("main.m", "own_names.m")]
    for name in ("library", "plugin"):
        compiled = build.compile(FOLDER / f"{name}.m", scratch)
        build.link([compiled], scratch / f"{name}.so", "-shared", *COLLECT)

    print(f"1..{len(ways(build))}")
    for number, (title, flags) in enumerate(ways(build).items(), 1):
        try:
            if flags is not None:
                check(build, objects, scratch, flags)
            print(f"ok {number} - {title}{' # SKIP' if flags is None else ''}")
        except Failure as failure:
            print(f"not ok {number} - {title}", *str(failure).splitlines(), sep="\n# ")


if __name__ == "__main__":
    main()
