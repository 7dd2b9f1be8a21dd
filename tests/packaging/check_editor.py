"""Drives docs/examples/editor, built with AddressSanitizer, through its console.

Usage: check_editor.py EDITOR PLUGIN_DIRECTORY
"""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "docs" / "examples" / "editor"
RELOADS = 100
WARM_UP = 10  # The first rounds intern selectors and fill caches.


class Editor:
    def __init__(self, program: Path, plugins: Path) -> None:
        probe = program.with_name("heap_probe.so")
        self.process = subprocess.Popen(
            [program], cwd=plugins, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.run(f'load "{probe}"\nnew probe HeapProbe')

    def run(self, commands: str) -> str:
        """What the commands print. A complaint about a last, wrong command marks the end."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(commands + "\ninspect END\n")
        self.process.stdin.flush()
        output = ""
        for line in self.process.stdout:
            if line == "error: there is no shape END\n":
                return output
            output += line
        sys.exit(f"the editor died after printing:\n{output}")

    def mapped_plugins(self) -> set[str]:
        mappings = Path(f"/proc/{self.process.pid}/maps").read_text(encoding="utf-8")
        return {name for name in ("circle", "outline") if f"/{name}.so" in mappings}


def expect(what: str, actual: object, wanted: object) -> None:
    if actual != wanted:
        sys.exit(f"{what}: wanted\n{wanted}\nbut got\n{actual}")


def main() -> None:
    os.environ["ASAN_OPTIONS"] = "detect_leaks=1"
    editor = Editor(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
    tour = (EXAMPLE / "tour.txt").read_text(encoding="utf-8")
    printed = (EXAMPLE / "tour.out").read_text(encoding="utf-8")

    editor.run("load ./circle.so\nload ./outline.so\nnew sun Circle")
    refusal = editor.run("unload ./circle.so")
    expect("the refusal names a live class", "error" in refusal and "Circle" in refusal, True)
    expect("mapped while in use", editor.mapped_plugins(), {"circle", "outline"})
    editor.run("delete sun\nunload ./circle.so\nunload ./outline.so")

    heap = []
    for _ in range(WARM_UP + RELOADS):  # The tour loads and unloads each plugin.
        expect("the tour", editor.run(tour), printed)
        expect("mapped after unloading", editor.mapped_plugins(), set())
        heap.append(int(editor.run("call probe bytesInUse")))
    expect(f"growth of the heap, {heap}", max(0, heap[-1] - heap[WARM_UP - 1]), 0)

    editor.process.communicate()
    expect("the exit status", editor.process.returncode, 0)
    print(f"{RELOADS} reloads: {heap[WARM_UP - 1]} bytes in use before, {heap[-1]} after")


if __name__ == "__main__":
    main()
