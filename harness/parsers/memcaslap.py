"""memcaslap's closing report. It exits with 0 whatever happened, even with no server."""

import re

from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.units import number

_COUNT = re.compile(r"^([a-z][a-z_ ]{0,40}): (\d{1,18})\r?$", re.MULTILINE)
_TOTAL = re.compile(r"^Run time: [\d.]{1,20}s Ops: (\d{1,18}) TPS: (\d{1,18}) ", re.MULTILINE)
_SERVER_ERROR = re.compile(r"^<\d{1,9} ([A-Z_]{0,20}ERROR.{0,80})", re.MULTILINE)
_FAILURES = (
    *("get_misses", "verify_misses", "verify_failed", "expired_get", "unexpired_unget"),
    *("packet_drop", "udp_timeout"),
)


def parse(output: str) -> Metrics:
    if error := _SERVER_ERROR.search(output):
        raise Invalid(f"the server answered memcaslap with {error[1].strip()}")
    totals = _TOTAL.findall(output)
    if len(totals) > 1:
        raise Invalid(f"the output holds {len(totals)} memcaslap reports. Give one at a time.")
    counts = {name: int(value) for name, value in _COUNT.findall(output)}
    if not totals or "get_misses" not in counts:
        raise Invalid("the output holds no complete memcaslap report")
    if failures := [f"{name}: {counts[name]}" for name in _FAILURES if counts.get(name)]:
        raise Invalid(f"memcaslap reported {', '.join(failures)}")
    requests, rate = map(number, totals[0])
    if not (requests and rate and counts.get("read_bytes")):
        raise Invalid("memcaslap got no reply")
    if requests < counts.get("execute number", 0):
        raise Invalid(
            f"memcaslap stopped after {requests:.0f} of {counts['execute number']} requests"
        )
    return {
        "requests_per_second": Metric(rate, "1/s", "higher"),
        "requests": Metric(requests, "count", "neither"),
    }
