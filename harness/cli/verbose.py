"""What `--verbose` prints: the records of the logger `harness`, without their secrets."""

import functools
import logging
import os

from harness.store.scrubbing import Scrubber, secrets_in
from harness.support import command_log, progress


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A StreamHandler would keep the stream that it began with, and write over a progress bar.
        progress.note(record.getMessage())


def show_commands() -> None:
    handler = _StandardError()
    handler.addFilter(hide_secrets)
    logger = logging.getLogger("harness")
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)


def hide_secrets(record: logging.LogRecord) -> bool:
    """A filter, for any handler."""
    scrub = _scrubber(frozenset(command_log.settings.union(os.environ.items())))
    record.msg = scrub(record.getMessage())
    record.args = ()
    return True


@functools.lru_cache(maxsize=1)
def _scrubber(settings: frozenset[tuple[str, str]]) -> Scrubber:
    secrets = []
    for name, value in settings:
        secrets += secrets_in(name, value)
    # Each shell that a command passes through has its quotes escaped once more.
    quoted = secrets
    for _ in range(4):
        quoted = [secret.replace("'", "'\"'\"'") for secret in quoted]
        secrets += quoted
    return Scrubber(secrets)
