"""A run's samples, sorted into one series for each metric, and paired with the baseline's."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.analysis import placement
from harness.analysis.rounding import apparent_step, rounding_factor, undithered_step
from harness.analysis.statistics import Estimate, UnpairedEstimate, average, repetitions_needed
from harness.model.fields import Direction, Fidelity
from harness.model.sample import Params, Sample, point_label
from harness.store.manifest import Manifest

STEPS_THAT_OUTWEIGH_A_GUESS = 10
# No real time ends in four zeros in every sample, unless its clock is coarser than its digits.
STEPS_IN_A_SURE_TICK = 9999


@dataclass(frozen=True)
class Subject:
    """What a figure is a figure of."""

    system: str
    workload: str
    params: Params
    metric: str
    unit: str
    better: Direction
    headline: bool
    target: str
    fidelity: Fidelity

    @property
    def point(self) -> str:
        return point_label(self.workload, self.params)

    @property
    def label(self) -> str:
        return f"{self.metric} of {self.point} on {self.system}"

    @property
    def can_have_cost(self) -> bool:
        return self.better != "neither" and self.fidelity not in ("emulated", "modelled")


@dataclass(frozen=True)
class Series(Subject):
    by_block: dict[int, float]
    idle_shares: list[float]
    resolutions: set[float]  # Those that its parser gave.
    is_secondary: bool  # Its workload's `metric` names another.
    lost: int  # Samples of its point that failed, or that lacked this metric.
    code: str | None = None  # Its kernel, where the figure depends on how that one's code lies.

    @functools.cached_property
    def printed_step(self) -> float:
        """The finest, since `%g` drops the zeros at a number's end."""
        if self.resolutions:
            return min(self.resolutions)
        return apparent_step(self.by_block.values(), self.unit)

    @property
    def quantity(self) -> tuple[object, ...]:
        """What must agree for two systems' series to be compared."""
        return self.workload, tuple(self.params.items()), self.metric, self.unit, self.better


class Pair(NamedTuple):
    variant: Series
    baseline: Series
    log_costs: dict[int, float]  # By block, where both succeeded. Above 0 is worse.


def steps_between(one: Series, other: Series) -> tuple[float, float]:
    """Each side's step that noise has not dithered.

    A step that was only guessed yields to a finer one beside it, and is not held against values
    that lie many such steps apart.
    """
    guess = min(one.printed_step, other.printed_step)
    readings = {*one.by_block.values(), *other.by_block.values()}
    if len(readings) == 1 and (one.fidelity, one.unit) == ("hardware", "s"):
        tick = apparent_step(readings, one.unit)
        if tick > STEPS_IN_A_SURE_TICK * guess > 0:
            return tick, tick
    distance = abs(average(one.by_block.values()) - average(other.by_block.values()))
    if distance >= STEPS_THAT_OUTWEIGH_A_GUESS * guess:
        guess = 0

    def step_of(series: Series) -> float:
        printed = series.printed_step if series.resolutions else guess
        return undithered_step(series.by_block.values(), printed)

    return step_of(one), step_of(other)


def rounding_between(one: Series, other: Series) -> float:
    """The factor by which the rounding of both sides can have moved their ratio."""
    sides = zip((one, other), steps_between(one, other), strict=True)
    return math.prod(rounding_factor(min(side.by_block.values()), step) for side, step in sides)


def estimate(logs: Mapping[int, float], manifest: Manifest) -> Estimate:
    first_stage = sum(block <= manifest.experiment.repeats.min for block in logs)
    return Estimate([logs[block] for block in sorted(logs)], first_stage)


def mean_cost(chosen: Sequence[Pair], manifest: Manifest) -> Estimate | UnpairedEstimate | None:
    """The geometric mean of the pairs' costs, if any block has them all."""
    if manifest.imported:
        groups = []
        for variant, baseline, _ in chosen:
            weight = (1 if variant.better == "lower" else -1) / len(chosen)
            for sign, series in ((1, variant), (-1, baseline)):
                groups.append((sign * weight, list(map(math.log, series.by_block.values()))))
        return UnpairedEstimate(groups)
    blocks = set.intersection(*(set(pair.log_costs) for pair in chosen))
    logs = {b: math.fsum(pair.log_costs[b] for pair in chosen) / len(chosen) for b in blocks}
    return estimate(logs, manifest) if logs else None


