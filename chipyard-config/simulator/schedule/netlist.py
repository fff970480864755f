"""The logic that a design's outputs depend on, with one name for signals that are the same."""

import re
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from .verilog import TARGET, Design, Signal, Unsupported, Update

SIGNAL = re.compile(r"(?<![\w'])s\d+")
WORD = re.compile(r"(\w+)")
TEST = re.compile(r"if ?\((.*)\) begin")
OPERATOR = re.compile(r"[-+*/%&|^~?,\[]|[<>=!]=|<<|>>>?|[<>]")
CLEARED = re.compile(r"if \((s\d+)\) begin s\d+ <= \d+'h0; end else ")


@dataclass(frozen=True)
class Node:
    """Computes one wire, or the next state of one register or memory."""

    text: str  # An expression, or statements.
    reads: tuple[str, ...]
    is_state: bool
    cost: int  # Roughly, in the host's instructions.


@dataclass(frozen=True)
class Netlist:
    signals: dict[str, Signal]
    clock: str
    inputs: list[str]
    outputs: dict[str, str]  # Each port, and the signal that drives it.
    constants: dict[str, str]  # Each after those that it reads, as are the wires in `nodes`.
    nodes: dict[str, Node]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.nodes)}

    def is_wire(self, name: str) -> bool:
        return name in self.nodes and not self.nodes[name].is_state


def simplify(design: Design) -> Netlist:
    ports = {design.signals[name].path: name for name in design.inputs}
    nodes = _live_nodes(design)
    for name in filter(design.updates.__contains__, nodes):
        _check_timing(design, design.updates[name], ports["clock"], ports["reset"])
    while _join_twins(design, nodes):
        nodes = _live_nodes(design)
    if any(ports["clock"] in node.reads for node in nodes.values()):
        raise Unsupported("logic that reads the clock")

    constants: dict[str, str] = {}
    varying: dict[str, Node] = {}
    for name in _in_order(nodes):
        node = nodes[name]
        reads = tuple(read for read in node.reads if read not in constants)
        if reads or node.is_state:
            varying[name] = Node(node.text, reads, node.is_state, node.cost)
        else:
            constants[name] = node.text
    outputs = {name: _source(design, name) for name in design.outputs}
    inputs = [name for name in design.inputs if name != ports["clock"]]
    return Netlist(design.signals, ports["clock"], inputs, outputs, constants, varying)


def _source(design: Design, name: str) -> str:
    width = design.signals[name].width
    while (other := design.wires.get(name, "")) in design.signals:
        if design.signals[other].width != width:
            break
        name = other
    return name


def _join_twins(design: Design, nodes: dict[str, Node]) -> bool:
    """Of two wires or registers with the same logic, makes one a name for the other."""
    firsts: dict[tuple[int, tuple[str, ...]], str] = {}
    joined = False
    for name in _in_order(nodes):
        signal = design.signals[name]
        if signal.depth:
            continue
        words = WORD.split(_text(design, name))
        logic = tuple("itself" if word == name else word for word in words)
        first = firsts.setdefault((signal.width, logic), name)
        if first != name:
            design.wires[name] = first
            design.updates.pop(name, None)
            joined = True
    return joined


def _live_nodes(design: Design) -> dict[str, Node]:
    wanted = [_source(design, name) for name in design.outputs]
    nodes: dict[str, Node] = {}
    while wanted:
        name = wanted.pop()
        if name not in nodes and name not in design.inputs:
            nodes[name] = _node(design, name)
            wanted += nodes[name].reads
    return nodes


def _text(design: Design, name: str) -> str:
    if name not in design.updates and name not in design.wires:
        raise Unsupported(f"{design.signals[name].path}, which nothing drives")
    text = design.wires.get(name) or "\n".join(design.updates[name].lines)
    return SIGNAL.sub(lambda found: _source(design, found[0]), text)


def _node(design: Design, name: str) -> Node:
    is_state = name in design.updates
    text = _text(design, name)
    read_text = TARGET.sub(lambda found: found[0].removeprefix(name), text) if is_state else text
    reads = tuple(dict.fromkeys(SIGNAL.findall(read_text)))
    steps = len(OPERATOR.findall(text)) + 1
    width = design.signals[name].width
    return Node(text, reads, is_state, steps * (1 if width <= 64 else width // 16))


def _check_timing(design: Design, update: Update, clock: str, reset: str) -> None:
    if _source(design, update.clock) != clock:
        raise Unsupported("a second clock")
    if update.reset is None:
        return
    # Registers start at zero, and reset comes only then. So it cannot matter when this one acts.
    cleared = CLEARED.match(" ".join(update.lines))
    if not cleared or {_source(design, cleared[1]), _source(design, update.reset)} != {reset}:
        raise Unsupported("an asynchronous reset, other than to zero at the start")


def _in_order(nodes: dict[str, Node]) -> list[str]:
    wires = {name for name, node in nodes.items() if not node.is_state}
    before = {name: [read for read in node.reads if read in wires] for name, node in nodes.items()}
    try:
        return list(TopologicalSorter(before).static_order())
    except CycleError:
        raise Unsupported("a combinational loop") from None
