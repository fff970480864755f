"""Blanks secrets in a text: those whose values are known, and any that its form gives away."""

import json
import os
import re
import urllib.parse
from collections.abc import Callable, Iterable, Iterator

from harness.store import secret_forms
from harness.store.secret_forms import Span
from harness.store.secret_names import is_secret

REDACTED = "<redacted>"
# Blanking a shorter value wherever it occurs would ruin the output.
_SHORTEST_SEARCHED = 6


def secrets_in(name: str, value: str) -> list[str]:
    """A variable's whole value, or the parts of it that are secret."""
    return [value] * is_secret(name, value) + secret_forms.values(value)


def callers_secrets() -> list[str]:
    """`local` passes the caller's variables on, and a shell may have put them in an override."""
    return [found for name, value in os.environ.items() for found in secrets_in(name, value)]


def _is_ordinary(value: str) -> bool:
    """A password such as `postgres` is also a program's name, which a run must record."""
    return len(value) < 12 and (value.isalpha() or value.isdecimal())


def _spellings(value: str) -> set[str]:
    """As a program may print it. A failure quotes the last lines alone, of a key too."""
    in_json = json.dumps(value)[1:-1]
    in_url = {urllib.parse.quote(os.fsencode(value), ""), urllib.parse.unquote(value)}
    lines = re.findall(r"^[\w+/=]{20,}$", value, re.MULTILINE)
    return {value, in_json, *in_url, *lines}


class Scrubber:
    def __init__(self, known: Iterable[str], with_ordinary: bool = True) -> None:
        values = (value for value in known if with_ordinary or not _is_ordinary(value))
        spelt = {spelling for value in values for spelling in _spellings(value)}
        self.known = [value for value in spelt if len(value) >= _SHORTEST_SEARCHED]

    def __call__(self, text: str, stand_in: Callable[[str], str] = lambda _: REDACTED) -> str:
        return self.replaced(text, self.find(text), stand_in)

    @staticmethod
    def replaced(text: str, spans: Iterable[Span], stand_in: Callable[[str], str]) -> str:
        parts, done = [], 0
        for start, end in spans:
            parts += [text[done:start], stand_in(text[start:end])]
            done = end
        return "".join([*parts, text[done:]])

    def find(self, text: str) -> list[Span]:
        return secret_forms.merged([*self.find_known(text), *secret_forms.find(text)])

    def find_known(self, text: str) -> Iterator[Span]:
        for value in self.known:
            start = text.find(value)
            while start >= 0:
                yield start, start + len(value)
                start = text.find(value, start + len(value))
