"""Judges published figures against a run."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar

from harness.analysis.cautions import FLAWS
from harness.analysis.costs import Comparison, Figure, Measurement, survivors_only
from harness.analysis.kinds import in_words
from harness.analysis.statistics import Interval, average, geometric_mean, widened
from harness.model.sample import Params, points_of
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
    of: str
    system: str
    against: str | None  # What a cost, a difference or a crossover is taken against.
    workload: str
    params: Params
    metric: str | None  # With `unit`, as this run stores it. A run that lacks it may know neither.
    unit: str | None
    along: str | None


class _Reading(NamedTuple):
    """What a claim is about, at one point."""

    figure: Figure
    value: float
    rounded: Interval  # Where coarse output leaves it.
    noisy: Interval | None  # Where noise does too. None for a single repetition.
    lost: int


def _value(one: Measurement) -> _Reading:
    half = one.resolution / 2
    rounded = (one.value - half, one.value + half)
    return _Reading(
        one, one.value, rounded, one.interval or (rounded if one.n > 1 else None), one.lost
    )


def _difference(ours: _Reading, theirs: _Reading) -> _Reading:
    def between(one: Interval, other: Interval) -> Interval:
        return one[0] - other[1], one[1] - other[0]

    noisy = ours.noisy and theirs.noisy and between(ours.noisy, theirs.noisy)
    rounded = between(ours.rounded, theirs.rounded)
    return _Reading(ours.figure, ours.value - theirs.value, rounded, noisy, ours.lost + theirs.lost)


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
            yield _Reading(c, c.cost, widened((c.cost, c.cost), c.rounding), c.interval, c.lost)
        return
    for ours in _matching(claim, claim.system, measurements):
        if claim.of == "value":
            yield _value(ours)
            continue
        # The system's value less its rival's, at each point that both have at one fidelity.
        place = (ours.params, ours.metric, ours.fidelity)
        for theirs in _matching(claim, rival, measurements):
            if (theirs.params, theirs.metric, theirs.fidelity) == place:
                yield _difference(_value(ours), _value(theirs))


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


def _depends_on(claim: StoredClaim, found: Sequence[_Reading], bounds: Sequence[Interval]) -> bool:
    """Whether the verdict depends on where between its bounds each figure lies."""
    low, at_low, _ = _finding(claim, [low for low, _ in bounds], found)
    high, at_high, _ = _finding(claim, [high for _, high in bounds], found)
    if at_low == at_high == "differs" and low is not None and high is not None:
        return (low < claim.published) != (high < claim.published)
    return at_low != at_high


def _why_unmeasured(claim: StoredClaim, measurements: Sequence[Measurement]) -> str:
    own = [m for m in measurements if m.workload == claim.workload]
    flaws = [m.flaw for m in own if (m.metric == claim.metric or m.headline) and m.flaw]
    if flaws:
        return FLAWS[flaws[0]]
    if own and claim.metric and claim.metric not in {m.metric for m in own}:
        return f"there is no metric {claim.metric}"
    return "this run did not measure it"


def _why_incomparable(claim: StoredClaim, found: Sequence[_Reading], manifest: Manifest) -> str:
    """Empty if the figures can confirm the claim, or refute it."""
    fidelity = found[0].figure.fidelity
    if fidelity != claim.fidelity:
        return f"it needs {in_words(claim.fidelity)}, and this run has {in_words(fidelity)}"
    unmet = claim.machine and claim.machine.unmet_by(manifest.systems[claim.system].hardware)
    if unmet:
        return unmet
    workload = manifest.experiment.workloads[claim.workload]
    suite = points_of(workload.params | workload.choices)
    planned = sum(claim.params.items() <= point.items() for point in suite)
    if len(found) < planned:
        return f"only {len(found)} of its {planned} benchmarks were measured"
    lost = sum(reading.lost for reading in found)
    if lost:
        return survivors_only(lost)
    if _depends_on(claim, found, [reading.rounded for reading in found]):
        return f"the output is too coarse for the tolerance of {claim.tolerance:g}%"
    is_exact = manifest.systems[claim.system].deterministic or fidelity == "static"
    if not is_exact and not all(reading.noisy for reading in found):
        return "one repetition says nothing of the noise"
    if _depends_on(claim, found, [reading.noisy or reading.rounded for reading in found]):
        return f"its interval is too wide for the tolerance of {claim.tolerance:g}%"
    return ""


def _unjudged(name: str, manifest: Manifest, measurements: Sequence[Measurement]) -> Judgement:
    """What the claim says. Any figure of its metric tells the unit."""
    claim = manifest.experiment.claims[name]
    alike = claim.but(params={})
    example = next(iter(_matching(alike, claim.system, measurements)), None)
    rival = claim.against or manifest.experiment.baseline_of(claim.system)
    return Judgement(
        id=name,
        source=claim.source,
        published=claim.published,
        measured=None,
        fidelity=None,
        verdict="not-comparable",
        why="",
        of=claim.of,
        system=claim.system,
        against=None if claim.of == "value" else rival,
        workload=claim.workload,
        params=claim.params,
        metric=example.metric if example else claim.metric,
        unit=example.unit if example else None,
        along=claim.along,
    )


def judge(
    name: str,
    manifest: Manifest,
    measurements: Sequence[Measurement],
    comparisons: Sequence[Comparison],
) -> Judgement:
    claim = manifest.experiment.claims[name]
    stated = _unjudged(name, manifest, measurements)
    if claim.of not in ("cost", "value", "difference", "crossover"):
        return replace(stated, why="this harness lacks its kind")
    found = list(_readings(claim, stated.against, measurements, comparisons))
    values = [reading.value for reading in found]
    is_geometric = claim.of in ("cost", "value") and len(values) > 1
    if not values or (is_geometric and min(values) <= 0):
        return replace(stated, why=_why_unmeasured(claim, measurements))
    if not all(math.isfinite(reading.rounded[1] - reading.rounded[0]) for reading in found):
        return replace(stated, why="its values are too large to use")
    measured, verdict, why = _finding(claim, values, found)
    doubt = _why_incomparable(claim, found, manifest)
    if doubt:
        verdict, why = "not-comparable", doubt
    first = found[0].figure
    return replace(
        stated,
        measured=measured,
        fidelity=first.fidelity,
        verdict=verdict,
        why=why,
        metric=first.metric,
        unit=first.unit,
    )
