"""One run against another: each figure's cost between them, and what went wrong or missing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.analysis import series
from harness.analysis.cautions import some
from harness.analysis.costs import Comparison, judge
from harness.analysis.differences import Difference, between_runs, counterparts
from harness.analysis.result import Failure, noting_failures
from harness.analysis.series import Series
from harness.analysis.statistics import ALPHA, Estimate, UnpairedEstimate
from harness.model.experiment import HARDWARE_EFFORT
from harness.model.sample import Observation
from harness.model.workload import point_label
from harness.store.manifest import Manifest
from harness.store.published import PublishedRun
from harness.support.errors import HarnessError


class Incomparable(HarnessError):
    """The runs were not made in the same way."""


class Side:
    """All of a run, read at once, so that any damage shows here."""

    def __init__(self, path: Path | str) -> None:
        self.run = PublishedRun(path)
        self.manifest = self.run.manifest
        failures: dict[object, Failure] = {}
        self.series = series.collect(noting_failures(self.run.samples(), failures), self.manifest)
        self.failures = list(failures.values())
        self.checks = self.run.observations()


class _Match(NamedTuple):
    new: Series
    old: Series


@dataclass(frozen=True)
class Contrasted:
    """One run against the baseline run. In a comparison, `baseline` is the system's name there."""

    run: str
    status: str
    commit: str | None
    comparisons: list[Comparison]
    missing: list[str]
    unbounded: list[str]  # A rate that fell to zero, or an amount that rose from it.
    failures: list[Failure]
    checks: list[Observation]
    differences: list[Difference]
    warnings: list[str]


def figure_name(figure: Series | Comparison) -> str:
    return f"{figure.metric} of {point_label(figure.workload, figure.params)} on {figure.system}"


def _key(one: Series, system: str) -> object:
    return system, one.workload, frozenset(one.params.items()), one.metric


def _obstacles(old: Side, new: Side, matches: Sequence[_Match]) -> Iterator[str]:
    systems = counterparts(old.manifest, new.manifest)
    if old.run.path == new.run.path:
        yield "it is the same run"
    for theirs, ours in systems.items():
        then, now = old.manifest.systems[theirs], new.manifest.systems[ours]
        for what in ("fidelity", "machine", "target"):
            if (was := getattr(then, what)) != (value := getattr(now, what)):
                yield f"the {what} of {ours} was {was}, and is {value}"
                break
    efforts = [side.manifest.experiment.effort for side in (old, new)]
    usual = HARDWARE_EFFORT if any(m.new.fidelity == "hardware" for m in matches) else 1
    if matches and (efforts[0] or usual) != (efforts[1] or usual):
        yield f"the effort was {efforts[0] or usual}, and is {efforts[1] or usual}"
    for now_, then_ in matches:
        if (now_.unit, now_.better) != (then_.unit, then_.better):
            kinds = [f"in {one.unit} with {one.better} better" for one in (then_, now_)]
            yield f"{figure_name(now_)} was {kinds[0]}, and is {kinds[1]}"
    names = [
        {*side.manifest.experiment.workloads, *side.manifest.experiment.checks}
        for side in (old, new)
    ]
    if not names[0] & names[1]:
        yield f"they share no workload or check: one has {some(sorted(names[0]))}"
    elif old.manifest.systems and new.manifest.systems and not systems:
        yield f"they share no system: one has {some(old.manifest.systems)}"


def _compared(match: _Match, old: Manifest, new: Manifest, alpha: float) -> Comparison:
    """One seed gives the same layouts on a deterministic target, so its blocks are pairs."""
    now, then = match
    sign = 1 if now.better == "lower" else -1
    logs = [{b: math.log(value) for b, value in one.by_block.items()} for one in match]
    is_repeatable = new.systems[now.system].deterministic
    blocks = sorted(logs[0].keys() & logs[1].keys())
    is_paired = is_repeatable and old.experiment.seed == new.experiment.seed and bool(blocks)
    cost: Estimate | UnpairedEstimate
    if is_paired:
        cost = Estimate([sign * (logs[0][block] - logs[1][block]) for block in blocks], 0)
    else:
        cost = UnpairedEstimate([(sign, [*logs[0].values()]), (-sign, [*logs[1].values()])])
    return judge(
        now,
        then,
        blocks if is_paired else None,
        cost,
        corrected_alpha=alpha,
        exact=len(blocks) == 1 and (is_paired or now.fidelity == "static"),
        margin=new.experiment.margin,
    )


def _has_cost(match: _Match) -> bool:
    is_timed = match.new.fidelity not in ("emulated", "modelled")
    lowest = min(*match.new.by_block.values(), *match.old.by_block.values())
    return is_timed and match.new.better != "neither" and lowest > 0


def _is_unbounded(match: _Match) -> bool:
    now, then = (one.by_block.values() for one in match)
    if match.new.fidelity in ("emulated", "modelled"):
        return False
    if match.new.better == "higher":
        return min(now) <= 0 < min(then)
    return match.new.better == "lower" and not any(then) and min(now) > 0


def _warnings(old: Side, new: Side, matches: Sequence[_Match]) -> Iterator[str]:
    if old.manifest.status == "partial":
        yield "The baseline run was interrupted, so it may lack figures."
    if any(match.new.fidelity in ("hardware", "unknown") for match in matches):
        yield (
            "The runs were timed apart, so a drift of the machine between them reads as a cost. "
            "Instruction counts have no such drift."
        )
    theirs, ours = (side.manifest.experiment.workloads for side in (old, new))
    if changed := [n for n in ours if n in theirs and ours[n].command != theirs[n].command]:
        yield f"The command of {some(changed)} has changed, so it may not do the same work."
    lost = [
        m.new for m in matches if m.new.better != "neither" and min(m.new.by_block.values()) <= 0
    ]
    if lost:
        yield f"No cost is given for {some(map(figure_name, lost))}: a value is not above zero."


def contrast(old: Side, new: Side, alpha: float = ALPHA) -> Contrasted:
    """`alpha` is the chance of any false `worse` or `better` among this run's figures."""
    systems = counterparts(old.manifest, new.manifest)
    present = {_key(one, one.system): one for one in new.series}
    matches, missing = [], []
    for one in old.series:
        if found := present.get(_key(one, systems.get(one.system, one.system))):
            matches.append(_Match(found, one))
        elif one.better != "neither":
            missing.append(figure_name(one))
    if obstacles := list(dict.fromkeys(_obstacles(old, new, matches))):
        raise Incomparable(
            f"{new.run.path} cannot be compared with {old.run.path}: {some(obstacles)}. "
            "Run both in the same way."
        )
    seen = {(check.name, check.system) for check in new.checks}
    missing += [
        f"the check {check.name} on {check.system}"
        for check in old.checks
        if (check.name, systems.get(check.system, check.system)) not in seen
    ]
    costly = list(filter(_has_cost, matches))
    return Contrasted(
        run=str(new.run.path),
        status=new.manifest.status,
        commit=new.manifest.revision.commit if new.manifest.revision else None,
        comparisons=[_compared(m, old.manifest, new.manifest, alpha / len(costly)) for m in costly],
        missing=missing,
        unbounded=[figure_name(match.new) for match in matches if _is_unbounded(match)],
        failures=new.failures,
        checks=new.checks,
        differences=between_runs(old.run, new.run),
        warnings=list(_warnings(old, new, matches)),
    )
