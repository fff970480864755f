"""Lays out a differential flame graph. A box is as wide as its work, and coloured by its change."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis.profiles import Contrast

WIDTH, ROW_HEIGHT, LETTER_WIDTH = 1000, 16, 6.7
NARROWEST = 1.5
DEEPEST = 64

_UNCHANGED, _MORE, _LESS = (232, 232, 232), (240, 128, 60), (86, 170, 233)

Stack = tuple[str, ...]


class Box(NamedTuple):
    x: float
    y: int
    width: float
    colour: str
    label: str
    hint: str


class Flame(NamedTuple):
    boxes: list[Box]
    height: int


def _with_callees(stacks: dict[str, float]) -> dict[Stack, float]:
    totals: defaultdict[Stack, float] = defaultdict(float)
    for text, amount in stacks.items():
        stack = tuple(text.split(";")[:DEEPEST])
        for depth in range(len(stack) + 1):
            totals[stack[:depth]] += amount
    return totals


def _colour(new: float, old: float) -> str:
    """At its fullest where all of the work is new, or half has gone."""
    strength, end = min(abs(new - old) / new, 1), _MORE if new > old else _LESS
    mixed = (round(a + (b - a) * strength) for a, b in zip(_UNCHANGED, end, strict=True))
    return f"#{bytes(mixed).hex()}"


def _label(name: str, width: float) -> str:
    room = int((width - 5) / LETTER_WIDTH)
    if len(name) <= room:
        return name
    return f"{name[: room - 1]}…" if room > 3 else ""


def lay_out(contrast: Contrast) -> Flame:
    new, old = (_with_callees(side.stacks) for side in (contrast.variant, contrast.baseline))
    scale = WIDTH / new[()]
    callees: defaultdict[Stack, list[Stack]] = defaultdict(list)
    for stack in sorted(stack for stack in new if stack and new[stack] * scale >= NARROWEST):
        callees[stack[:-1]].append(stack)
    height = ROW_HEIGHT * (2 + max(map(len, callees), default=0))

    def boxes(stack: Stack, x: float) -> Iterator[Box]:
        name, now, then = stack[-1] if stack else "all", new[stack], old.get(stack, 0)
        hint = (
            f"{name}: {now / new[()]:.1%} of {contrast.variant.system}. "
            f"It adds {(now - then) / old[()]:+.2%} to {contrast.baseline.system}."
        )
        y, width = height - ROW_HEIGHT * (len(stack) + 1), now * scale
        yield Box(round(x, 1), y, round(width, 1), _colour(now, then), _label(name, width), hint)
        for callee in callees.get(stack, ()):
            yield from boxes(callee, x)
            x += new[callee] * scale

    return Flame(list(boxes((), 0)), height)
