"""Writes a plan as one Verilog module, with a task for each block.

Beside a register `sN` there is its next value `next_sN`, and beside a wire its last, `last_sN`.
"""

import re
from collections.abc import Iterable, Iterator

from .flags import Flags, raised
from .netlist import Netlist
from .plan import Plan, Step


class Writer:
    def __init__(self, netlist: Netlist, plan: Plan) -> None:
        self.netlist, self.plan = netlist, plan
        self.steps = [*plan.before_edge, *plan.after_edge]
        # A block with deferred registers has a second at the end of the cycle, which writes them.
        busiest = sorted(enumerate(self.steps), key=lambda pair: -pair[1].share)
        owners = {n: step for n, step in busiest if not plan.deferred.isdisjoint(step.nodes)}
        self.seconds = {number: len(self.steps) + place for place, number in enumerate(owners)}
        seconds = [Step([], set(), step.has_flag, None, step.share) for step in owners.values()]
        self.flags = Flags(self.steps + seconds, len(plan.before_edge))
        # The other wires are local to their tasks.
        self.kept = {*netlist.inputs, *netlist.outputs.values()}
        self.kept.update(name for name, node in netlist.nodes.items() if node.is_state)
        self.kept.update(*(step.reads for step in self.steps))

    def module(self) -> Iterator[str]:
        yield from self._declarations()
        for number, step in enumerate(self.steps):
            yield from _task(f"block{number}", self._block(number, step))
        for number, second in self.seconds.items():
            deferred = [name for name in self.steps[number].nodes if name in self.plan.deferred]
            yield from _task(f"block{second}", self._commit(deferred))
        yield from _task("settle", self.flags.calls(self.flags.before_edge))
        yield from _task("advance", self.flags.calls(self.flags.after_edge))
        yield from self._processes()
        yield "endmodule"

    def _declarations(self) -> Iterator[str]:
        netlist = self.netlist
        ports = [f"input {self._port(name)}" for name in [netlist.clock, *netlist.inputs]]
        ports += [f"output reg {self._port(name)}" for name in netlist.outputs]
        yield f"module Top({', '.join(ports)});"
        for name, text in netlist.constants.items():
            yield f"localparam {self._range(name)} {name} = {text};"
        yield from (self._variable(name) for name in sorted(self.kept - netlist.constants.keys()))
        yield from (self._variable(name, "next_") for name in sorted(self.plan.deferred))
        yield from self.flags.declarations()

    def _processes(self) -> Iterator[str]:
        signals = self.netlist.signals
        outputs = [f"{signals[port].path} = {name};" for port, name in self.netlist.outputs.items()]
        yield from ["initial begin", *self.flags.at_first(), "settle;", *outputs, "end"]
        yield f"always @(posedge {signals[self.netlist.clock].path}) begin"
        for name in self.netlist.inputs:
            port, wake = signals[name].path, raised(self.flags.wakes[name])
            yield f"if ({name} != {port}) begin {name} = {port}; {wake} end"
        yield from ["advance;", "settle;", *outputs, "end"]

    def _block(self, number: int, step: Step) -> Iterator[str]:
        nodes = self.netlist.nodes
        wires = [name for name in step.nodes if not nodes[name].is_state]
        watched = list(filter(self.flags.is_watched, wires))
        memories = [name for name in step.nodes if self.netlist.signals[name].depth]
        registers = [name for name in step.nodes if nodes[name].is_state and name not in memories]
        immediate = [name for name in registers if name not in self.plan.deferred]

        yield from (self._variable(name) for name in wires if name not in self.kept)
        yield from (self._variable(name, "last_") for name in watched)
        yield from (self._variable(name, "next_") for name in immediate)
        for name in wires:
            if name in watched:
                yield f"last_{name} = {name};"
            yield f"{name} = {nodes[name].text};"
        yield from self.flags.note_changes(watched, "last_")
        for name in registers:
            yield f"next_{name} = {name};"
            yield nodes[name].text.replace(f"{name} <= ", f"next_{name} = ")
        for name in memories:
            write = rf"\1 = \2 {raised(self.flags.wakes[name])}"
            yield re.sub(rf"({name}\[\w+\]) <= (.*)", write, nodes[name].text)
        yield from self._commit(immediate)
        if number in self.seconds and step.has_flag:
            yield raised([self.seconds[number]])

    def _commit(self, registers: list[str]) -> Iterator[str]:
        yield from self.flags.note_changes(registers, "next_")
        yield from (f"{name} = next_{name};" for name in registers)

    def _range(self, name: str) -> str:
        return f"[{self.netlist.signals[name].width - 1}:0]"

    def _port(self, name: str) -> str:
        return f"{self._range(name)} {self.netlist.signals[name].path}"

    def _variable(self, name: str, prefix: str = "") -> str:
        signal = self.netlist.signals[name]
        words = f" [0:{signal.depth - 1}]" if signal.depth else ""
        return f"reg {self._range(name)} {prefix}{name}{words}; // {signal.path}"


def _task(name: str, lines: Iterable[str]) -> list[str]:
    """Each stays a function of its own, so that the compiler never sees the design as one."""
    return [f"task {name}; /*verilator no_inline_task*/", "reg changed;", *lines, "endtask"]
