"""Orders the blocks, and settles which have a flag or a gate, and when registers are written."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import TopologicalSorter

from . import costs
from .demand import Condition
from .graph import Graph
from .partition import EDGE, Partition

RARE = 0.02  # Of cycles.


@dataclass(frozen=True)
class Step:
    """One block. If it has no flag, it runs in each cycle."""

    nodes: list[str]
    inputs: set[str]
    has_flag: bool
    gate: Condition | None
    share: float  # Of cycles in which it runs.

    @property
    def reads(self) -> set[str]:
        return self.inputs | ({self.gate.signal} if self.gate else set())


@dataclass(frozen=True)
class Plan:
    before_edge: list[Step]  # What the outputs need, which runs as soon as the state is known.
    after_edge: list[Step]
    deferred: set[str]  # Registers whose old value is still read after their block has run.


def make(partition: Partition) -> Plan:
    busiest = sorted(partition.blocks, key=lambda number: -partition.blocks[number].share)
    steps = {number: _step(partition, number) for number in busiest}
    deferred = _deferred(partition, steps)
    order = _order(partition.graph, steps)
    edge = order.index(EDGE)
    return Plan([steps[n] for n in order[:edge]], [steps[n] for n in order[edge + 1 :]], deferred)


def _step(partition: Partition, number: int) -> Step:
    block = partition.blocks[number]
    nodes = sorted(block.nodes, key=partition.netlist.places.__getitem__)
    woken = block.woken.bit_count() / partition.samples
    if gate := _gate(partition, number):
        return Step(nodes, block.inputs, True, gate, block.share)
    return Step(nodes, block.inputs, costs.is_worth_a_flag(woken, block.work), None, woken)


def _gate(partition: Partition, number: int) -> Condition | None:
    block = partition.blocks[number]
    if not partition.is_gated(block):
        return None
    gate = partition.gates.best(block.gates)
    if not partition.netlist.is_wire(gate.signal):
        return gate
    return gate if partition.graph.require(partition.home[gate.signal], number) else None


def _deferred(partition: Partition, steps: dict[int, Step]) -> set[str]:
    """Orders a register's readers ahead of its block where it can, and gives the others."""
    readers = defaultdict(list)
    for number, step in steps.items():
        for name in step.reads:
            readers[name].append(number)
    return {
        name
        for number, step in steps.items()
        for name in step.nodes
        if partition.netlist.nodes[name].is_state
        and not all(partition.graph.require(n, number) for n in readers[name] if n != number)
    }


def _order(graph: Graph, steps: dict[int, Step]) -> list[int]:
    """Keeps rare blocks together, so that one test of their flags can skip many."""
    sorter = TopologicalSorter({vertex: sorted(graph.before[vertex]) for vertex in graph.before})
    sorter.prepare()
    order: list[int] = []
    ready: dict[bool, list[int]] = {True: [], False: []}
    rare = True
    while sorter.is_active():
        for number in sorter.get_ready():
            step = steps.get(number)
            ready[step is not None and step.has_flag and step.share < RARE].append(number)
        if not ready[rare]:
            rare = not rare
        order.append(ready[rare].pop())
        sorter.done(order[-1])
    return order
