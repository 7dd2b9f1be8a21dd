"""Drives docs/examples/editor, built with AddressSanitizer, through its console.

Usage: check_editor.py EDITOR PLUGIN_DIRECTORY
"""

import json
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


def check_files(editor: Editor, folder: Path) -> None:
    """A scene survives being saved and opened, and a damaged file changes nothing."""
    file = folder / "場 景.json"
    editor.run(f'new a Shape\nset a title 甲\nset a position.x 0.1\nsave "{file.name}"')
    text = file.read_text(encoding="utf-8")
    shown = editor.run("inspect a")

    file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    expect("BOM and CRLF", editor.run(f'delete a\nopen "{file.name}"\ninspect a'), shown)

    damages: list[tuple[str, object, str]] = [
        ("fill", "Plaid", "no value named 'Plaid'"),
        ("position", {"z": 1}, "no property or field z"),
        ("position", [1, 2], "expected values with names"),
        ("children", [99], "leads to no object"),
        ("title", 3, "expected std::string"),
    ]
    damaged = [(text[:-20], "is not JSON"), ("[]", "not a scene")]
    damaged.append((text.replace('"Shape"', '"NSObject"'), "no kind of shape"))
    for key, value, complaint in damages:
        scene = json.loads(text)
        scene["objects"][scene["shapes"]["a"]]["properties"][key] = value
        damaged.append((json.dumps(scene), complaint))
    for contents, complaint in damaged:
        file.write_text(contents, encoding="utf-8")
        error, _, rest = editor.run(f'open "{file.name}"\ninspect a').partition("\n")
        expect(f"the complaint in {error!r}", complaint in error, True)
        expect("the scene after a refusal", rest, shown)
    editor.run("delete a")


def main() -> None:
    os.environ["ASAN_OPTIONS"] = "detect_leaks=1"
    editor = Editor(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
    tour = (EXAMPLE / "tour.txt").read_text(encoding="utf-8")
    printed = (EXAMPLE / "tour.out").read_text(encoding="utf-8")

    check_files(editor, Path(sys.argv[2]))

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
