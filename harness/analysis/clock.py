"""What a time or a rate means where the guest's clock counts instructions, and idle time too."""

import re
from typing import Literal

from harness.store.outline import StoredWorkload

INSTRUCTIONS_PER_SECOND = 1e9
# Waiting for less of the time than this moves no cost by a tenth of the usual margin.
MOST_IDLE_SHARE = 0.001
COUNTED = "instructions"
WITH_WAITING = "instructions and waiting"

# Why a figure has no cost.
Flaw = Literal["waiting", "turns"]

# Not p256, which is a curve.
_PERCENTILE = re.compile(
    r"(?<![a-z])(p(\d\d|9[59]\d+)(?!\d)|pct_?\d|pctl|percentile|(?<!\d)\d\dth"
    r"|median.latency|latency.m(ax|edian))"
)
_SERVERS_OWN = "server_seconds_per_request"
_RATE = re.compile(r"(.*?)(?: ?/ ?| per )(?:s|secs?|second)", re.IGNORECASE)
_RATE_NAME = re.compile(r"(.*\.)?(\w+?)s?_per_sec(?:ond)?")
_TIME_WORD = re.compile(r"(?<![a-z])((?:nano|micro|milli)?sec(?:ond)?s?|[nmu]s)(?![a-z])")


def is_rate(unit: str) -> bool:
    return bool(_RATE.fullmatch(unit))


def reads_clock(unit: str) -> bool:
    return unit in ("s", "cycles") or is_rate(unit)


def depends_on_turns(metric: str, workload: StoredWorkload, has_one_cpu: bool) -> bool:
    """A request's latency there is the others' work meanwhile, in the scheduler's order.

    Processors take turns on one clock too, so with several, a process is charged for the others'.
    """
    name = metric.lower()
    if name == _SERVERS_OWN:
        return not has_one_cpu
    return bool(_PERCENTILE.search(name)) or (workload.family == "server" and "latency" in name)


def leaves_out_waiting(metric: str, workload: StoredWorkload, knows_idle_time: bool) -> bool:
    if workload.family == "server":
        return metric == _SERVERS_OWN
    return metric == "time_seconds" and not workload.has_parser and knows_idle_time


def shown_name(metric: str, unit: str) -> str:
    if unit == "s":
        return "total_instructions" if metric == "time_seconds" else _TIME_WORD.sub(COUNTED, metric)
    if not is_rate(unit):
        return metric
    found = _RATE_NAME.fullmatch(metric)
    return f"{found[1] or ''}instructions_per_{found[2]}" if found else f"instructions_for_{metric}"


def shown_unit(unit: str, flaw: Flaw | None) -> str:
    """A rate is shown as the instructions for each thing that it counts."""
    rate = _RATE.fullmatch(unit)
    if unit != "s" and not rate:
        return unit
    name = WITH_WAITING if flaw == "waiting" else COUNTED
    return f"{name}/{rate[1]}" if rate and rate[1] != "1" else name


def shown_value(value: float, unit: str) -> float:
    if is_rate(unit):
        return INSTRUCTIONS_PER_SECOND / value if value else 0
    return value * INSTRUCTIONS_PER_SECOND if unit == "s" else value
