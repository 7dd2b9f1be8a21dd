"""Checks that whatever <Foundation/Foundation.h> declares is implemented, and reports in TAP.

clang reads the header. Each method, function and constant in it becomes a line of declared.inc,
which declared_api.m includes and checks against the running runtime.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "compiled"))
from run_programs import Build, parse_options, report  # noqa: E402

Node = dict[str, Any]

# A proxy answers these by forwarding them, so that it passes for the object behind it.
FORWARDED = {"isKindOfClass:", "isMemberOfClass:", "conformsToProtocol:", "respondsToSelector:"}


def encoding(type_node: Node) -> str:
    spelling = re.sub(r"\b(instancetype|ObjectType|KeyType)\b", "id", type_node["qualType"])
    spelling = spelling.replace("NS_RETURNS_INNER_POINTER", "")
    if "va_list" in spelling:  # The dump may show the pointer that it decays to.
        spelling = "va_list"
    if "(*" in spelling:  # Any function pointer.
        spelling = "void*"
    return f"@encode({'signed char' if spelling == 'char' else spelling})"


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def method_checks(class_name: str, container: Node) -> Iterator[str]:
    for method in children(container, "ObjCMethodDecl"):
        if class_name == "NSProxy" and method["instance"] and method["name"] in FORWARDED:
            continue
        types = [method["returnType"], {"qualType": "id"}, {"qualType": "SEL"}]
        types += [parameter["type"] for parameter in children(method, "ParmVarDecl")]
        sign = "-" if method["instance"] else "+"
        encodings = ", ".join(map(encoding, types))
        yield f"METHOD('{sign}', \"{class_name}\", \"{method['name']}\", {encodings});"


def checks(unit: Node) -> Iterator[str]:
    protocols = [node for node in children(unit, "ObjCProtocolDecl") if "inner" in node]
    for node in unit["inner"]:
        if node["kind"] == "ObjCCategoryDecl":
            yield from method_checks(node["interface"]["name"], node)
        elif node.get("name") == "NSConstantString":  # It has another name at run time.
            yield 'checkSuperclass("__NSCFConstantString", "NSString");'
        elif node["kind"] == "ObjCInterfaceDecl" and node["name"].startswith("NS"):
            yield from method_checks(node["name"], node)
            if "name" in node.get("super", {}):
                yield f"checkSuperclass(\"{node['name']}\", \"{node['super']['name']}\");"
            adopted = [protocol["name"] for protocol in node.get("protocols", [])]
            for protocol in protocols:
                if protocol["name"] in adopted:
                    yield f"checkAdoption(\"{node['name']}\", @protocol({protocol['name']}));"
                    yield from method_checks(node["name"], protocol)
        elif node.get("storageClass") == "extern" and re.match("NS|CF|CG|miniobjc", node["name"]):
            yield f"checkSymbol(\"{node['mangledName']}\");"


def main() -> None:
    options = parse_options()
    dump = subprocess.run(
        [options.clang[-1], *options.flag, *options.objc_flag, "-fsyntax-only"]
        + ["-Xclang", "-ast-dump=json", "-x", "objective-c", "-"],
        input=b"#import <Foundation/Foundation.h>",
        stdout=subprocess.PIPE,
        timeout=300,
        check=True,
    )
    scratch = Path(options.scratch)
    scratch.mkdir(parents=True, exist_ok=True)
    lines = dict.fromkeys(checks(json.loads(dump.stdout)))
    (scratch / "declared.inc").write_text("\n".join(lines) + "\n", encoding="utf-8")
    options.flag.append(f"-I{scratch}")
    report([Build(Path(__file__).with_suffix(".m"), options.clang[-1], "-O0", options)])


if __name__ == "__main__":
    main()
