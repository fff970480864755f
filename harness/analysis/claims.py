"""Judges published figures against a run."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.analysis.costs import Comparison, Figure, Measurement
from harness.model.claim import Claim


@dataclass(frozen=True)
class Judgement:
    id: str
    source: str
    published: float
    measured: float | None
    fidelity: str | None
    verdict: Literal["reproduced", "differs", "not-comparable"]
    why: str


def _matches(claim: Claim, figure: Figure) -> bool:
    return (
        (figure.system, figure.workload) == (claim.system, claim.workload)
        and (figure.metric == claim.metric if claim.metric else figure.headline)
        and claim.params.items() <= figure.params.items()
    )


def judge(
    name: str,
    claim: Claim,
    planned_points: int,
    measurements: Sequence[Measurement],
    comparisons: Sequence[Comparison],
) -> Judgement:
    if claim.of == "cost":
        found = [(c.cost, c.fidelity) for c in comparisons if _matches(claim, c)]
    else:
        found = [(m.value, m.fidelity) for m in measurements if _matches(claim, m)]
    stated = (name, claim.source, claim.published)
    values = [value for value, _ in found]
    if not values or (len(values) > 1 and min(values) <= 0):
        return Judgement(*stated, None, None, "not-comparable", "this run did not measure it")
    measured = values[0] if len(values) == 1 else statistics.geometric_mean(values)
    fidelity = found[0][1]
    if fidelity != claim.fidelity:
        why = f"it needs {claim.fidelity} fidelity"
        return Judgement(*stated, measured, fidelity, "not-comparable", why)
    if len(values) < planned_points:
        why = f"only {len(values)} of its {planned_points} points were measured"
        return Judgement(*stated, measured, fidelity, "not-comparable", why)
    close = abs(measured - claim.published) <= abs(claim.published) * claim.tolerance / 100
    why = f"{'within' if close else 'outside'} the tolerance of {claim.tolerance:g}%"
    return Judgement(*stated, measured, fidelity, "reproduced" if close else "differs", why)
