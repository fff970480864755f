"""A dry run looks at an experiment that may be a stranger's, so it executes nothing of it."""

import contextlib
import contextvars
from collections.abc import Iterator

_IS_ON = contextvars.ContextVar("dry_run", default=False)


def is_on() -> bool:
    """Whatever would load or run something of the experiment's while planning asks this first."""
    return _IS_ON.get()


@contextlib.contextmanager
def only_if(wanted: bool) -> Iterator[None]:
    before = _IS_ON.set(wanted)
    try:
        yield
    finally:
        _IS_ON.reset(before)
