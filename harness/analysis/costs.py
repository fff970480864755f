"""Absolute values, costs against the baseline, and means of costs."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from harness.analysis.series import Pair, Series, Subject, estimate, mean_cost
from harness.analysis.statistics import (
    ALPHA,
    Estimate,
    Interval,
    UnpairedEstimate,
    Verdict,
    verdict,
)
from harness.model.fields import Fidelity
from harness.store.manifest import Manifest


@dataclass(frozen=True)
class Figure(Subject):
    n: int
    value: float
    interval: Interval | None


@dataclass(frozen=True)
class Measurement(Figure):
    idle_share: float | None


@dataclass(frozen=True)
class Comparison(Figure):
    """`interval` is the cost's. Both values are over the `n` blocks in which both systems ran."""

    baseline: str
    baseline_value: float
    cost: float
    corrected_interval: Interval | None
    exact: bool
    verdict: Verdict


@dataclass(frozen=True)
class Mean:
    """The geometric mean of headline costs over a workload, or over a category of workloads."""

    system: str
    baseline: str
    over: str
    count: int
    of: int
    cost: float
    interval: Interval | None
    fidelity: Fidelity


def subject_of(series: Series) -> dict[str, Any]:
    return {field.name: getattr(series, field.name) for field in fields(Subject)}


def measure(series: Series, manifest: Manifest) -> Measurement:
    values = series.by_block
    if min(values.values()) > 0:
        found = estimate({block: math.log(value) for block, value in values.items()}, manifest)
        distinct = set(values.values())  # Logarithms would turn a steady 1000 into 999.9999.
        value, interval = distinct.pop() if len(distinct) == 1 else found.value, found.interval()
    else:  # A counter may be zero, and then has no geometric mean.
        value, interval = statistics.fmean(values.values()), None
    idle_share = max(series.idle_shares, default=None)
    return Measurement(
        **subject_of(series), n=len(values), value=value, interval=interval, idle_share=idle_share
    )


def judge(
    variant: Series,
    baseline: Series,
    blocks: Sequence[int] | None,
    cost: Estimate | UnpairedEstimate,
    *,
    corrected_alpha: float,
    exact: bool,
    margin: float,
) -> Comparison:
    """The values are over `blocks`, or with None, over all that each side has."""
    used = [[one.by_block[b] for b in blocks or one.by_block] for one in (variant, baseline)]
    value, baseline_value = map(statistics.geometric_mean, used)
    interval, corrected = cost.interval(), cost.interval(corrected_alpha)
    judged = [(cost.value, cost.value)] * 2 if exact else (interval, corrected)
    return Comparison(
        **subject_of(variant),
        n=min(map(len, used)),
        value=value,
        interval=interval,
        baseline=baseline.system,
        baseline_value=baseline_value,
        cost=cost.value,
        corrected_interval=corrected,
        exact=exact,
        verdict=verdict(judged[0], judged[1], margin),
    )


def compare(pairs: list[Pair], manifest: Manifest) -> list[Comparison]:
    # Bonferroni's correction: the chance of any false `worse` or `better` in the run is ALPHA.
    corrected_alpha = ALPHA / max(len(pairs), 1)
    once = manifest.experiment.repeats.max == 1
    comparisons = []
    for pair in pairs:
        variant, baseline, log_costs = pair
        cost = mean_cost([pair], manifest)
        assert cost
        comparisons.append(
            judge(
                variant,
                baseline,
                None if manifest.imported else list(log_costs),
                cost,
                corrected_alpha=corrected_alpha,
                exact=once and manifest.systems[variant.system].deterministic,
                margin=manifest.experiment.margin,
            )
        )
    return comparisons


def means(pairs: list[Pair], manifest: Manifest) -> list[Mean]:
    workloads = manifest.experiment.workloads
    groups = {name: [name] for name in workloads}
    for category, label in (("micro", "all microbenchmarks"), ("application", "all applications")):
        members = [name for name, workload in workloads.items() if workload.category == category]
        if len(members) > 1:
            groups[label] = members
    result = []
    for label, members in groups.items():
        by_system: defaultdict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            if pair.variant.headline and pair.variant.workload in members:
                by_system[pair.variant.system].append(pair)
        whole = sum(workloads[name].point_count(whole_suite=True) for name in members)
        for system, chosen in by_system.items():
            if len(chosen) < 2 or not (cost := mean_cost(chosen, manifest)):
                continue
            names = (system, chosen[0].baseline.system, label)
            fidelity = chosen[0].variant.fidelity
            result.append(Mean(*names, len(chosen), whole, cost.value, cost.interval(), fidelity))
    return result
