"""GDB pretty-printers for ferry. In GDB or in ~/.gdbinit:  source /usr/share/ferry/printers.py

They only read memory and never call into the program, so they work on a core dump and cannot disturb a transfer. An
element is shown where the host has its current value. Members are found by name, wherever in an object they lie.
"""

from __future__ import annotations

from collections.abc import Iterator

import gdb
import gdb.printing

BLOCK = 4096  # block_table::block, which a compiler may leave out of the debug information.
ELSEWHERE = "<on the device>"


def plain(value: gdb.Value) -> gdb.Value:
    is_reference = value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if is_reference else value


def member(value: gdb.Value, name: str) -> gdb.Value:
    """The nearest data member of that name, in the object, its bases or its members."""
    pending = [plain(value)]
    for holder in pending:
        for field in holder.type.strip_typedefs().fields():
            if not hasattr(field, "bitpos"):  # A static member.
                continue
            if field.name == name:
                return plain(holder[field])
            if field.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT:
                pending.append(holder[field])
    raise gdb.error(f"{value.type} has no member {name}")


def unwrapped(value: gdb.Value) -> gdb.Value:
    """What an atomic holds, or a smart pointer's plain pointer. In every standard library these come first."""
    kind = value.type.strip_typedefs()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return value
    held = kind.template_argument(0)
    if not kind.name.split("<")[0].endswith("atomic"):
        held = held.pointer()
    return value.address.cast(held.pointer()).dereference()


def string_of(value: gdb.Value) -> str:
    """A std::string, without the standard library's own printers, which may be absent."""
    words = value.address.cast(gdb.lookup_type("char").pointer().pointer())
    if "std::__1::" not in value.type.strip_typedefs().name:
        return words[0].string()
    characters = words.cast(gdb.lookup_type("char").pointer())  # libc++ marks a long string in its lowest bit.
    return words[2].string() if int(characters[0]) & 1 else (characters + 1).string()


def name_of(context_state: gdb.Value) -> str:
    return string_of(member(context_state.dereference(), "properties_")["name"])


class Elements:
    """Evenly spaced elements of a buffer, whose pointer may be null."""

    def __init__(self, owner: gdb.Value, kind: gdb.Type, offset: int = 0, stride: int = 0, count: int | None = None):
        self.buffer = owner.dereference() if owner else None
        self.kind = kind.unqualified()
        self.offset = offset
        self.stride = stride or kind.sizeof
        self.bytes = int(member(self.buffer, "size_")) if owner else 0
        self.count = self.bytes // kind.sizeof if count is None else count
        if owner:
            self.device = name_of(member(self.buffer, "context_"))
            self.host = int(member(self.buffer, "host_"))
            self.states = unwrapped(member(self.buffer, "states_"))
            self.contents = str(unwrapped(member(self.buffer, "contents_"))).split(":")[-1]

    def summary(self, what: str) -> str:
        return f"{what} of length {self.count}" + (f" on {self.device}" if self.buffer is not None else "")

    def is_cached(self, begin: int) -> bool:
        blocks = range(begin // BLOCK, (begin + self.kind.sizeof - 1) // BLOCK + 1)
        return bool(self.states) and all(int(unwrapped(self.states[block])) != 0 for block in blocks)

    def at(self, index: int) -> gdb.Value | str:
        begin = self.offset + index * self.stride
        if begin + self.kind.sizeof > self.bytes:
            return "<outside its vector>"
        if self.is_cached(begin) or (self.device == "host" and self.contents == "written"):
            return gdb.Value(self.host + begin).cast(self.kind.pointer()).dereference()
        if self.contents == "zero":  # A new vector's zeros are written only when something needs them.
            return gdb.Value(bytes(self.kind.sizeof), self.kind)
        return ELSEWHERE if self.contents == "written" else "<not set>"


class RangePrinter:
    def __init__(self, what: str, elements: Elements):
        self.what = what
        self.elements = elements

    def to_string(self) -> str:
        return self.elements.summary(self.what)

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        for index in range(self.elements.count):
            yield f"[{index}]", self.elements.at(index)

    def display_hint(self) -> str:
        return "array"


class ValuePrinter:
    def __init__(self, shown: gdb.Value | str):
        self.shown = shown

    def to_string(self) -> gdb.Value | str:
        return self.shown


def element_type(value: gdb.Value) -> gdb.Type:
    return plain(value).type.strip_typedefs().template_argument(0)


def vector(value: gdb.Value) -> RangePrinter:
    return RangePrinter("ferry::device_vector", Elements(unwrapped(member(value, "buffer_")), element_type(value)))


def span(value: gdb.Value) -> RangePrinter:
    shape = (int(member(value, name)) for name in ("offset", "stride", "count"))
    return RangePrinter("ferry::device_span", Elements(member(value, "owner"), element_type(value), *shape))


def element(value: gdb.Value) -> ValuePrinter:
    """A proxy or an iterator."""
    return ValuePrinter(Elements(member(value, "owner_"), element_type(value), int(member(value, "offset_"))).at(0))


def context(value: gdb.Value) -> ValuePrinter:
    return ValuePrinter(f"ferry::context on {name_of(unwrapped(member(value, 'inner_')))}")


printers = gdb.printing.RegexpCollectionPrettyPrinter("ferry")
printers.add_printer("device_vector", "^ferry::device_vector<.*>$", vector)
printers.add_printer("device_span", "^ferry::device_span<.*>$", span)
printers.add_printer("element", "^ferry::detail::(proxy::reference|element_iterator)<.*>$", element)
printers.add_printer("context", "^ferry::context<.*>$", context)
gdb.printing.register_pretty_printer(None, printers, replace=True)
