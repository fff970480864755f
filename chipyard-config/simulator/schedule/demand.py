"""Finds the conditions without which a node's work is in vain.

A wire matters only if a chain of its readers leads to an output or to a change of state, and a
multiplexer, an `if`, an AND or an OR on the way can cut that chain. A condition that lies on every
chain may therefore gate the wire. It is then stale at times, but only when nothing looks at it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .activity import Activity
from .netlist import SIGNAL, TEST, Netlist
from .verilog import TARGET

CHOICE = re.compile(r"(s\d+) \? ([^?]*) : ([^?]*)")
LOGIC = re.compile(r"(s\d+) ([&|]) (s\d+)")


class Condition(NamedTuple):
    signal: str
    value: bool


Conditions = frozenset[Condition]
ALWAYS: Conditions = frozenset()


def conditions_of(netlist: Netlist, activity: Activity) -> dict[str, Conditions]:
    """For each node, what all holds whenever it matters."""
    needs = dict.fromkeys(filter(netlist.is_wire, netlist.outputs.values()), ALWAYS)

    def use(text: str, conditions: Conditions) -> None:
        for name in filter(netlist.is_wire, SIGNAL.findall(text)):
            needs[name] = needs.get(name, conditions) & conditions

    for name, node in reversed(netlist.nodes.items()):
        if not node.is_state:
            for text, conditions in _operands(netlist, activity, name):
                use(text, needs[name] | conditions)
            continue
        for line, conditions in _statements(netlist, node.text):
            use(line, conditions)
            if TARGET.match(line):
                needs[name] = needs.get(name, conditions) & conditions
    return needs


def _operands(netlist: Netlist, activity: Activity, name: str) -> list[tuple[str, Conditions]]:
    text = netlist.nodes[name].text
    if found := CHOICE.fullmatch(text):
        chooser, first, second = found.groups()
        if _is_bit(netlist, chooser):
            return [(chooser, ALWAYS), (first, _is(chooser, True)), (second, _is(chooser, False))]
    if (found := LOGIC.fullmatch(text)) and _is_bit(netlist, found[1], found[3]):
        # Only one may gate the other: the one that more often decides the result alone.
        is_and = found[2] == "&"
        counts = {bit: activity.truths[bit].bit_count() for bit in found.group(1, 3)}
        rarer, commoner = sorted(found.group(1, 3), key=counts.__getitem__)
        first, second = (rarer, commoner) if is_and else (commoner, rarer)
        return [(first, ALWAYS), (second, _is(first, is_and))]
    return [(text, ALWAYS)]


def _statements(netlist: Netlist, text: str) -> Iterator[tuple[str, Conditions]]:
    """Each line, and what holds when it is reached."""
    inside = [ALWAYS]
    otherwise: list[Conditions] = []
    for line in text.splitlines():
        reached = inside[-1]
        if line.startswith("end"):
            inside.pop()
            reached = otherwise.pop()
        yield line, reached
        if line.endswith("begin"):
            taken, skipped = _outcomes(netlist, line)
            inside.append(reached | taken)
            otherwise.append(reached | skipped)


def _outcomes(netlist: Netlist, line: str) -> tuple[Conditions, Conditions]:
    test = found[1] if (found := TEST.search(line)) else ""
    if _is_bit(netlist, test):
        return _is(test, True), _is(test, False)
    if (found := re.fullmatch(r"!\((s\d+)\)", test)) and _is_bit(netlist, found[1]):
        return _is(found[1], False), _is(found[1], True)
    if (found := LOGIC.fullmatch(test)) and found[2] == "&":
        bits = [name for name in found.group(1, 3) if _is_bit(netlist, name)]
        return frozenset(Condition(name, True) for name in bits), ALWAYS
    return ALWAYS, ALWAYS


def _is(signal: str, value: bool) -> Conditions:
    return frozenset([Condition(signal, value)])


def _is_bit(netlist: Netlist, *names: str) -> bool:
    return all(name in netlist.nodes and netlist.signals[name].width == 1 for name in names)
