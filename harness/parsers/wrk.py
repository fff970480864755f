"""wrk's report."""

import re

from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.units import BINARY_BYTES, SECONDS, number, quantity


def _field(pattern: str, output: str) -> str | None:
    match = re.search(rf"^[ \t]*{pattern}", output, re.MULTILINE)
    return match[1].strip() if match else None


def parse(output: str) -> Metrics:
    if errors := _field(r"((?:Socket errors|Non-2xx or 3xx responses):.*)", output):
        raise Invalid(f"wrk reported {errors}")
    requests = _field(r"(\d+) requests in ", output)
    rate = _field(r"Requests/sec:[ \t]+(\S+)", output)
    transfer = _field(r"Transfer/sec:[ \t]+(\S+)", output)
    latency = _field(r"Latency[ \t]+([-\d]\S*)", output)
    if not (requests and rate and transfer and latency):
        raise Invalid("the output holds no complete wrk report")
    if not number(requests):
        raise Invalid("wrk completed no request")
    metrics = {
        "requests_per_second": Metric(number(rate), "1/s", "higher"),
        "bytes_per_second": Metric(quantity(transfer, BINARY_BYTES), "B/s", "higher"),
        "latency_mean_seconds": Metric(quantity(latency, SECONDS), "s", "lower"),
        "requests": Metric(number(requests), "count", "neither"),
    }
    if p99 := _field(r"99(?:\.000)?%[ \t]+(\S+)", output):
        metrics["latency_p99_seconds"] = Metric(quantity(p99, SECONDS), "s", "lower")
    return metrics
