"""redis-benchmark's report: as text, with -q, or with --csv. Its metrics are TEST.NAME."""

from harness.model.sample import Metrics
from harness.parsers import Invalid, redis_runs
from harness.parsers.printed import amount
from harness.parsers.redis_runs import CSV_HEADER, CSV_ROW, HEADING, QUIET, RATE
from harness.parsers.text import Lines, field
from harness.parsers.tool import Tool
from harness.parsers.units import SECONDS, rate, seconds

_CSV_COLUMNS = ["rps", "avg", "min", "p50", "p95", "p99", "max"]
_PROGRESS = r"([A-Z]{3}.*): (?:rps=|[\d.]+(?: r.{0,40})?$)"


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
    metrics: Metrics = {}
    wanted: set[str] = set()  # What the output has begun to report, and so must finish.
    test = None
    columns = 0
    for number, line in enumerate(lines):
        heading = HEADING.match(line)
        rate_line = RATE.match(line)
        row = CSV_ROW.match(line)
        quiet = QUIET.match(line)
        if line.startswith(CSV_HEADER):
            columns = line.count(",")
        elif heading:
            test = heading[1]
            wanted.add(f"{test}.requests_per_second")
        elif test and rate_line:
            _add(metrics, test, {"rps": rate_line[1]})
        elif test and line.startswith(("Summary:", "latency summary")):
            wanted.add(f"{test}.latency_p99_seconds")
        elif test and lines[number - 2] == "latency summary (msec):":
            names, cells = lines[number - 1].split(), line.split()
            if len(names) == len(cells):
                _add(metrics, test, dict(zip(names, cells, strict=True)))
        elif row:
            cells = row[2].replace('"', "").split(",")[1:]
            columns = columns or len(cells)
            if len(cells) != columns:
                raise Invalid(f"the row of {row[1][:80]} is cut short")
            _add(metrics, row[1], dict(zip(_CSV_COLUMNS, cells, strict=False)))
        elif line.startswith('"') and columns:
            raise Invalid(f"the row {line[:80]} is cut short")
        elif quiet and not line.startswith("throughput summary"):
            _add(metrics, quiet[1], {"rps": quiet[2]})
    unfinished = field(_PROGRESS, lines[-1:])
    if unfinished and not QUIET.match(lines[-1]):
        wanted.add(f"{unfinished}.requests_per_second")
    if not metrics or wanted - metrics.keys():
        raise Invalid("the output holds no complete report of redis-benchmark")
    return metrics


parse = Tool("redis-benchmark", _read, redis_runs.split, redis_runs.settings, redis_runs.ERRORS)
