"""Where a reader would look for a cost and find none, which must never pass unmarked."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis.result import Result
from harness.model.sample import UNSUPPORTED, point_label

FAILED, NO_COST = "FAILED", "no cost"


class Gap(NamedTuple):
    system: str
    baseline: str
    workload: str
    point: str
    why: str


def _states(result: Result) -> dict[tuple[str, str], tuple[str, str]]:
    """By system and point, the workload, and what would have kept it from a cost."""
    states = {}
    for m in result.measurements:
        is_timed = m.better != "neither" and m.fidelity not in ("emulated", "modelled")
        if m.metric == UNSUPPORTED:
            states[m.system, m.point] = m.workload, UNSUPPORTED
        elif m.headline and is_timed:
            states[m.system, m.point] = m.workload, NO_COST
    for failure in result.failures:
        point = point_label(failure.workload, failure.params)
        states[failure.system, point] = failure.workload, FAILED
    return states


def gaps(result: Result) -> Iterator[Gap]:
    """The benchmarks that a system and its baseline both ran, and that have no cost."""
    states = _states(result)
    costed = {(c.system, c.point) for c in result.comparisons if c.headline}
    for (system, point), (workload, why) in states.items():
        baseline = result.baselines.get(system, "")
        if (baseline, point) not in states or (system, point) in costed:
            continue
        _, on_baseline = states[baseline, point]
        if why == NO_COST and on_baseline != NO_COST:
            why = "baseline failed" if on_baseline == FAILED else UNSUPPORTED
        yield Gap(system, baseline, workload, point, why)


def losses(result: Result) -> list[Gap]:
    """What a system cannot do at all is no loss."""
    return [gap for gap in gaps(result) if gap.why != UNSUPPORTED]
