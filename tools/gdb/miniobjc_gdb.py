"""Teaches gdb to print miniobjc's objects, classes and selectors. Load it with `source`.

It only reads memory and never calls into the program, so it works on a core file and in a program
that holds the runtime's locks. It needs no debug information for the library: the exported
tables that it starts from say where everything else is.
"""

from collections.abc import Callable
from typing import NamedTuple

import gdb

WORD_BYTES = 8
LONGEST_NAME = 1024

SHOWN_FLAGS = ["has_assoc", "weakly_referenced"]

# Tagged pointers; see runtime/core/lifetime/tagged_pointer.hpp.
NUMBER_TAG = 3
EXTENDED_MARKER = 7


class Garbage(Exception):
    """The memory is not what the pointer's type says."""


class ClassLayout(NamedTuple):
    """miniobjc_debugClassLayout, in runtime/core/classes/registry.cpp."""

    isa_mask: int
    data_offset: int
    cls_offset: int
    non_meta_offset: int
    name_offset: int


class TagTables(NamedTuple):
    """miniobjc_debugTagTables, in runtime/core/lifetime/tagged_pointer.cpp."""

    obfuscator: int
    basic: int
    extended: int


class RuntimeClass(NamedTuple):
    name: str
    is_meta: bool


def read_bytes(address: int, count: int) -> bytes:
    try:
        return bytes(gdb.selected_inferior().read_memory(address, count))
    except (gdb.MemoryError, OverflowError) as error:
        raise Garbage from error


def read_word(address: int) -> int:
    if address % WORD_BYTES != 0:
        raise Garbage
    return int.from_bytes(read_bytes(address, WORD_BYTES), "little")


def read_name(address: int) -> str:
    name = b""
    while (byte := read_bytes(address + len(name), 1)) != b"\0":
        name += byte
        if len(name) > LONGEST_NAME:
            raise Garbage
    text = name.decode(errors="replace")
    if not text.isprintable() or "\ufffd" in text:
        raise Garbage
    return text


def address_of(symbol: str) -> int:
    """Never remembered: the next run, or the next core file, has other addresses."""
    return int(gdb.parse_and_eval(f"(unsigned long)&{symbol}"))


def read_table(symbol: str, count: int) -> list[int]:
    start = address_of(symbol)
    return [read_word(start + index * WORD_BYTES) for index in range(count)]


def class_layout() -> ClassLayout:
    return ClassLayout(*read_table("miniobjc_debugClassLayout", len(ClassLayout._fields)))


def read_class(address: int) -> RuntimeClass:
    layout = class_layout()
    data = read_word(address + layout.data_offset) & layout.isa_mask  # Flags lie around it.
    if read_word(data + layout.cls_offset) != address:  # A real class's data points back to it.
        raise Garbage
    name = read_name(read_word(data + layout.name_offset))  # libstdc++'s string begins so.
    return RuntimeClass(name, read_word(data + layout.non_meta_offset) != address)


def describe_class(address: int) -> str:
    cls = read_class(address)
    return f"{'metaclass' if cls.is_meta else 'class'} {cls.name}"


def describe_tagged(pointer: int) -> str:
    tables = TagTables(*read_table("miniobjc_debugTagTables", len(TagTables._fields)))
    bits = pointer ^ read_word(tables.obfuscator)
    tag = bits >> 1 & 7
    if tag == EXTENDED_MARKER:
        slot, payload = tables.extended + (pointer >> 4 & 0xFF) * WORD_BYTES, bits >> 12
    else:
        slot, payload = tables.basic + (pointer & 0xF) * WORD_BYTES, bits >> 4
    name = read_class(read_word(slot)).name
    if tag == NUMBER_TAG:  # Its lowest four bits are its C type, and its highest is its sign.
        return f"<{name} tagged, value {(payload >> 4) - (payload >> 59 << 56)}>"
    return f"<{name} tagged, payload {payload:#x}>"


