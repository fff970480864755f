"""redis-benchmark's report: as text, with -q, or with --csv. Its metrics are TEST.NAME.

It marks neither the start of a run nor its end. It exits at its first error, which buffering may
put before its own results.
"""

import re

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, anywhere, field
from harness.parsers.tool import Tool, cut, numbers
from harness.parsers.units import SECONDS, rate, seconds

CSV_HEADER = '"test","rps"'
# A test's name may hold quotes and commas, which are not escaped.
CSV_ROW = re.compile(r'"(.+?)"((?:,"[-\w.]{1,40}"){7}|,"[-\w.]{1,40}")$')
QUIET = re.compile(r"(.+): (\S{1,40}) requests per second(?:, p50=\S{1,40} msec)?$")
HEADING = re.compile(r"====== (.+) ======$")
RATE = re.compile(r"(?:throughput summary: )?(\S+) requests per second$")
# A server that hides its CONFIG is measured all the same.
ERRORS = (
    r"Error from server:|Could not connect to |Writing to socket:|All clients disconnected"
    r"|Unexpected error reply|Error: (?:Server closed|Connection|Broken pipe|Protocol error)"
    r"|^Error:|^ERROR:(?!.*(?i:config))"
)
_AT_THE_START = r"^WARN\w*: [Cc]ould not fetch server CONFIG"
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


def settings(lines: Lines) -> Params:
    return numbers(
        lines, connections=r"(\d{1,9}) parallel clients", size=r"(\d{1,9}) bytes payload"
    )


def split(lines: Lines) -> list[Lines]:
    is_ours = anywhere(f"^{CSV_HEADER}|Could not connect to Redis|Error from server", lines)
    if not is_ours and not _tests(lines):
        return []
    runs = cut(lines, _starts(lines))
    return _with_errors_placed(runs) if anywhere(ERRORS, lines) else runs


def _test_of(line: str) -> str | None:
    if line.startswith((CSV_HEADER, "throughput summary: ")):
        return None
    match = HEADING.match(line) or CSV_ROW.match(line) or QUIET.match(line)
    return match and match[1]


def _tests(lines: Lines) -> frozenset[str]:
    return frozenset(filter(None, map(_test_of, lines)))


def _starts(lines: Lines) -> list[int]:
    """At a table's header, at a test that was seen before, and where the settings change."""
    starts, seen, last_settings = [0], set[str](), None
    for position, line in enumerate(lines):
        is_header = line.startswith(CSV_HEADER)
        test = CSV_HEADER if is_header else _test_of(line)
        if not test:
            continue
        is_new = test in seen or (is_header and bool(seen))
        if HEADING.match(line):
            own = settings(lines[position : position + 5])
            is_new |= last_settings not in (None, own)
            last_settings = own
        if is_new:
            starts.append(position)
            seen.clear()
        seen.add(test)
    return starts


def _with_errors_placed(runs: list[Lines]) -> list[Lines]:
    """An error at a run's edge stays with it, unless the file shows that the run was whole."""
    whole = _tests_of_a_whole_run(runs)
    placed: list[Lines] = []
    carried: Lines = []
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        before, results, after = _around_the_results(run)
        tests = _tests(results)
        if before and tests == whole:
            placed.append(before)
            before = []
        placed.append([*carried, *before, *results])
        carried = []
        if not after:
            continue
        if following and _tests(following) < tests and not anywhere(ERRORS, following):
            carried = after
        elif tests == whole or anywhere(_AT_THE_START, after[1:2]):
            placed.append(after)
        else:
            placed[-1] = [*placed[-1], *after]
    return placed


def _tests_of_a_whole_run(runs: list[Lines]) -> frozenset[str] | None:
    """All that the file has, if some run got through them with no error."""
    every_test = frozenset[str]().union(*map(_tests, runs))
    is_shown = any(_tests(run) == every_test and not anywhere(ERRORS, run) for run in runs)
    return every_test if is_shown else None


def _around_the_results(run: Lines) -> tuple[Lines, Lines, Lines]:
    """Errors before the first test, the tests, and errors after the last of them has ended."""
    errors = [n for n, line in enumerate(run) if re.search(ERRORS, line)]
    tests = [n for n, line in enumerate(run) if _test_of(line)]
    if not errors or not tests:
        return [], run, []
    last_result = max([tests[-1], *(n for n, line in enumerate(run) if _is_late(line))])
    first_result = next(n for n, line in enumerate(run) if n == tests[0] or CSV_HEADER in line)
    start = first_result if errors[0] < first_result else 0
    end = next((n for n in errors if n > last_result), len(run))
    return run[:start], run[start:end], run[end:]


def _is_late(line: str) -> bool:
    """Whether it is among the last lines of a test's report in text."""
    return bool(RATE.match(line) or re.fullmatch(r"[\d.]+(?: [\d.]+){5}", line))


parse = Tool("redis-benchmark", _read, split, settings, ERRORS)
