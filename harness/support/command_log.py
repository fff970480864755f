"""Tells the logger `harness` of each command that is run, at the level DEBUG."""

import logging
from collections.abc import Iterable

_LOGGER = logging.getLogger("harness.commands")
_settings: set[tuple[str, str]] = set()


def log(command: str, where: object = "") -> None:
    """`where` is a folder here, or another machine. An environment is never logged."""
    _LOGGER.debug("%s$ %s", where, command.strip())


def note_settings(settings: Iterable[tuple[str, str]]) -> None:
    """Names and values that a command may repeat. A handler's filter decides which are secret."""
    _settings.update(settings)


def noted_settings() -> frozenset[tuple[str, str]]:
    return frozenset(_settings)
