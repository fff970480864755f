"""Groups nodes into blocks, each of which runs as a whole when one of its inputs has changed.

Small blocks do little in vain, and large ones need little bookkeeping. Neighbours are merged for
as long as the training says that it pays. A poor choice here costs time, and changes no result.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError
from itertools import pairwise

from . import costs
from .activity import Activity
from .demand import ALWAYS, conditions_of
from .gates import Gates
from .graph import Graph
from .netlist import Netlist
from .verilog import Unsupported

# The vertex of the clock's edge. The outputs come before it, and inputs and new state after it.
EDGE = -1
# How much work in vain weighs in each round. Merges that waste nothing get the first choice.
CAUTION = (16, 16, 4, 4, 2, 2, 1, 1, 1, 1)


@dataclass
class Block:
    nodes: list[str]
    inputs: set[str]
    outputs: set[str]
    work: int
    woken: int  # The sampled cycles in which an input changes.
    gates: int  # A mask of the conditions that all its nodes need.
    share: float = 0  # Of cycles in which it runs.
    logic: float = 0
    bookkeeping: float = 0


class Partition:
    def __init__(self, netlist: Netlist, activity: Activity) -> None:
        self.netlist = netlist
        self.samples = activity.samples
        needs = conditions_of(netlist, activity)
        self.gates = Gates(activity, ALWAYS.union(*needs.values()))
        self.blocks: dict[int, Block] = {}
        self.home = {name: number for number, name in enumerate(netlist.nodes)}
        self.readers: dict[str, set[int]] = defaultdict(set)
        for name in netlist.outputs.values():
            self.readers[name].add(EDGE)

        changes = dict(activity.changes)
        for name, node in netlist.nodes.items():
            woken = 0
            for read in node.reads:
                woken |= changes[read]
                self.readers[read].add(self.home[name])
            gates = self.gates.mask(needs[name])
            block = Block([name], set(node.reads), {name}, node.cost, woken, gates)
            self.blocks[self.home[name]] = self._priced(block)
            if not node.is_state:
                changes[name] = self.gates.let_through(gates, changes[name])
        try:
            self.graph = Graph(self._dependences())
        except CycleError:
            raise Unsupported("an output that depends on an input in the same cycle") from None

    def improve(self) -> None:
        for caution in CAUTION:
            self._absorb_cones(caution)
            offers = [(self._gain(*pair, caution), pair) for pair in set(self._neighbours())]
            moved: dict[int, int] = {}
            for gain, (one, other) in sorted(offers, reverse=True):
                if gain <= 0:
                    break
                while one in moved:
                    one = moved[one]
                while other in moved:
                    other = moved[other]
                if one != other and self._merge_if_better(one, other, caution):
                    moved[other] = one

    def is_gated(self, block: Block) -> bool:
        return block.share < block.woken.bit_count() / self.samples

    def _dependences(self) -> dict[int, set[int]]:
        netlist, home = self.netlist, self.home
        before = {EDGE: {home[name] for name in netlist.outputs.values() if netlist.is_wire(name)}}
        for name, node in netlist.nodes.items():
            block = self.blocks[home[name]]
            gate = [self.gates.best(block.gates).signal] if self.is_gated(block) else []
            earlier = {home[read] for read in [*node.reads, *gate] if netlist.is_wire(read)}
            if node.is_state or not block.inputs.isdisjoint(netlist.inputs):
                earlier.add(EDGE)
            if netlist.signals[name].depth:  # A memory is too large to keep two states of.
                earlier |= self.readers[name] - {home[name]}
            before[home[name]] = earlier
        return before

    def _absorb_cones(self, caution: int) -> None:
        for number in sorted(self.blocks, key=self.graph.place.__getitem__, reverse=True):
            after = self.graph.after[number]
            if len(after) == 1 and EDGE not in after:
                self._merge_if_better(min(after), number, caution)

    def _neighbours(self) -> Iterator[tuple[int, int]]:
        """Blocks of which one reads the other, and like blocks that read the same signal."""
        likeness = {n: (block.share, block.woken, n) for n, block in self.blocks.items()}
        for name, readers in self.readers.items():
            alike = sorted(readers - {EDGE}, key=likeness.__getitem__)
            yield from pairwise(alike)
            if self.netlist.is_wire(name):
                yield from ((reader, self.home[name]) for reader in alike[:8])

    def _merged(self, one: int, other: int) -> Block:
        first, second, pair = self.blocks[one], self.blocks[other], {one, other}
        passed = (first.inputs & second.outputs) | (second.inputs & first.outputs)
        passed = set(filter(self.netlist.is_wire, passed))
        inner = {name for name in passed if self.readers[name] <= pair}
        return self._priced(
            Block(
                nodes=[],
                inputs=(first.inputs | second.inputs) - passed,
                outputs=(first.outputs | second.outputs) - inner,
                work=first.work + second.work,
                woken=first.woken | second.woken,
                gates=first.gates & second.gates,
            )
        )

    def _priced(self, block: Block) -> Block:
        runs = self.gates.let_through(block.gates, block.woken).bit_count()
        block.share = min(runs, block.woken.bit_count()) / self.samples
        sizes = block.work, len(block.inputs), len(block.outputs)
        block.logic, block.bookkeeping = costs.expected(block.share, *sizes)
        return block

    def _gain(self, one: int, other: int, caution: int) -> float:
        first, second, merged = self.blocks[one], self.blocks[other], self._merged(one, other)
        saved = first.bookkeeping + second.bookkeeping - merged.bookkeeping
        return saved - caution * (merged.logic - first.logic - second.logic)

    def _merge_if_better(self, kept: int, gone: int, caution: int) -> bool:
        if self._gain(kept, gone, caution) <= 0 or not self.graph.merge(kept, gone):
            return False
        merged = self._merged(kept, gone)
        first, second = self.blocks[kept], self.blocks.pop(gone)
        merged.nodes = first.nodes + second.nodes
        self.blocks[kept] = merged
        self.home.update(dict.fromkeys(second.nodes, kept))
        for name in second.inputs:
            self.readers[name].remove(gone)
            self.readers[name].add(kept)
        for name in (first.inputs | second.inputs) - merged.inputs:
            self.readers[name].remove(kept)
        return True
