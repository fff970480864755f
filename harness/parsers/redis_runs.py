"""Where one run of redis-benchmark ends and the next begins, in a file that holds several.

It marks neither. It exits at its first error, which buffering may put before its own results.
"""

import re

from harness.model.sample import Params
from harness.parsers.text import Lines, anywhere
from harness.parsers.tool import cut, numbers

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
