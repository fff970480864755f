"""bombardier's report, as text or as JSON."""

import json
import re
from typing import Any

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import Printed, amount
from harness.parsers.text import Lines, field, matches
from harness.parsers.tool import Tool, by_landmarks, numbers, url_path
from harness.parsers.units import BINARY_BYTES, SECONDS, quantity, seconds, served

_INCOMPLETE = "the output holds no complete report from bombardier"
_JSON_START = re.compile(r'\{\s?"spec"')


def _read(lines: Lines) -> Metrics:
    text = "\n".join(lines)
    start = _JSON_START.search(text)
    if not start:
        return _from_text(lines)
    try:
        return _from_json(json.JSONDecoder().raw_decode(text, start.start())[0]["result"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Invalid(_INCOMPLETE) from None


def _total(result: dict[str, Any], *counts: str) -> Printed:
    return Printed(sum(amount(str(result[name])).value for name in counts), 0)


def _from_json(result: dict[str, Any]) -> Metrics:
    bad = {key: result[key] for key in ("req1xx", "req4xx", "req5xx", "others") if result[key]}
    if bad or result.get("errors"):
        raise Invalid(f"bombardier reported failed requests: {bad or result['errors']}"[:300])
    requests = _total(result, "req2xx", "req3xx")
    duration = amount(str(result["timeTakenSeconds"]))
    if not requests.value or not duration.value:
        raise Invalid("bombardier completed no request")
    moved = _total(result, "bytesRead", "bytesWritten")
    latency = result["latency"]
    # Its own `rps.mean` averages 20 ms windows and drops the last, which skews a short run.
    mean = amount(str(latency["mean"]), SECONDS["us"])
    metrics = served(requests, requests.per(duration), moved.per(duration), mean)
    p99 = latency.get("percentiles", {}).get("99")
    if p99:
        metrics["latency_p99_seconds"] = seconds(amount(str(p99), SECONDS["us"]))
    return metrics


def _from_text(lines: Lines) -> Metrics:
    per_second = field(r"Reqs/sec (\S+)", lines)
    latency = field(r"Latency (\d\S*) \d\S* \d\S*$", lines)
    throughput = field(r"Throughput: (\S+)/s", lines)
    rows = ", ".join(match.string for match in matches(r"(?:1xx|others) - ", lines))
    codes = {code: amount(n).value for code, n in re.findall(r"\b(\d..|others) - ([^\s,]+)", rows)}
    if not (per_second and latency and throughput and codes.keys() >= {"2xx", "5xx", "others"}):
        raise Invalid(_INCOMPLETE)
    requests = codes.pop("2xx") + codes.pop("3xx", 0)
    moved, mean = quantity(throughput, BINARY_BYTES | {"": 1}), quantity(latency, SECONDS)
    metrics = served(Printed(requests, 0), amount(per_second), moved, mean)
    p99 = field(r"99% (\S+)$", lines)
    if p99:
        metrics["latency_p99_seconds"] = seconds(quantity(p99, SECONDS))
    bad = ", ".join(f"{code} - {n:.0f}" for code, n in codes.items() if n)
    if bad or "Errors:" in lines:
        raise Invalid(f"bombardier reported failed requests: {bad or 'errors'}", printed=metrics)
    if not requests:
        raise Invalid("bombardier completed no request")
    return metrics


def _settings(lines: Lines) -> Params:
    pattern = r'(?:Bombarding \S+ .{0,80} using |.{0,200}"numberOfConnections": ?)(\d{1,9})'
    path = url_path(r'(?:Bombarding |.{0,400}"url": ?")', lines)
    return path | numbers(lines, connections=pattern)


_LANDMARKS = ("Bombarding ", r'Statistics Avg |.{0,200}\{ ?"spec"|"spec": ', "1xx - ")
parse = Tool("bombardier", _read, by_landmarks(*_LANDMARKS), _settings)
