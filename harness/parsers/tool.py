"""A benchmark tool, whose output may hold several runs."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.text import Lines, anywhere, field, matches, plain_lines

Splitter = Callable[[Lines], list[Lines]]


class Reading(NamedTuple):
    """One run. With a `failure`, its metrics are only what the tool printed, and do not count."""

    failure: str | None
    metrics: Metrics
    settings: Params


@dataclass(frozen=True)
class Tool:
    name: str
    read: Callable[[Lines], Metrics]
    split: Splitter  # Into runs. It gives none where nothing looks like this tool's.
    settings: Callable[[Lines], Params] = lambda _: {}  # Runs that differ in these are not alike.
    errors: str | None = None  # A pattern that fails a run, wherever in a line it stands.

    def __call__(self, output: str) -> Metrics:
        first, *more = self.readings(output)
        if more:
            raise Invalid(f"the output holds {len(more) + 1} runs of {self.name}, and not one")
        if first.failure:
            raise Invalid(first.failure, printed=first.metrics)
        return first.metrics

    def readings(self, output: str) -> list[Reading]:
        """One at least."""
        runs = self.split(plain_lines(output))
        if runs:
            return list(map(self._reading, runs))
        why = f"holds no complete report of {self.name}" if output.strip() else "is empty"
        return [Reading(f"the output {why}", {}, {})]

    def _reading(self, lines: Lines) -> Reading:
        try:
            failure, metrics = None, self.read(lines)
        except Invalid as invalid:
            failure, metrics = str(invalid), invalid.printed
        error = self.errors and anywhere(self.errors, lines)
        if error:
            failure = f"{self.name} reported {error}"
        return Reading(failure, metrics, self.settings(lines))


def by_landmarks(*landmarks: str) -> Splitter:
    """For a tool that prints lines starting with these patterns once each, in this order.

    A run begins at a landmark that is out of order, so one that lacks its start or its end
    still stands apart from its neighbours.
    """
    pattern = re.compile("|".join(f"(?P<_{n}>{text})" for n, text in enumerate(landmarks)))

    def split(lines: Lines) -> list[Lines]:
        starts, reached = [0], -1
        for position, line in enumerate(lines):
            match = pattern.match(line)
            if match:
                number = int(str(match.lastgroup)[1:])
                if number <= reached:
                    starts.append(position)
                reached = number
        return cut(lines, starts) if reached >= 0 else []

    return split


def cut(lines: Lines, starts: list[int]) -> list[Lines]:
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def numbers(lines: Lines, **patterns: str) -> Params:
    """Each whole number that a line gives, for `Tool.settings`."""
    found: Params = {}
    for name, pattern in patterns.items():
        for match in matches(pattern, lines):
            found[name] = int(match[1])
    return found


def url_path(before: str, lines: Lines) -> Params:
    """The host and the port are left out, since they may well differ between systems."""
    path = field(rf'{before}(?:\w+://[^/\s"]*)?(/[^\s"]+)', lines)
    return {"path": path} if path else {}
