"""What each of OSBench's five programs prints."""

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.text import Lines, matches
from harness.parsers.tool import Tool, by_landmarks
from harness.parsers.units import SECONDS, quantity, seconds

_TESTS = {
    "file": "files",
    "thread": "threads",
    "process": "processes",
    "program": "programs",
    "alloc": "allocations",
}
_RESULT = rf"(\S+) (\S+) / ({'|'.join(_TESTS)})$"
# Stars on both sides are a login's banner.
_ERRORS = r"\*\*\* ?\w(?!.{0,200}\*\*\*$)"


def _read(lines: Lines) -> Metrics:
    found = matches(_RESULT, lines)
    if not found:
        raise Invalid("the output holds no complete OSBench result")
    each = seconds(quantity(found[0][1] + found[0][2], SECONDS))
    if not each.value:
        raise Invalid("OSBench's timer saw no time pass")
    return {"seconds_per_op": each}


def _settings(lines: Lines) -> Params:
    found = matches(_RESULT, lines)
    return {"test": _TESTS[found[0][3]]} if found else {}


parse = Tool("OSBench", _read, by_landmarks("Benchmark: ", _RESULT), _settings, _ERRORS)
