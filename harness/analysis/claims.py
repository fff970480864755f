"""Judges published figures against a run."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from harness.analysis.costs import Comparison, Figure, Measurement
from harness.model.claim import Claim

_Verdict = Literal["reproduced", "differs", "not-comparable"]
_Finding = tuple[float | None, _Verdict, str]  # What was measured, the verdict, and why.
_Figure = TypeVar("_Figure", bound=Figure)


@dataclass(frozen=True)
class Judgement:
    id: str
    source: str
    published: float
    measured: float | None
    fidelity: str | None
    verdict: _Verdict
    why: str


def _matching(claim: Claim, system: str | None, figures: Sequence[_Figure]) -> list[_Figure]:
    return [
        figure
        for figure in figures
        if (figure.system, figure.workload) == (system, claim.workload)
        and (figure.metric == claim.metric if claim.metric else figure.headline)
        and claim.params.items() <= figure.params.items()
    ]


def _differences(
    claim: Claim, rival: str | None, measurements: Sequence[Measurement]
) -> list[tuple[float, Figure]]:
    """The system's value less its rival's, at each point that both have at one fidelity."""
    return [
        (ours.value - theirs.value, ours)
        for ours in _matching(claim, claim.system, measurements)
        for theirs in _matching(claim, rival, measurements)
        if (ours.params, ours.metric, ours.fidelity)
        == (theirs.params, theirs.metric, theirs.fidelity)
    ]


def _against_tolerance(claim: Claim, measured: float) -> _Finding:
    close = abs(measured - claim.published) <= abs(claim.published) * claim.tolerance / 100
    why = f"{'within' if close else 'outside'} the tolerance of {claim.tolerance:g}%"
    return measured, "reproduced" if close else "differs", why


def _crossover(claim: Claim, along: str, differences: list[tuple[float, Figure]]) -> _Finding:
    """Where the system gets ahead for good, on a straight line between the two nearest points."""
    lags = sorted(
        (float(figure.params[along]), -difference if figure.better == "higher" else difference)
        for difference, figure in differences
    )
    places = [place for place, _ in lags]
    if len(set(places)) < len(places):
        return None, "not-comparable", f"its `params` must fix every parameter but {along}"
    for (low, behind), (high, ahead) in reversed(list(itertools.pairwise(lags))):
        if behind >= 0 > ahead and lags[-1][1] < 0:
            return _against_tolerance(claim, low + (high - low) * behind / (behind - ahead))
    why = (
        f"it is already ahead where {along} is {places[0]:g}"
        if lags[-1][1] < 0
        else f"it is not ahead where {along} is {places[-1]:g}"
    )
    margin = abs(claim.published) * claim.tolerance / 100
    was_covered = places[0] <= claim.published - margin and claim.published + margin <= places[-1]
    return None, "differs" if was_covered else "not-comparable", why


def judge(
    name: str,
    claim: Claim,
    planned_points: int,
    measurements: Sequence[Measurement],
    comparisons: Sequence[Comparison],
    baseline: str | None = None,
) -> Judgement:
    found: list[tuple[float, Figure]]
    if claim.of == "cost":
        found = [(c.cost, c) for c in _matching(claim, claim.system, comparisons)]
    elif claim.of == "value":
        found = [(m.value, m) for m in _matching(claim, claim.system, measurements)]
    else:
        found = _differences(claim, claim.against or baseline, measurements)
    stated = (name, claim.source, claim.published)
    values = [value for value, _ in found]
    is_geometric = claim.of in ("cost", "value") and len(values) > 1
    if not values or (is_geometric and min(values) <= 0):
        names = {m.metric for m in measurements if m.workload == claim.workload}
        is_unknown = names and claim.metric and claim.metric not in names
        why = f"there is no metric {claim.metric}" if is_unknown else "this run did not measure it"
        return Judgement(*stated, None, None, "not-comparable", why)
    if claim.along:
        measured, verdict, why = _crossover(claim, claim.along, found)
    else:
        mean = statistics.geometric_mean(values) if is_geometric else statistics.fmean(values)
        measured, verdict, why = _against_tolerance(claim, mean)
    fidelity = found[0][1].fidelity
    if fidelity != claim.fidelity:
        verdict, why = "not-comparable", f"it needs {claim.fidelity} fidelity"
    elif len(values) < planned_points:
        verdict = "not-comparable"
        why = f"only {len(values)} of its {planned_points} points were measured"
    return Judgement(*stated, measured, fidelity, verdict, why)