@dataclass
class _Gathered:
    """One metric of one point on one system, while its samples arrive."""

    first: Sample
    name: str
    by_block: dict[int, float] = field(default_factory=dict)
    idle_shares: list[float] = field(default_factory=list)
    resolutions: set[float] = field(default_factory=set)

    def series(self, manifest: Manifest, lost: int) -> Series:
        first, name = self.first, self.name
        _, unit, better, _ = first.metrics[name]
        chosen = manifest.experiment.workloads[first.workload].metric
        directed = [key for key, metric in first.metrics.items() if metric.better != "neither"]
        is_headline = name == (chosen or next(iter(directed or first.metrics)))
        subject = (first.system, first.workload, first.params, name, unit, better, is_headline)
        target = manifest.systems[first.system].target
        fidelity = manifest.fidelity_of(first.system, first.workload)
        readings = (self.by_block, self.idle_shares, self.resolutions)
        code = placement.code_of(manifest.systems[first.system]) if unit != "B" else None
        is_secondary = chosen not in (None, name)
        return Series(*subject, target, fidelity, *readings, is_secondary, lost, code)


def collect(samples: Iterable[Sample], manifest: Manifest) -> list[Series]:
    """In the experiment's order, whatever order the samples arrived in. Failures count too."""
    found: dict[tuple[object, ...], _Gathered] = {}
    tried: Counter[object] = Counter()
    failed: Counter[object] = Counter()
    for sample in samples:
        attempt = (sample.point, sample.system)
        tried[attempt] += 1
        if sample.failure is not None:
            failed[attempt] += 1
            continue
        for name, (value, unit, better, resolution) in sample.metrics.items():
            key = (*attempt, name, unit, better)
            one = found.get(key) or found.setdefault(key, _Gathered(sample, name))
            one.by_block[sample.block] = value
            if resolution > 0:
                one.resolutions.add(resolution)
            if sample.idle_share is not None:
                one.idle_shares.append(sample.idle_share)

    order: list[object] = list(manifest.experiment.systems)
    for name, workload in manifest.experiment.workloads.items():
        order += ((name, tuple(params.values())) for params in workload.points())
    rank = {key: number for number, key in enumerate(order)}
    result = []
    for place in sorted(found, key=lambda key: (rank.get(key[0], len(rank)), rank.get(key[1], 0))):
        lost = tried[place[:2]] - len(found[place].by_block)
        if manifest.imported:  # A table may simply have more rows of one metric than of another.
            lost = failed[place[:2]]
        result.append(found[place].series(manifest, lost))
    return result


def pairs(all_series: list[Series], manifest: Manifest) -> list[Pair]:
    by_system = {(series.system, series.quantity): series for series in all_series}
    result = []
    for variant in all_series:
        name = manifest.experiment.baseline_of(variant.system)
        baseline = by_system.get((name or "", variant.quantity))
        if not baseline or not variant.can_have_cost:
            continue
        if min(*variant.by_block.values(), *baseline.by_block.values()) <= 0:
            continue
        sign = 1 if variant.better == "lower" else -1
        log_costs = {
            block: sign * (math.log(value) - math.log(baseline.by_block[block]))
            for block, value in variant.by_block.items()
            if block in baseline.by_block
        }
        if log_costs or manifest.imported:
            result.append(Pair(variant, baseline, log_costs))
    return result


def repetitions(samples: Iterable[Sample], manifest: Manifest) -> int:
    """How many the whole run needs. It depends on the first stage alone, so `resume` agrees."""
    repeats = manifest.experiment.repeats
    first_stage = collect((sample for sample in samples if sample.block <= repeats.min), manifest)
    found = pairs(first_stage, manifest)
    noises = [list(pair.log_costs.values()) for pair in found if pair.variant.headline]
    paired = {id(side) for pair in found for side in (pair.variant, pair.baseline)}
    for one in first_stage:
        # The rest have a cost only against another run, which has the variance of both.
        if id(one) in paired or not one.can_have_cost or min(one.by_block.values()) <= 0:
            continue
        if not one.is_secondary:  # The gate does not need those.
            noises.append([math.sqrt(2) * math.log(value) for value in one.by_block.values()])
    needed = (repetitions_needed(logs, repeats.within) for logs in noises)
    return min(max([repeats.min, *needed]), repeats.max)
