"""redis-benchmark's report: as text, with -q, or with --csv. Its metrics are TEST.NAME."""

import re

from harness.model.sample import Metrics
from harness.model.workload import Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field
from harness.parsers.tool import Tool, by_repeated_test, cut, numbers
from harness.parsers.units import SECONDS, rate, seconds

_CSV_HEADER = '"test","rps"'
_CSV_COLUMNS = ["rps", "avg", "min", "p50", "p95", "p99", "max"]
# A test's name may hold quotes and commas, which are not escaped.
_CSV_ROW = re.compile(r'"(.+?)"((?:,"[-\w.]{1,40}"){7}|,"[-\w.]{1,40}")$')
_QUIET = re.compile(r"(.+): (\S{1,40}) requests per second(?:, p50=\S{1,40} msec)?$")
_HEADING = re.compile(r"====== (.+) ======$")
_RATE = re.compile(r"(?:throughput summary: )?(\S+) requests per second$")
_PROGRESS = re.compile(r"([A-Z]{3}.*): (?:rps=|[\d.]+(?: r.{0,40})?$)")
_ERROR = r"((?:Error(?: from server)?:|ERROR:|Could not connect to|Writing to socket:).{0,200})"


def _test_of(line: str) -> str | None:
    if line.startswith((_CSV_HEADER, "throughput summary: ")):
        return None
    match = _HEADING.match(line) or _CSV_ROW.match(line) or _QUIET.match(line)
    return match and match[1]


def _add(metrics: Metrics, test: str, values: dict[str, str]) -> None:
    if "rps" in values:
        per_second = rate(amount(values["rps"]))
        if not per_second.value:
            raise Invalid(f"redis-benchmark completed no request of {test[:80]}")
        metrics[f"{test}.requests_per_second"] = per_second
    for column, name in (("avg", "latency_mean_seconds"), ("p99", "latency_p99_seconds")):
        if column in values:
            metrics[f"{test}.{name}"] = seconds(amount(values[column], SECONDS["ms"]))


def _read(lines: Lines) -> Metrics:
    if error := field(_ERROR, lines):
        raise Invalid(f"redis-benchmark reported {error}")
    metrics: Metrics = {}
    test, wanted, columns = None, set[str](), 0
    for number, line in enumerate(lines):
        if line.startswith(_CSV_HEADER):
            columns = line.count(",")
        elif match := _HEADING.match(line):
            wanted.add(f"{(test := match[1])}.requests_per_second")
        elif test and (match := _RATE.match(line)):
            _add(metrics, test, {"rps": match[1]})
        elif test and line.startswith(("Summary:", "latency summary")):
            wanted.add(f"{test}.latency_p99_seconds")
        elif test and lines[number - 2] == "latency summary (msec):":
            names, cells = lines[number - 1].split(), line.split()
            if len(names) == len(cells):
                _add(metrics, test, dict(zip(names, cells, strict=True)))
        elif match := _CSV_ROW.match(line):
            cells = match[2].replace('"', "").split(",")[1:]
            if len(cells) != (columns := columns or len(cells)):
                raise Invalid(f"the row of {match[1][:80]} is cut short")
            _add(metrics, match[1], dict(zip(_CSV_COLUMNS, cells, strict=False)))
        elif line.startswith('"') and columns:
            raise Invalid(f"the row {line[:80]} is cut short")
        elif (match := _QUIET.match(line)) and not line.startswith("throughput summary"):
            _add(metrics, match[1], {"rps": match[2]})
    if lines and not _QUIET.match(lines[-1]) and (match := _PROGRESS.match(lines[-1])):
        wanted.add(f"{match[1]}.requests_per_second")
    if not metrics or wanted - metrics.keys():
        raise Invalid("the output holds no complete report of redis-benchmark")
    return metrics


def _settings(lines: Lines) -> Params:
    return numbers(
        lines, connections=r"(\d{1,9}) parallel clients", size=r"(\d{1,9}) bytes payload"
    )


def _split(lines: Lines) -> list[Lines]:
    """Tests with unlike settings come from several runs, even if none is repeated."""
    runs = []
    for run in _by_test(lines):
        headings = [number for number, line in enumerate(run) if _HEADING.match(line)]
        own = [_settings(run[number : number + 5]) for number in headings]
        changes = [n for n, new, old in zip(headings[1:], own[1:], own, strict=False) if new != old]
        # A header with no row below it is a run too.
        changes += [number for number, line in enumerate(run) if line.startswith(_CSV_HEADER)][1:]
        runs += cut(run, [0, *sorted(changes)])
    return runs


_by_test = by_repeated_test(
    _test_of, rf"{_CSV_HEADER}|Could not connect to Redis|Error from server"
)
parse = Tool("redis-benchmark", _read, _split, _settings)
