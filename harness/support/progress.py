"""Progress on standard error: a live bar on a terminal, plain lines anywhere else."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

PLAIN_LINE_EVERY_SECONDS = 20


def note(text: str) -> None:
    print(f"{text}\n", end="", file=sys.stderr, flush=True)  # In one piece, whatever threads do.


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


class _Bars:
    """A terminal has one live display, with a row for each task that is running."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self.lock = threading.Lock()
        self.display = contextlib.ExitStack()

    @contextlib.contextmanager
    def showing(self, task: Task) -> Iterator[None]:
        with self.lock:
            self.tasks.append(task)
            if len(self.tasks) == 1:
                self.display.enter_context(self._live())
        try:
            yield
        finally:
            with self.lock:
                self.tasks.remove(task)
                if not self.tasks:
                    self.display.close()

    def _live(self) -> contextlib.AbstractContextManager[object]:
        from rich import console, live, progress_bar, table, text  # Slow, and only for a terminal.

        def draw() -> table.Table:
            rows = table.Table.grid(padding=(0, 2))
            for task in list(self.tasks):
                bar = progress_bar.ProgressBar(total=task.total, completed=task.done, width=24)
                rows.add_row(text.Text(task.label), bar, text.Text(task.status()))
            return rows

        screen = console.Console(stderr=True)
        return live.Live(get_renderable=draw, console=screen, transient=True, refresh_per_second=2)


_bars = _Bars()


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
    with _bars.showing(running) if sys.stderr.isatty() else _plain_lines(running):
        yield running
    note(f"{label}: done in {duration(running.elapsed)}")
