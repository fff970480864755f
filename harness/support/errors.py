"""Errors that the user can act on. The command line prints them without a traceback."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class HarnessError(Exception):
    """Bad input or a missing prerequisite. The message names the cause and the fix."""


class NoAnswer(HarnessError):
    """A short command overran its deadline. Unlike a failure, that must never be read as a no."""


class ToolError(HarnessError):
    """A tool failed, or a long one overran its deadline."""

    def __init__(self, summary: str, output: str, log: Path | None = None) -> None:
        self.output = output
        parts = [summary, last_lines(output), f"The whole log is {log}" if log else ""]
        super().__init__("\n".join(filter(None, parts)))


def add_advice(error: BaseException, advice: str) -> None:
    """As `add_note` does, which Python 3.10 lacks."""
    vars(error).setdefault("__notes__", []).append(advice)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    names = list(dict.fromkeys(known))
    by_lower_case = {candidate.lower(): candidate for candidate in names}
    nearest = difflib.get_close_matches(name.lower()[:200], by_lower_case, n=1)
    if nearest:
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    if not names:
        return "None is defined."
    return f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}."


def last_lines(text: str, count: int = 15) -> str:
    """The end of a log, indented to stand under a message."""
    lines = [line.rstrip()[:300] for line in text[-50_000:].splitlines() if line.strip()]
    return "\n".join(f"    {line}" for line in lines[-count:])
