"""A run's samples, sorted into one series for each metric, and paired with the baseline's."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.analysis.statistics import Estimate, UnpairedEstimate, repetitions_needed
from harness.model.fields import Direction, Fidelity
from harness.model.sample import Sample
from harness.model.workload import Params
from harness.store.manifest import Manifest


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


@dataclass(frozen=True)
class Series(Subject):
    by_block: dict[int, float] = field(default_factory=dict)
    idle_shares: list[float] = field(default_factory=list)

    @property
    def quantity(self) -> tuple[object, ...]:
        """What must agree for two systems' series to be compared."""
        return self.workload, tuple(self.params.items()), self.metric, self.unit, self.better


class Pair(NamedTuple):
    variant: Series
    baseline: Series
    log_costs: dict[int, float]  # By block, where both succeeded. Above 0 is worse.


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


def _usual_headline(sample: Sample) -> str:
    directed = (name for name, metric in sample.metrics.items() if metric.better != "neither")
    return next(directed, next(iter(sample.metrics), ""))


def collect(samples: Iterable[Sample], manifest: Manifest) -> list[Series]:
    """In the experiment's order, whatever order the samples arrived in."""
    experiment = manifest.experiment
    found: dict[tuple[object, ...], Series] = {}
    for sample in samples:
        headline = experiment.workloads[sample.workload].metric or _usual_headline(sample)
        point = sample.point
        for name, (value, unit, better, _) in sample.metrics.items():
            if not (series := found.get(key := (point, sample.system, name, unit, better))):
                target = manifest.systems[sample.system].target
                fidelity = manifest.fidelity_of(sample.system, sample.workload)
                identity = (sample.system, sample.workload, sample.params, name, unit, better)
                series = found[key] = Series(*identity, name == headline, target, fidelity)
            series.by_block[sample.block] = value
            if sample.idle_share is not None:
                series.idle_shares.append(sample.idle_share)
    points = [
        (name, tuple(p.values())) for name, w in experiment.workloads.items() for p in w.points()
    ]
    rank: dict[object, int] = {
        key: number for number, key in enumerate([*points, *experiment.systems])
    }
    ordered = sorted(found, key=lambda key: (rank.get(key[0], len(rank)), rank.get(key[1], 0)))
    return [found[key] for key in ordered]


def pairs(all_series: list[Series], manifest: Manifest) -> list[Pair]:
    by_system = {(series.system, series.quantity): series for series in all_series}
    result = []
    for variant in all_series:
        name = manifest.experiment.baseline_of(variant.system)
        baseline = by_system.get((name or "", variant.quantity))
        if not baseline or variant.better == "neither" or variant.fidelity == "emulated":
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
    needed = (
        repetitions_needed(list(pair.log_costs.values()), repeats.within)
        for pair in pairs(first_stage, manifest)
        if pair.variant.headline
    )
    return min(max([repeats.min, *needed]), repeats.max)
