"""Figures as a reader sees them: a count of instructions is never a time or a rate."""

from dataclasses import replace
from typing import Any, TypeVar

from harness.analysis import clock
from harness.analysis.costs import Comparison, Measurement
from harness.analysis.result import Result
from harness.analysis.series import Series

Shown = TypeVar("Shown", Measurement, Comparison, Series)


def figure(one: Shown) -> Shown:
    unit = clock.shown_unit(one.unit, one.flaw)
    if one.fidelity != "instruction-count" or unit == one.unit:
        return one

    def converted(value: float) -> float:
        return clock.shown_value(value, one.unit)

    changes: dict[str, Any] = {"metric": one.name, "unit": unit}
    if clock.is_rate(one.unit):
        changes["better"] = {"higher": "lower", "lower": "higher"}.get(one.better, one.better)
    if isinstance(one, Series):
        changes["by_block"] = {block: converted(value) for block, value in one.by_block.items()}
    else:
        changes["value"] = converted(one.value)
    if isinstance(one, Comparison):  # Its interval is the cost's.
        changes["baseline_value"] = converted(one.baseline_value)
    if isinstance(one, Measurement) and one.interval:
        changes["interval"] = tuple(sorted(map(converted, one.interval)))
    return replace(one, **changes)


def result(stored: Result) -> Result:
    measurements = list(map(figure, stored.measurements))
    comparisons = list(map(figure, stored.comparisons))
    return replace(stored, measurements=measurements, comparisons=comparisons)
