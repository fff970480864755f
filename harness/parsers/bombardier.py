"""bombardier's JSON report (`--format json`)."""

import json
from typing import Any

from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.units import SECONDS, number


def parse(output: str) -> Metrics:
    try:
        # A banner and a progress bar may come first.
        report, _ = json.JSONDecoder().raw_decode(output, output.index('{"spec"'))
        return _metrics(report["result"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Invalid("the output holds no complete JSON report from bombardier") from None


def _metrics(result: dict[str, Any]) -> Metrics:
    bad = {key: result[key] for key in ("req1xx", "req4xx", "req5xx", "others") if result[key]}
    if bad or result.get("errors"):
        raise Invalid(f"bombardier reported failed requests: {bad or result['errors']}")
    requests = number(str(result["req2xx"] + result["req3xx"]))
    seconds = number(str(result["timeTakenSeconds"]))
    if requests <= 0 or seconds <= 0:
        raise Invalid("bombardier completed no request")
    moved = number(str(result["bytesRead"] + result["bytesWritten"]))
    latency = result["latency"]
    # Its own `rps.mean` averages 20 ms windows and drops the last, which skews a short run.
    metrics = {
        "requests_per_second": Metric(requests / seconds, "1/s", "higher"),
        "bytes_per_second": Metric(moved / seconds, "B/s", "higher"),
        "latency_mean_seconds": Metric(number(str(latency["mean"])) * SECONDS["us"], "s", "lower"),
        "requests": Metric(requests, "count", "neither"),
    }
    if p99 := latency.get("percentiles", {}).get("99"):
        metrics["latency_p99_seconds"] = Metric(number(str(p99)) * SECONDS["us"], "s", "lower")
    return metrics
