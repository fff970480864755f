"""Judges published figures against a run."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from harness.analysis.cautions import FLAWS
from harness.analysis.costs import Comparison, Figure, Measurement, survivors_only
from harness.analysis.statistics import average, geometric_mean, widened
from harness.model.sample import points_of
from harness.store.manifest import Manifest
from harness.store.outline import StoredClaim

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


class _Reading(NamedTuple):
    """What a claim is about, at one point. Rounded output leaves it between `low` and `high`."""

    figure: Figure
    value: float
    low: float
    high: float
    lost: int


def _matching(claim: StoredClaim, system: str | None, figures: Sequence[_Figure]) -> list[_Figure]:
    return [
        figure
        for figure in figures
        if (figure.system, figure.workload) == (system, claim.workload)
        and (figure.metric == claim.metric if claim.metric else figure.headline)
        and claim.params.items() <= figure.params.items()
    ]


def _readings(
    claim: StoredClaim,
    rival: str | None,
    measurements: Sequence[Measurement],
    comparisons: Sequence[Comparison],
) -> Iterator[_Reading]:
    if claim.of == "cost":
        for c in _matching(claim, claim.system, comparisons):
            yield _Reading(c, c.cost, *widened((c.cost, c.cost), c.rounding), c.lost)
        return
    for ours in _matching(claim, claim.system, measurements):
        if claim.of == "value":
            half = ours.resolution / 2
            yield _Reading(ours, ours.value, ours.value - half, ours.value + half, ours.lost)
            continue
        # The system's value less its rival's, at each point that both have at one fidelity.
        place = (ours.params, ours.metric, ours.fidelity)
        for theirs in _matching(claim, rival, measurements):
            if (theirs.params, theirs.metric, theirs.fidelity) == place:
                value, half = ours.value - theirs.value, (ours.resolution + theirs.resolution) / 2
                yield _Reading(ours, value, value - half, value + half, ours.lost + theirs.lost)


def _against_tolerance(claim: StoredClaim, measured: float) -> _Finding:
    close = abs(measured - claim.published) <= abs(claim.published) * claim.tolerance / 100
    why = f"{'within' if close else 'outside'} the tolerance of {claim.tolerance:g}%"
    return measured, "reproduced" if close else "differs", why


def _crossover(claim: StoredClaim, along: str, differences: list[tuple[float, Figure]]) -> _Finding:
    """Where the system gets ahead for good, on a straight line between the two nearest points."""
    sign = {"lower": 1, "higher": -1, "neither": 1}
    lags = sorted((float(one.params[along]), sign[one.better] * by) for by, one in differences)
    places = [place for place, _ in lags]
    if len(set(places)) < len(places):
        return None, "not-comparable", f"its `params` must fix every parameter but {along}"
    for (low, behind), (high, ahead) in reversed(list(itertools.pairwise(lags))):
        if behind >= 0 > ahead and lags[-1][1] < 0:
            return _against_tolerance(claim, low + (high - low) * behind / (behind - ahead))
    why = f"it is not ahead where {along} is {places[-1]:g}"
    if lags[-1][1] < 0:
        why = f"it is already ahead where {along} is {places[0]:g}"
    margin = abs(claim.published) * claim.tolerance / 100
    was_covered = places[0] <= claim.published - margin and claim.published + margin <= places[-1]
    return None, "differs" if was_covered else "not-comparable", why


def _finding(claim: StoredClaim, values: list[float], found: Sequence[_Reading]) -> _Finding:
    if claim.along:
        figures = (reading.figure for reading in found)
        return _crossover(claim, claim.along, list(zip(values, figures, strict=True)))
    is_geometric = claim.of in ("cost", "value") and min(values) > 0
    return _against_tolerance(claim, geometric_mean(values) if is_geometric else average(values))


def _rounding_decides(claim: StoredClaim, found: Sequence[_Reading]) -> bool:
    """Whether the verdict depends on digits that were not printed."""
    low, at_low, _ = _finding(claim, [reading.low for reading in found], found)
    high, at_high, _ = _finding(claim, [reading.high for reading in found], found)
    if at_low == at_high == "differs" and low is not None and high is not None:
        return (low < claim.published) != (high < claim.published)
    return at_low != at_high


def judge(
    name: str,
    manifest: Manifest,
    measurements: Sequence[Measurement],
    comparisons: Sequence[Comparison],
) -> Judgement:
    experiment = manifest.experiment
    claim = experiment.claims[name]
    stated = (name, claim.source, claim.published)
    if claim.of not in ("cost", "value", "difference", "crossover"):
        return Judgement(*stated, None, None, "not-comparable", "this harness lacks its kind")
    workload = experiment.workloads[claim.workload]
    suite = points_of(workload.params | workload.choices)
    planned_points = sum(claim.params.items() <= point.items() for point in suite)
    rival = claim.against or experiment.baseline_of(claim.system)
    found = list(_readings(claim, rival, measurements, comparisons))
    values = [reading.value for reading in found]
    is_geometric = claim.of in ("cost", "value") and len(values) > 1
    if not values or (is_geometric and min(values) <= 0):
        names = {m.metric for m in measurements if m.workload == claim.workload}
        is_unknown = names and claim.metric and claim.metric not in names
        why = f"there is no metric {claim.metric}" if is_unknown else "this run did not measure it"
        of_claim = (m for m in measurements if m.workload == claim.workload)
        flaws = [m.flaw for m in of_claim if (m.metric == claim.metric or m.headline) and m.flaw]
        why = FLAWS[flaws[0]] if flaws else why
        return Judgement(*stated, None, None, "not-comparable", why)
    if not all(math.isfinite(reading.high - reading.low) for reading in found):
        return Judgement(*stated, None, None, "not-comparable", "its values are too large to use")
    measured, verdict, why = _finding(claim, values, found)
    fidelity = found[0].figure.fidelity
    lost = sum(reading.lost for reading in found)
    unmet = claim.machine and claim.machine.unmet_by(manifest.systems[claim.system].hardware)
    if fidelity != claim.fidelity:
        verdict, why = "not-comparable", f"it needs {claim.fidelity} fidelity"
    elif unmet:
        verdict, why = "not-comparable", unmet
    elif len(values) < planned_points:
        verdict = "not-comparable"
        why = f"only {len(values)} of its {planned_points} points were measured"
    elif lost:
        verdict, why = "not-comparable", survivors_only(lost)
    elif _rounding_decides(claim, found):
        verdict = "not-comparable"
        why = f"the output is too coarse for the tolerance of {claim.tolerance:g}%"
    return Judgement(*stated, measured, fidelity, verdict, why)
