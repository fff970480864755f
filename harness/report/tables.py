"""A result's costs, values, profiles and differences, as tables."""

from collections import defaultdict
from collections.abc import Iterator

from harness.analysis.profiles import Attribution
from harness.analysis.result import Result
from harness.model.sample import COUNTER_PREFIX, UNSUPPORTED, point_label
from harness.report import formats
from harness.report.names import point_names
from harness.report.table import KIND, Row, Table


def costs(result: Result) -> Iterator[Table]:
    names = point_names(result)
    columns = ("Workload", "Metric", "Baseline", "Variant", "Cost", "95% interval", "n", "Verdict")
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for c in result.comparisons:
        if c.is_event and not c.headline:
            continue
        values = [formats.quantity(one, c.unit, c.metric) for one in (c.baseline_value, c.value)]
        interval = "*" * formats.is_lost_to_correction(c) + formats.cost_interval(c)
        cost = (f"{formats.ratio(c.cost)}×", interval, str(c.n), c.verdict)
        title = f"{c.system} against {c.baseline} ({c.fidelity})"
        groups[title].append((names[c.point], c.metric, *values, *cost))
    for title, rows in groups.items():
        is_starred = any(row[columns.index("95% interval")].startswith("*") for row in rows)
        yield Table(title, columns, rows, note=formats.correction_note(result) * is_starred)


def means(result: Result) -> Iterator[Table]:
    rows = []
    for m in result.means:
        cost = (f"{formats.ratio(m.cost)}×", formats.cost_interval(m))
        rows.append((formats.mean_label(m), m.system, m.baseline, *cost, m.fidelity))
    if rows:
        columns = ("Over", "System", "Against", "Cost", "95% interval", KIND)
        yield Table("Geometric means of the costs", columns, rows)


def values(result: Result, uncompared_only: bool = False) -> Iterator[Table]:
    names = point_names(result)
    compared = set()
    for c in result.comparisons:
        compared |= {(c.system, c.point, c.metric), (c.baseline, c.point, c.metric)}
    rows = []
    for m in result.measurements:
        is_shown_elsewhere = m.metric.startswith(COUNTER_PREFIX) or (m.is_event and not m.headline)
        is_in_brief = (m.system, m.point, m.metric) not in compared and (m.headline or not m.flaw)
        if is_shown_elsewhere or (uncompared_only and not is_in_brief):
            continue
        amount = formats.quantity(m.value, m.unit, m.metric)
        value = (amount, formats.plus_minus(m.interval), str(m.n))
        if m.metric == UNSUPPORTED:
            value = ("", "", "")
        rows.append((names[m.point], m.metric, m.system, *value, m.fidelity))
    if rows:
        columns = ("Workload", "Metric", "System", "Value", "95% interval", "n", KIND)
        yield Table("Absolute values", columns, rows)


def counters(result: Result) -> Iterator[Table]:
    """A row for each point, and a column for each counter that rose anywhere."""
    names = point_names(result)
    by_system: dict[str, dict[str, dict[str, int]]] = {}
    for m in result.measurements:
        if m.metric.startswith(COUNTER_PREFIX):
            points = by_system.setdefault(m.system, {})
            rises = points.setdefault(names[m.point], {})
            rises[m.metric.removeprefix(COUNTER_PREFIX)] = round(m.value)
    for system, points in by_system.items():
        known = dict.fromkeys(name for rises in points.values() for name in rises)
        shown = [name for name in known if any(rises.get(name) for rises in points.values())]
        rows = [
            (point, *(f"{rises.get(name, 0):,}" for name in shown))
            for point, rises in points.items()
        ]
        if shown:
            title = f"Counters of {system}, over one whole execution"
            yield Table(title, ("Workload", *shown), rows, tuple(shown))


def profile_overview(result: Result) -> Iterator[Table]:
    names = point_names(result)
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for p in result.profiles:
        name = names.get(point_label(p.workload, p.params), p.workload)
        mostly = ", ".join(f"{part.name} {part.extra:+.1%}" for part in p.functions[:3])
        title = f"Where {p.system} does more than {p.baseline} ({p.fidelity})"
        groups[title].append((name, f"{p.extra:+.1%}", mostly))
    for title, rows in groups.items():
        yield Table(title, ("Workload", "Extra", "Mostly in"), rows)


def profile(found: Attribution) -> Iterator[Table]:
    for what, parts in (("Kind of work", found.breakdown), ("Function", found.functions)):
        rows = [
            (part.name, f"{part.baseline_share:.2%}", f"{part.share:.2%}", f"{part.extra:+.2%}")
            for part in parts
        ]
        if rows:
            title = f"By {what.lower()} ({found.fidelity})"
            systems = (found.baseline, found.system)
            yield Table(title, (what, *systems, "Extra"), rows, systems)


def differences(result: Result) -> Iterator[Table]:
    groups: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    for d in result.differences:
        row = (d.what, d.baseline_value or "(none)", d.value or "(none)")
        groups[d.system, d.baseline].append(row)
    for (system, baseline), rows in groups.items():
        columns = ("What", f"In {baseline}", f"In {system}")
        yield Table(f"How {system} differs from {baseline}", columns, rows)
