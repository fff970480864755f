"""The report of LevelDB's or RocksDB's db_bench. Its metrics are TEST.NAME.

A test that is run again, as after a compaction, is TEST#2 and so on.
"""

import re
from collections import Counter

from harness.model.sample import Metrics
from harness.model.workload import Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field, matches
from harness.parsers.tool import Tool, by_landmarks, numbers
from harness.parsers.units import SECONDS, rate, seconds

# Its progress messages end with no line break, so one may stand before the result.
_RESULT = r"(?:\.\.\. finished \d+ ops ?)*+(\w+) ?: (\S+) micros/op([^;]*);(.*)"
_UNFINISHED = r"\w+ ?: [\d.]+(?: m[a-z/]*.*)?$|\.\.\. finished \d+ ops$"
_ERROR = r"(?:\.\.\. finished \d+ ops ?)*+(\w*(?:open|put|del|get) error: .*|unknown benchmark .*)"
_KILLED = r"(Received signal .*|Segmentation fault.*|Aborted.*|Killed)$"
_FAILURE = re.compile(r"fail|error|not supported|skipped", re.IGNORECASE)


def _read(lines: Lines) -> Metrics:
    metrics: Metrics = {}
    seen: Counter[str] = Counter()
    failure = field(_ERROR, lines) or field(_KILLED, lines)
    for name, micros, more, remarks in (match.groups() for match in matches(_RESULT, lines)):
        seen[name] += 1
        test = name if seen[name] == 1 else f"{name}#{seen[name]}"
        if _FAILURE.search(remarks):  # It prints a time all the same, which is of nothing.
            failure = failure or f"{test}:{remarks}"
            continue
        metrics[f"{test}.seconds_per_op"] = seconds(amount(micros, SECONDS["us"]))
        if match := re.match(r" (\S+) ops/sec", more):
            metrics[f"{test}.ops_per_second"] = rate(amount(match[1]))
        if match := re.match(r" ?(\S+) MB/s", remarks):
            metrics[f"{test}.bytes_per_second"] = rate(amount(match[1], 2**20), "B/s")
        elif re.match(r" ?\d", remarks):
            raise Invalid(f"the line of {test[:80]} is cut short, or has an unknown unit")
    if failure:
        raise Invalid(f"db_bench reported {failure[:200]}", printed=metrics)
    if not metrics or (matches(_UNFINISHED, lines[-1:]) and not matches(_RESULT, lines[-1:])):
        raise Invalid("the output holds no complete report of db_bench")
    return metrics


_by_header = by_landmarks(r"(?:LevelDB|RocksDB): version", r"Keys: \d+ bytes each")


def _split(lines: Lines) -> list[Lines]:
    return _by_header(lines) or ([lines] if matches(_RESULT, lines) else [])


def _settings(lines: Lines) -> Params:
    return numbers(lines, size=r"Values: (\d{1,12}) bytes each", entries=r"Entries: (\d{1,15})$")


parse = Tool("db_bench", _read, _split, _settings)
