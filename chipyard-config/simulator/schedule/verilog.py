"""Reads the Verilog that FIRRTL writes, after preprocessing, as one flat design.

Expressions stay text, so that what they mean is left to Verilator. Only their names change: a
signal becomes `s` and its number.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

NAME = re.compile(r"(?<![\w'$])(?!(?:if|else|begin|end)\b)[A-Za-z_]\w*")
MODULE = re.compile(r"^module (\w+)(.*?)^endmodule", re.MULTILINE | re.DOTALL)
DECLARATION = re.compile(r"(input|output|wire|reg) +(?:\[(\d+):0\] +)?(\w+)(?: \[0:(\d+)\])?[,;]?")
ASSIGNMENT = re.compile(r"assign (\w+) = (.*);")
INSTANCE = re.compile(r"(\w+) (?:#\((.*)\) )?(\w+) \(")
CONNECTION = re.compile(r"\.(\w+)\((\w+)\),?")
ALWAYS = re.compile(r"always @\(posedge (\w+)(?: or posedge (\w+))?\) begin")
STATEMENT = re.compile(r"(end else )?if ?\(.*\) begin|end else begin|end|\w+(\[\w+\])? <= .*;")
TARGET = re.compile(r"(s\d+)(?:\[\w+\])? <= ")


class Unsupported(Exception):
    """The design has something whose timing the schedule would not keep."""


@dataclass(frozen=True)
class Signal:
    path: str
    width: int
    depth: int = 0  # Of a memory.


@dataclass
class Update:
    """What a clock's edge does to one register or memory."""

    clock: str
    reset: str | None  # If it is asynchronous.
    lines: list[str] = field(default_factory=list)


@dataclass
class Design:
    signals: dict[str, Signal] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    wires: dict[str, str] = field(default_factory=dict)
    updates: dict[str, Update] = field(default_factory=dict)


def read(text: str) -> Design:
    modules = {name: body.splitlines()[1:] for name, body in MODULE.findall(text)}
    design = Design()
    for name, is_input in _instantiate(design, modules, "Top", "").values():
        (design.inputs if is_input else design.outputs).append(name)
    return design


def _instantiate(
    design: Design, modules: dict[str, list[str]], module: str, path: str
) -> dict[str, tuple[str, bool]]:
    """Gives each port's signal, and whether it is an input."""
    names: dict[str, str] = {}
    ports: dict[str, tuple[str, bool]] = {}

    def renamed(text: str) -> str:
        try:
            return NAME.sub(lambda found: names[found[0]], text)
        except KeyError:
            raise Unsupported(f"`{text}` in {module}") from None

    lines = filter(None, map(str.strip, modules[module]))
    for line in lines:
        if found := DECLARATION.fullmatch(line):
            kind, top_bit, name, last = found.groups()
            names[name] = f"s{len(design.signals)}"
            depth = int(last) + 1 if last else 0
            design.signals[names[name]] = Signal(path + name, int(top_bit or 0) + 1, depth)
            if kind in ("input", "output"):
                ports[name] = names[name], kind == "input"
        elif found := ASSIGNMENT.fullmatch(line):
            design.wires[names[found[1]]] = renamed(found[2])
        elif found := ALWAYS.fullmatch(line):
            for statement in _statements(lines):
                _add_update(design, renamed, statement, found[1], found[2])
        elif (found := INSTANCE.fullmatch(line)) and found[1] == "plusarg_reader":
            default = re.findall(r"\.DEFAULT\((\d+)\)", found[2] or "") or ["0"]
            design.wires[names[dict(_connections(lines))["out"]]] = default[0]
        elif found and found[1] in modules and not found[2]:
            inner = _instantiate(design, modules, found[1], f"{path}{found[3]}.")
            for port, wire in _connections(lines):
                signal, is_input = inner[port]
                design.wires |= {signal: names[wire]} if is_input else {names[wire]: signal}
        elif line != ");":
            raise Unsupported(f"`{line}` in {module}")
    return ports


def _connections(lines: Iterator[str]) -> Iterator[tuple[str, str]]:
    while (line := next(lines)) != ");":
        if not (found := CONNECTION.fullmatch(line)):
            raise Unsupported(f"the connection `{line}`")
        yield found[1], found[2]


def _statements(lines: Iterator[str]) -> Iterator[list[str]]:
    """The outermost statements of an `always` block."""
    statement: list[str] = []
    depth = 0
    while (line := next(lines)) != "end" or depth:
        if not STATEMENT.fullmatch(line):
            raise Unsupported(f"the statement `{line}`")
        statement.append(line)
        depth += line.endswith(" begin") - (line == "end" or line.startswith("end "))
        if not depth:
            yield statement
            statement = []


def _add_update(
    design: Design, renamed: Callable[[str], str], lines: list[str], clock: str, reset: str | None
) -> None:
    lines = [renamed(line) for line in lines]
    targets = {found[1] for line in lines if (found := TARGET.match(line))}
    if len(targets) != 1:
        raise Unsupported("a statement that does not write exactly one register")
    reads = NAME.findall(TARGET.sub("", "\n".join(lines)))
    if any(design.signals[name].depth for name in reads):
        raise Unsupported("a memory that is read at the clock's edge")
    update = Update(renamed(clock), reset and renamed(reset))
    target = targets.pop()
    if design.updates.setdefault(target, update).clock != update.clock:
        raise Unsupported("a memory with two clocks")
    design.updates[target].lines += lines
