"""ApacheBench's report."""

import re

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field, matches
from harness.parsers.tool import Tool, by_landmarks, numbers, url_path
from harness.parsers.units import SECONDS, seconds, served

_FAILED = r"(?:Failed requests|Write errors|Non-2xx responses): (?!0$)"
_ERRORS = r"apr_\w{1,40}(?:\(\))?:|Test aborted after|SSL \w{1,40} failed"


def _read(lines: Lines) -> Metrics:
    requests = field(r"Complete requests: (\S+)", lines)
    if requests and not amount(requests).value:
        raise Invalid("ab completed no request")
    per_second = field(r"Requests per second: (\S+) \[#/sec\]", lines)
    latency = field(r"Time per request: (\S+) \[ms\] \(mean\)", lines)
    transfer = field(r"Transfer rate: (\S+) \[Kbytes/sec\] received", lines)
    has_ended = matches(r"Failed requests: ", lines) and matches(r"Total: ", lines)
    if matches(r"Percentage of the requests", lines):
        has_ended = has_ended and matches(r"100% \d+ \(longest request\)", lines)
    if not (requests and per_second and latency and transfer and has_ended):
        raise Invalid("the output holds no complete ab report")
    mean = amount(latency, SECONDS["ms"])
    metrics = served(amount(requests), amount(per_second), amount(transfer, 1024), mean)
    p99 = field(r"99% (\S+)$", lines)
    if p99:
        metrics["latency_p99_seconds"] = seconds(amount(p99, SECONDS["ms"]))
    failed = [line[:80] for line in lines if re.search(_FAILED, line)]
    if failed:
        raise Invalid(f"ab reported {', '.join(failed[:3])}", printed=metrics)
    return metrics


def _settings(lines: Lines) -> Params:
    found = numbers(
        lines, connections=r"Concurrency Level: (\d{1,9})$", size=r"Document Length: (\d{1,15}) b"
    )
    found |= {"keep_alive": True} if matches("Keep-Alive requests: ", lines) else {}
    return url_path("Document Path: ", lines) | found


_LANDMARKS = ("This is ApacheBench", "Server Software:", "Concurrency Level:", "Transfer rate:")
parse = Tool("ab", _read, by_landmarks(*_LANDMARKS), _settings, _ERRORS)
