"""Compiles and runs the examples in README.md and docs/, and reports in TAP.

In a page:

- A ```cpp or ```c block is a whole program. It must compile with no warning and exit with 0.
- So is an ```objc (.m) or ```objcpp (.mm) block, which `miniobjc build` compiles, with ARC.
- If the next block under the same heading is a ```text block, that is what the program prints,
  stdout and stderr together. Give a picture or a command any other language, or none.
- A comment on the line before a block changes how it is checked:
      <!-- excerpt: runtime/core/lifetime/isa.hpp -->    a verbatim part of that file, not a program
      <!-- environment: MINIOBJC_TRACE=stderr -->   run with these variables set
      <!-- output: miniobjc lesson cache -->        all that this command prints
- A link such as [`rootDealloc`](../runtime/core/lifetime/teardown.cpp), from a name in backticks to a
  .cpp file, promises that the file defines that function. Any other link must lead to a file, and
  to a heading in it if it names one.

docs/examples/NAME.cpp must print NAME.out, if there is one. A first line such as
`$ MINIOBJC_TRACE=stderr ./NAME` in any expected output also sets variables.

In expected output and in excerpts, `0x...` stands for any address and a line of just `...` (or
`// ...`) for any lines. An excerpt may drop the indentation that its lines share. Expected output
leaves out the time and the process with which NSLog begins a line.
"""

