"""Tells the logger `harness` of each command that is run, at the level DEBUG."""

import logging

_LOGGER = logging.getLogger("harness.commands")
# Names and values that a command may repeat. A handler's filter decides which are secret.
settings: set[tuple[str, str]] = set()


def log(command: str, where: object = "") -> None:
    """`where` is a folder here, or another machine. An environment is never logged."""
    _LOGGER.debug("%s$ %s", where, command.strip())
