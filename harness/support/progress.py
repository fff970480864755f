"""Progress on standard error: a live bar on a terminal, plain lines anywhere else."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

PLAIN_LINE_EVERY_SECONDS = 20


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes else f"{rest} s"


class Task:
    def __init__(self, label: str, total: int | None) -> None:
        self.label = label
        self.total = total
        self.done = 0
        self.started = time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self.done += steps

    def skip(self, steps: int) -> None:
        """For steps that take no time, which would otherwise spoil the estimate."""
        if self.total:
            self.total -= steps

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def status(self) -> str:
        if not self.total or not self.done:
            return f"{duration(self.elapsed)} so far"
        share = min(self.done / self.total, 0.99)  # Some totals are estimates.
        return f"{share:.0%}, about {duration(self.elapsed * (1 / share - 1))} left"


def _live_bar(task: Task) -> contextlib.AbstractContextManager[object]:
    from rich import console, live, progress_bar, table, text  # Slow, and only for a terminal.

    def draw() -> table.Table:
        row = table.Table.grid(padding=(0, 2))
        bar = progress_bar.ProgressBar(total=task.total, completed=task.done, width=24)
        row.add_row(text.Text(task.label), bar, text.Text(task.status()))
        return row

    screen = console.Console(stderr=True)
    return live.Live(get_renderable=draw, console=screen, transient=True, refresh_per_second=2)


@contextlib.contextmanager
def _plain_lines(task: Task) -> Iterator[None]:
    finished = threading.Event()

    def tick() -> None:
        while not finished.wait(PLAIN_LINE_EVERY_SECONDS):
            note(f"{task.label}: {task.status()}")

    note(f"{task.label} ...")
    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@contextlib.contextmanager
def task(label: str, total: int | None = None) -> Iterator[Task]:
    running = Task(label, total)
    with _live_bar(running) if sys.stderr.isatty() else _plain_lines(running):
        yield running
    note(f"{label}: done in {duration(running.elapsed)}")
