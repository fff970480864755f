"""Jobs that run side by side, and that all end when one fails."""

import contextvars
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

# Ctrl-C may land on another thread and not wake the main one, so that never waits for longer.
SIGNAL_LATENCY_SECONDS = 0.25

Result = TypeVar("Result")
_cancelled: contextvars.ContextVar[threading.Event] = contextvars.ContextVar("cancelled")


class Cancelled(Exception):
    """Ends a job whose result is no longer wanted."""


def stop_if_cancelled() -> None:
    """Every long wait calls this now and then."""
    cancelled = _cancelled.get(None)
    if cancelled and cancelled.is_set():
        raise Cancelled


def side_by_side(
    jobs: Sequence[Callable[[], Result]],
    width: int | None = None,
    cancelled: threading.Event | None = None,
) -> list[Result]:
    """Their results in order, or the first error, once no job runs any more."""
    cancelled = cancelled or threading.Event()

    def run(job: Callable[[], Result]) -> Result:
        _cancelled.set(cancelled)
        return job()

    with ThreadPoolExecutor(width or len(jobs) or 1) as pool:
        try:
            futures = [pool.submit(contextvars.copy_context().run, run, job) for job in jobs]
            running = set(futures)
            while running:
                ended, running = wait(running, SIGNAL_LATENCY_SECONDS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                stop_if_cancelled()
        except BaseException:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]
