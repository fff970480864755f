"""The Verilog that decides which blocks run. Block N has bit N of the words `flags` and `shut`.

A flag is raised when an input of its block changes, and stays up for as long as the gate is shut.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from .plan import Step

WORD = 64
# Neighbours share a test of their flags, if it lets them through in at most this share of cycles.
SHARED_TEST = 0.15


class Flags:
    def __init__(self, steps: list[Step], edge: int) -> None:
        self.steps = steps
        self.before_edge = self._groups(range(edge))
        self.after_edge = self._groups(range(edge, len(steps)))
        self.wakes: dict[str, list[int]] = defaultdict(list)
        for number, step in enumerate(steps):
            for name in step.inputs if step.has_flag else ():
                self.wakes[name].append(number)
        # Only a shared test reads `shut`. A block's own looks at the gate itself.
        self.shuts: dict[str, list[int]] = defaultdict(list)
        self.shut_at_first: list[int] = []
        shared = [group for group in self.before_edge + self.after_edge if len(group) > 1]
        for number in (number for group in shared for number in group):
            if gate := steps[number].gate:
                self.shuts[gate.signal].append(number)
                self.shut_at_first += [number] if gate.value else []

    def declarations(self) -> Iterator[str]:
        for word in _masks(range(len(self.steps))):
            yield f"reg [{WORD - 1}:0] flags{word}, shut{word};"

    def at_first(self) -> Iterator[str]:
        yield raised(range(len(self.steps)))
        for word, mask in _masks(self.shut_at_first).items():
            yield f"shut{word} = {mask};"

    def is_watched(self, name: str) -> bool:
        return bool(self.wakes[name] or self.shuts[name])

    def note_changes(self, names: list[str], prefix: str) -> Iterator[str]:
        """Compares each with its prefixed twin, and with no branch: none could be predicted."""
        by_readers = defaultdict(list)
        for name in names:
            if self.wakes[name]:
                by_readers[tuple(self.wakes[name])].append(f"({name} != {prefix}{name})")
            for word, mask in _masks(self.shuts[name]).items():
                yield f"shut{word} ^= {mask} & {_spread(f'{name} ^ {prefix}{name}')};"
        for readers, differences in by_readers.items():
            yield f"changed = {' | '.join(differences)};"
            for word, mask in _masks(readers).items():
                yield f"flags{word} |= {mask} & {_spread('changed')};"

    def calls(self, groups: list[list[int]]) -> Iterator[str]:
        for group in groups:
            calls = [self._call(number) for number in group]
            if len(group) > 1:
                masks = _masks(group)
                due = [f"flags{word} & ~shut{word} & {masks[word]}" for word in masks]
                calls = [f"if (({' | '.join(due)}) != 0) begin", *calls, "end"]
            yield from calls

    def _call(self, number: int) -> str:
        step = self.steps[number]
        if not step.has_flag:
            return f"block{number};"
        flag = f"flags{number // WORD}[{number % WORD}]"
        gate = f" & {'' if step.gate.value else '~'}{step.gate.signal}" if step.gate else ""
        return f"if ({flag}{gate}) begin {flag} = 0; block{number}; end"

    def _groups(self, numbers: range) -> list[list[int]]:
        groups: list[list[int]] = []
        total = 1.0
        for number in numbers:
            share = self.steps[number].share if self.steps[number].has_flag else 1
            total += share
            if total > SHARED_TEST:
                groups.append([])
                total = share
            groups[-1].append(number)
        return groups


def raised(numbers: Iterable[int]) -> str:
    return " ".join(f"flags{word} |= {mask};" for word, mask in _masks(numbers).items())


def _masks(numbers: Iterable[int]) -> dict[int, str]:
    masks: dict[int, int] = defaultdict(int)
    for number in numbers:
        masks[number // WORD] |= 1 << number % WORD
    return {word: f"{WORD}'h{mask:x}" for word, mask in masks.items()}


def _spread(bit: str) -> str:
    return f"{{{WORD}{{{bit}}}}}"