def unpack_isa(word: int) -> dict[str, int]:
    """The value of each field, by the tables in runtime/core/classes/registry.cpp."""
    names = read_name(address_of("miniobjc_debugIsaNames")).split()
    *masks, magic = read_table("miniobjc_debugIsaLayout", len(names) + 1)
    isa = {name: (word & mask) // (mask & -mask) for name, mask in zip(names, masks)}
    is_packed = isa["nonpointer"] and isa["magic"] == magic
    if not is_packed and word & ~class_layout().isa_mask:
        raise Garbage
    return isa


def describe_count(isa: dict[str, int]) -> str:
    if not isa["nonpointer"]:
        return "raw isa"
    if isa["deallocating"]:
        return "deallocating"
    return f"count {1 + isa['extra_rc']}{' + side table' if isa['has_sidetable_rc'] else ''}"


def describe_object(pointer: int) -> str:
    if pointer & 1:
        return describe_tagged(pointer)
    word = read_word(pointer)
    isa = unpack_isa(word)
    cls = read_class(word & class_layout().isa_mask)
    if cls.is_meta:
        return describe_class(pointer)
    facts = [describe_count(isa), *(flag for flag in SHOWN_FLAGS if isa[flag])]
    return f"<{cls.name} {pointer:#x}, {', '.join(facts)}>"


def describe_selector(address: int) -> str:
    return f"@selector({read_name(address)})"


class Kind(NamedTuple):
    noun: str
    null: str
    describe: Callable[[int], str]


OBJECT = Kind("an object", "nil", describe_object)
CLASS = Kind("a class", "Nil", describe_class)
SELECTOR = Kind("a selector", "NULL", describe_selector)

POINTEES = {"objc_class": CLASS, "objc_selector": SELECTOR}
ROOTS = {"objc_object", "miniobjc::Object", "NSObject", "NSProxy"}
# For each C++ wrapper: the path to its pointer, what that is, and what to print first.
WRAPPERS = {
    "miniobjc::Ref": ("object_", OBJECT, "Ref to "),
    "miniobjc::Weak": ("slot_.variable", OBJECT, "Weak to "),
    "miniobjc::ClassHandle": ("cls_", CLASS, ""),
}


class PointerPrinter:
    def __init__(self, pointer: gdb.Value, kind: Kind, prefix: str = "") -> None:
        self._pointer, self._kind, self._prefix = pointer, kind, prefix

    def to_string(self) -> str:
        if self._pointer.is_optimized_out:
            return "<optimized out>"
        address = int(self._pointer)
        try:
            text = self._kind.describe(address) if address != 0 else self._kind.null
        except Garbage:
            text = f"<not {self._kind.noun}: {address:#x}>"
        except gdb.error:  # The library is not loaded yet.
            text = f"{address:#x}"
        return self._prefix + text


class TypedSelectorPrinter:
    def __init__(self, selector: gdb.Value) -> None:
        self._name = selector["slot_"]["name"]

    def to_string(self) -> str:
        try:  # The name is a view, and need not end with a zero.
            length = min(int(self._name["_M_len"]), LONGEST_NAME)
            name = read_bytes(int(self._name["_M_str"]), length)
        except (Garbage, gdb.error):
            return "<not a selector>"
        return f"@selector({name.decode(errors='replace')})"


def is_object_type(type_: gdb.Type) -> bool:
    type_ = type_.strip_typedefs()
    return type_.code == gdb.TYPE_CODE_STRUCT and (
        type_.tag in ROOTS
        or any(field.is_base_class and is_object_type(field.type) for field in type_.fields())
    )


def find_miniobjc_printer(value: gdb.Value) -> PointerPrinter | TypedSelectorPrinter | None:
    type_ = value.type.strip_typedefs()
    if type_.code == gdb.TYPE_CODE_PTR:
        pointee = type_.target().strip_typedefs()
        if pointee.tag in POINTEES:
            return PointerPrinter(value, POINTEES[pointee.tag])
        return PointerPrinter(value, OBJECT) if is_object_type(pointee) else None

    name = type_.tag or ""
    template = name.partition("<")[0] if name.endswith(">") else name
    if template in WRAPPERS:
        path, kind, prefix = WRAPPERS[template]
        for member in path.split("."):
            value = value[member]
        return PointerPrinter(value, kind, prefix)
    return TypedSelectorPrinter(value) if template == "miniobjc::Selector" else None


gdb.pretty_printers.append(find_miniobjc_printer)
