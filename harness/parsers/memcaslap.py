"""memcaslap's closing report. It exits with 0 whatever happened, even with no server."""

import re

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, field, matches
from harness.parsers.tool import Tool, by_landmarks, numbers
from harness.parsers.units import count, rate

_TOTALS = r"Run time: [\d.]+s Ops: (\S+) TPS: (\S+) Net_rate: [\d.]+M/s"
_SERVER_ERROR = r"<\d{1,9} [A-Z_]{0,20}ERROR"
_FAILURES = (
    r"(?:get_misses|verify_misses|verify_failed|expired_get|unexpired_unget|packet_drop"
    r"|udp_timeout): (?!0$)"
)


def _read(lines: Lines) -> Metrics:
    failures = [line[:80] for line in lines if re.search(_FAILURES, line)]
    if failures:
        raise Invalid(f"memcaslap reported {', '.join(failures[:3])}")
    totals, received = matches(_TOTALS, lines), field(r"read_bytes: (\S+)", lines)
    if not (totals and received and matches(r"get_misses: ", lines)):
        raise Invalid("the output holds no complete memcaslap report")
    requests, per_second = map(amount, totals[0].groups())
    if not (requests.value and per_second.value and amount(received).value):
        raise Invalid("memcaslap got no reply")
    metrics = {"requests_per_second": rate(per_second), "requests": count(requests)}
    # It gives each connection an equal share, and drops the remainder.
    given = numbers(lines, wanted=r"execute number: (\d{1,18})$") | _settings(lines)
    wanted, connections = int(given.get("wanted", 0)), int(given.get("connections", 1))
    if requests.value <= wanted - connections:
        why = f"memcaslap stopped after {requests.value:.0f} of {wanted} requests"
        raise Invalid(why, printed=metrics)
    return metrics


def _settings(lines: Lines) -> Params:
    return numbers(
        lines, connections=r"concurrency: (\d{1,9})$", threads=r"threads count: (\d{1,9})$"
    )


_LANDMARKS = (r"servers ?: ", "threads count: ", "Run time: ")
parse = Tool("memcaslap", _read, by_landmarks(*_LANDMARKS), _settings, _SERVER_ERROR)
