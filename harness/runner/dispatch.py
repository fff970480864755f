"""Runs jobs on their targets, side by side where they cannot disturb each other."""

import threading
from collections.abc import Callable, Iterable

from harness.runner.plan import Placement
from harness.support import threads

Work = tuple[Placement, Callable[[], None]]


def dispatch(work: Iterable[Work], cancelled: threading.Event) -> None:
    """What can be disturbed runs alone and in order. The rest follows, side by side."""
    together: list[Callable[[], None]] = []
    width = 0
    for placement, job in work:
        side_by_side = placement.target.traits.side_by_side
        if side_by_side == 1:
            job()
        else:
            together.append(job)
            width = min(width or side_by_side, side_by_side)
    threads.side_by_side(together, width, cancelled)
