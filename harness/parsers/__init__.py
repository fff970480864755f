"""Text in, metrics out. A parser is a pure function that raises `Invalid` for a failed run."""

from collections.abc import Callable

from harness.model.sample import Metrics
from harness.support import plugins

Parser = Callable[[str], Metrics]

PARSERS = {
    "bombardier": "harness.parsers.bombardier:parse",
    "metrics": "harness.parsers.metric_lines:parse",
    "wrk": "harness.parsers.wrk:parse",
}


class Invalid(Exception):
    """The output shows an error or no result, so the run must not be counted."""


def find_parser(name: str) -> Parser:
    parser: Parser = plugins.find("parser", name, PARSERS)
    return parser