import argparse
import difflib
import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 300
OBJC_SUFFIXES = {"objc": "m", "objcpp": "mm"}
LOG_PREFIX = re.compile(r"^\d{4}-\d\d-\d\d [\d:.+-]+ \S+\[\d+:\w+\] ", re.MULTILINE)
BLOCK = re.compile(
    r"^(?: *<!-- *(?P<directive>excerpt|environment|output): *(?P<argument>[^\n]*?) *-->\s*\n)?"
    r"(?P<indent> *)(?P<fence>```+)(?P<language>[^\s`]*)[^\n`]*\n"
    r"(?P<body>.*?)^ *(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
USES_INSPECT = re.compile(
    r"reports\.hpp|MINIOBJC_(TRACE|LEAKS|ZOMBIES)=|miniobjc trace|--leaks|--zombies"
)
FUNCTION_LINK = re.compile(r"\[`(?P<function>[\w:]+)`\]\((?P<file>[^)\s]+\.cpp)\)")
LINK = re.compile(r"\]\((?!https?:)([^)\s#]*)#?([^)\s]*)\)")


class Failure(Exception):
    """Says what is wrong with an example."""


@dataclass
class Program:
    name: str
    language: str
    source: str
    directory: Path  # Where its #include "..." lines look.
    expected: str | None = None
    environment: str = ""


@dataclass
class Excerpt:
    name: str
    text: str
    original: Path


@dataclass
class CommandOutput:
    name: str
    command: str
    expected: str


@dataclass
class FunctionLink:
    name: str
    function: str
    file: Path


@dataclass
class Links:
    name: str
    page: Path


Example = Program | Excerpt | CommandOutput | FunctionLink | Links


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def examples_in_page(page: Path, root: Path, languages: list[str]) -> Iterator[Example]:
    text = read(page)
    blocks = list(BLOCK.finditer(text))

    def body(block: re.Match[str]) -> str:
        return re.sub(f"(?m)^{block['indent']}", "", block["body"])

    for block, following in zip(blocks, [*blocks[1:], None]):
        line = text.count("\n", 0, block.start("fence")) + 1
        name = f"{page.relative_to(root)}:{line}"
        if block["directive"] == "excerpt":
            yield Excerpt(name, body(block), root / block["argument"])
        elif block["directive"] == "output":
            if "objc" in languages:
                yield CommandOutput(name, block["argument"], body(block))
        elif block["language"] in languages:
            program = Program(name, block["language"], body(block), page.parent)
            program.environment = block["argument"] or ""
            if (
                following
                and following["language"] == "text"
                and following["directive"] not in ("excerpt", "output")
                and "\n#" not in text[block.end() : following.start()]
            ):
                program.expected = body(following)
            yield program
    for link in FUNCTION_LINK.finditer(text):
        name = f"{page.relative_to(root)}: {link['function']}"
        yield FunctionLink(name, link["function"], page.parent / link["file"])


def find_examples(root: Path, languages: list[str]) -> Iterator[Example]:
    for page in sorted([*root.glob("README.md"), *root.glob("docs/**/*.md")]):
        yield from examples_in_page(page, root, languages)
        yield Links(f"{page.relative_to(root)}: links", page)
    for output in sorted(root.glob("docs/examples/*.out")):
        source = output.with_suffix(".cpp")
        name = str(source.relative_to(root))
        yield Program(name, "cpp", read(source), source.parent, read(output))


def tidy(text: str) -> str:
    """Evens out what a reader cannot see: spaces that end a line, and blank lines at the ends."""
    return "".join(line.rstrip() + "\n" for line in text.strip("\n").splitlines())


def pattern_for(text: str, indent: str = "") -> str:
    pattern = ""
    for line in tidy(text).splitlines():
        if line.strip() in ("...", "// ..."):
            pattern += r"(?:.*\n)*?"
        else:
            literal = re.escape(indent + line if line else "")
            pattern += literal.replace(re.escape("0x..."), r"0x(?:[0-9a-f]+|\.\.\.)") + r"\n"
    return pattern


def check_output(expected: str, printed: str) -> None:
    if not re.fullmatch(pattern_for(expected), tidy(printed)):
        difference = difflib.unified_diff(
            tidy(expected).splitlines(True), tidy(printed).splitlines(True), "expected", "printed"
        )
        raise Failure("".join(difference))


def check_excerpt(excerpt: Excerpt) -> None:
    original = tidy(read(excerpt.original))
    patterns = ("^" + pattern_for(excerpt.text, " " * width) for width in range(17))
    if not any(re.search(pattern, original, re.MULTILINE) for pattern in patterns):
        raise Failure(f"this is not an excerpt of {excerpt.original}")


def check_link(link: FunctionLink) -> None:
    definition = rf"^[^/\n=(]*\w[*&>]* (?:\w+::)*{link.function}\([^;{{]*\)[\w ]*\{{"
    if not re.search(definition, read(link.file), re.MULTILINE):
        raise Failure(f"{link.file} does not define {link.function}")


def check_links(page: Path) -> None:
    for file, anchor in LINK.findall(BLOCK.sub("", read(page))):
        target = page.parent / file if file else page
        if not target.exists():
            raise Failure(f"there is no {file}")
        if anchor and anchor not in anchors_in(target):
            raise Failure(f"{target.name} has no heading #{anchor}")


def anchors_in(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(page)))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def run(command: list[str], directory: Path, variables: dict[str, str] | None = None) -> str:
    result = subprocess.run(
        command,
        cwd=directory,
        env=os.environ | (variables or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
    if result.returncode != 0:
        raise Failure(f"{shlex.join(command)} ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


@dataclass
class Toolchain:
    compilers: dict[str, list[str]]  # By the language that a block names.
    library: Path
    scratch: Path
    command: Path | None  # `miniobjc`, where it can compile Objective-C.

    def build(self, program: Program) -> Path:
        # A lasting name and a separate link step let ccache serve a program that has not changed.
        stem = hashlib.sha256(program.name.encode()).hexdigest()[:16]
        source = self.scratch / f"{stem}.{OBJC_SUFFIXES.get(program.language, program.language)}"
        source.write_text(program.source, encoding="utf-8")
        if program.language in OBJC_SUFFIXES:
            build = [str(self.command), "build", "-I", str(program.directory), source.name]
            if warnings := run([*build, "-o", stem], self.scratch):
                raise Failure(warnings)
            return self.scratch / stem
        compiler = self.compilers[program.language]
        includes = ["-iquote", str(program.directory)]
        run([*compiler, *includes, "-c", source.name, "-o", f"{stem}.o"], self.scratch)
        libraries = [str(self.library), f"-Wl,-rpath,{self.library.parent}", "-pthread"]
        run([*self.compilers["cpp"], f"{stem}.o", *libraries, "-o", stem], self.scratch)
        return self.scratch / stem


def check_program(program: Program, toolchain: Toolchain) -> None:
    expected, settings = program.expected, program.environment
    if expected and expected.startswith("$ "):
        command_line, _, expected = expected.partition("\n")
        settings += " " + command_line
    variables = dict(re.findall(r"(\w+)=(\S*)", settings))
    # stdbuf keeps stdout and stderr in order, by a preloaded library that ASan would object to.
    variables["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"

    executable = toolchain.build(program)
    printed = run(["stdbuf", "-oL", str(executable)], toolchain.scratch, variables)
    if expected is not None:
        check_output(expected, LOG_PREFIX.sub("", printed))


def check_command(example: CommandOutput, toolchain: Toolchain) -> None:
    program, *arguments = shlex.split(example.command)
    if program != "miniobjc":
        raise Failure(f"only miniobjc can be run here, not {program}")
    check_output(example.expected, run([str(toolchain.command), *arguments], toolchain.scratch))


def problem_with(example: Example, toolchain: Toolchain) -> str | None:
    try:
        if isinstance(example, Excerpt):
            check_excerpt(example)
        elif isinstance(example, FunctionLink):
            check_link(example)
        elif isinstance(example, Links):
            check_links(example.page)
        elif isinstance(example, CommandOutput):
            check_command(example, toolchain)
        else:
            check_program(example, toolchain)
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks the examples in the manual.")
    parser.add_argument("--root", type=Path, required=True, help="holds README.md and docs/")
    parser.add_argument("--scratch", type=Path, required=True, help="where to build")
    parser.add_argument("--library", type=Path, required=True)
    parser.add_argument("--miniobjc", type=Path, help="without it, Objective-C is not checked")
    parser.add_argument("--c", action="append", required=True, help="a word of the C command")
    parser.add_argument("--cpp", action="append", required=True, help="a word of the C++ command")
    options = parser.parse_args()

    options.scratch.mkdir(parents=True, exist_ok=True)
    compilers = {"c": options.c, "cpp": options.cpp}
    command = options.miniobjc and options.miniobjc.resolve()
    toolchain = Toolchain(compilers, options.library.resolve(), options.scratch.resolve(), command)
    languages = [*compilers, *(OBJC_SUFFIXES if command else [])]
    examples = list(find_examples(options.root.resolve(), languages))
    if "MINIOBJC_TEST_WITHOUT_INSPECT" in os.environ:
        examples = [example for example in examples if not USES_INSPECT.search(repr(example))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = list(pool.map(lambda example: problem_with(example, toolchain), examples))

    print(f"1..{len(examples)}")
    for number, (example, problem) in enumerate(zip(examples, problems), 1):
        print(f"{'not ok' if problem else 'ok'} {number} - {example.name}")
        if problem:
            print(f"{example.name}: {problem}", file=sys.stderr)
    return 1 if any(problems) else 0


if __name__ == "__main__":
    sys.exit(main())
