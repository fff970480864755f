"""The costs as a paper has them: a row for each benchmark, and a column for each system."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.analysis.costs import Comparison
from harness.analysis.kinds import in_words
from harness.analysis.means import Mean
from harness.analysis.result import Result
from harness.model.events import EVENTS
from harness.model.sample import UNSUPPORTED, point_label
from harness.report import formats
from harness.report.names import point_names
from harness.report.table import Judged, Row, Table

# Past this factor, an interval is too lopsided to be written as ±.
_MOST_SYMMETRIC = 1.2
_MARKS = {"inconclusive": " ?"}
_NOTE = (
    "Each figure is the cost in the workload's main metric, with its 95% interval unless it rests "
    "on one repetition. Above 1 is worse. A bold cost is surely worse or better, one with a ? is "
    "inconclusive, and any other is the same within the margin. Means are geometric."
)


def _with_interval(figure: Comparison | Mean) -> str:
    cost = f"{formats.ratio(figure.cost)}×"
    if not figure.interval:
        return cost
    if math.sqrt(figure.interval[1] / figure.interval[0]) > _MOST_SYMMETRIC:
        return f"{cost} ({formats.cost_interval(figure)})"
    return f"{cost} {formats.plus_minus(figure.interval)}"


def _cell(one: Comparison) -> str:
    if one.lost and one.verdict != "worse":
        return Judged("samples failed", "FAILED")
    return Judged(_with_interval(one) + _MARKS.get(one.verdict, ""), one.verdict)


def _gaps(result: Result) -> dict[tuple[str, str], str]:
    """By point and system, why there is no cost."""
    gaps: dict[tuple[str, str], str] = {}
    for m in result.measurements:
        if m.metric == UNSUPPORTED:
            gaps[m.point, m.system] = UNSUPPORTED
    for failure in result.failures:
        gaps[point_label(failure.workload, failure.params), failure.system] = "FAILED"
    return gaps


def _footer(means: Sequence[Mean], systems: Sequence[str]) -> list[Row]:
    by_label: defaultdict[str, dict[str, Mean]] = defaultdict(dict)
    for mean in means:
        if mean.count > 1:
            by_label[mean.over][mean.system] = mean
    rows = []
    for label, own in by_label.items():
        labels = {formats.mean_label(mean) for mean in own.values()}
        cells = {system: _with_interval(mean) for system, mean in own.items()}
        name = f"Mean of {label if len(labels) > 1 else min(labels)}"
        if len(labels) > 1:  # They are over different benchmarks, so each says how many.
            cells = {s: f"{cell} ({formats.share(own[s])})" for s, cell in cells.items()}
        rows.append((name, "", *(cells.get(system, "") for system in systems)))
    return rows


def costs(result: Result) -> Iterator[Table]:
    """One for each baseline, and for each kind of measurement."""
    names, gaps = point_names(result, is_compact=True), _gaps(result)
    groups: defaultdict[tuple[str, str], list[Comparison]] = defaultdict(list)
    for one in result.comparisons:
        if one.headline:
            groups[one.baseline, one.fidelity].append(one)
    for (baseline, fidelity), members in groups.items():
        systems = list(dict.fromkeys(one.system for one in members))
        cells = gaps | {(one.point, one.system): _cell(one) for one in members}
        rows = []
        for point, one in {one.point: one for one in members}.items():
            value = formats.quantity(one.baseline_value, one.unit)
            if one.is_event:  # Its unit does not say of what.
                value += f" {EVENTS[one.metric].name}"
            rows.append((names[point], value, *(cells.get((point, s), "") for s in systems)))
        means = [m for m in result.overall if (m.baseline, m.fidelity) == (baseline, fidelity)]
        title = f"Costs against {baseline}, in {in_words(fidelity)}"
        columns = ("Benchmark", baseline, *systems)
        yield Table(title, columns, rows, columns[1:], _NOTE, _footer(means, systems))
