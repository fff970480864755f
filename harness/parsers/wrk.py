"""The report of wrk or wrk2."""

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field
from harness.parsers.tool import Tool, by_landmarks, numbers, url_path
from harness.parsers.units import BINARY_BYTES, SECONDS, quantity, seconds, served


def _read(lines: Lines) -> Metrics:
    requests = field(r"(\d+) requests in ", lines)
    per_second = field(r"Requests/sec: (\S+)", lines)
    transfer = field(r"Transfer/sec: (\S+)", lines)
    latency = field(r"Latency (\S+) \S+ \S+ \S+%$", lines)
    if not (requests and per_second and transfer and latency):
        raise Invalid("the output holds no complete wrk report")
    if not amount(requests).value:
        raise Invalid("wrk completed no request")
    moved, mean = quantity(transfer, BINARY_BYTES), quantity(latency, SECONDS)
    metrics = served(amount(requests), amount(per_second), moved, mean)
    # wrk2 prints the corrected distribution first. What follows the report is a script's own.
    report = lines[: next(n for n, line in enumerate(lines) if line.startswith("Requests/sec: "))]
    p99 = field(r"99(?:\.000)?% (\S+)$", report)
    if p99:
        metrics["latency_p99_seconds"] = seconds(quantity(p99, SECONDS))
    return metrics


def _settings(lines: Lines) -> Params:
    return url_path(r"Running \S+ test @ ", lines) | numbers(
        lines,
        threads=r"(\d{1,9}) threads and \d+ connections",
        connections=r"\d+ threads and (\d{1,9}) connections",
    )


_LANDMARKS = (
    r"Running \S+ test @|unable to (?:connect|resolve) ",
    r"Thread Stats ",
    r"\d+ requests in \S+, ",
    r"Requests/sec: ",
)
_ERRORS = (
    r"Socket errors:|Non-2xx or 3xx responses:|unable to (?:connect to|resolve|create thread) "
)
parse = Tool("wrk", _read, by_landmarks(*_LANDMARKS), _settings, _ERRORS)
