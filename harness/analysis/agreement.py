"""Whether a repeated run says what the original did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.analysis.across import Contrasted, Side, contrast
from harness.analysis.cautions import some
from harness.analysis.costs import Comparison
from harness.analysis.series import Series
from harness.analysis.statistics import average
from harness.support.errors import HarnessError

_AGREEING = {"same": "within the margin", "inconclusive": "within their noise"}
# For a figure with no cost, such as a count. It has no interval to go by.
_TOLERANCE = 0.1


@dataclass(frozen=True)
class Agreement:
    agrees: bool
    summary: str


def _are_apart(now: Series, then: Series) -> bool:
    lower, upper = sorted((list(one.by_block.values()) for one in (now, then)), key=min)
    means = average(lower), average(upper)
    return max(lower) < min(upper) and means[1] - means[0] > _TOLERANCE * max(map(abs, means))


def _differing_figures(old: Side, new: Side, found: Contrasted) -> Iterator[str]:
    costs = {c.label: c for c in found.comparisons}
    present = {one.label: one for one in new.series}
    repeated = {(one.system, one.point) for one in new.series}
    for then in old.series:
        name = then.label
        if name in costs:
            if costs[name].verdict in ("worse", "better"):
                yield f"{name} ({costs[name].cost:.3f}×)"
        elif name in present:
            now = present[name]
            is_noise = now.fidelity == "emulated" or now.flaw or now.metric.startswith("counters.")
            if not is_noise and _are_apart(now, then):
                yield name
        elif (then.system, then.point) in repeated:
            yield f"{name} (missing)"


def _differing_outcomes(old: Side, new: Side) -> Iterator[str]:
    outcomes = {check.label: check.observed for check in old.checks}
    for check in new.checks:
        if outcomes.get(check.label, check.observed) != check.observed:
            yield check.label
    known = {failure.label for failure in old.failures}
    yield from (failure.label for failure in new.failures if failure.label not in known)


def _doubts(old: Side, new: Side, found: Contrasted) -> Iterator[str]:
    """What could hide a difference."""
    repeated = {f"{one.point} on {one.system}" for one in new.series}
    repeated |= {failure.label for failure in new.failures}
    for failure in old.failures:
        if failure.label in repeated:
            yield f"{failure.label} failed in the original"
    for c in found.comparisons:
        if c.withheld and (c.lost or c.label not in found.secondary):
            yield f"for {c.label}, {c.withheld}"


def _kind_of_agreement(cost: Comparison) -> str:
    if cost.withheld:
        return "too coarse to tell"
    return "identical" if cost.value == cost.baseline_value else _AGREEING[cost.verdict]


def agreement(original: Path, repeat: Path) -> Agreement:
    """A repeat may leave out whole points and checks, as with `only`."""
    try:
        old, new = Side(original), Side(repeat)
        found = contrast(old, new)
    except HarnessError as error:
        return Agreement(False, str(error))
    differing = [*_differing_figures(old, new, found), *_differing_outcomes(old, new)]
    if differing:
        return Agreement(False, f"It differs from the original in {some(differing)}.")
    doubts = some(_doubts(old, new, found))
    if doubts:
        return Agreement(False, f"It cannot show agreement with the original: {doubts}.")
    costs = [c for c in found.comparisons if not c.only_explains]
    if costs and not any(c.interval or c.exact for c in costs):
        return Agreement(False, "One noisy repetition cannot show agreement with the original.")
    kinds = Counter(map(_kind_of_agreement, costs))
    parts = [f"{count} {kind}" for kind, count in kinds.items()]
    figures = f" Of its figures: {', '.join(parts)}." if parts else ""
    checks = " Each check has the same outcome." if new.checks else ""
    rest = f" It leaves out {len(found.missing)} of the original's results." * bool(found.missing)
    return Agreement(True, f"It agrees with the original.{figures}{checks}{rest}")
