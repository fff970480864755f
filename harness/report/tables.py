"""A result as tables of text, which the terminal and the page both show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.analysis.profiles import Attribution
from harness.analysis.result import Result
from harness.model.sample import COUNTER_PREFIX, UNSUPPORTED, Params, point_label
from harness.report import formats

Row = tuple[str, ...]


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    numbers: tuple[str, ...] = ()  # Columns of numbers, besides the usual ones.

    def is_numeric(self, column: int) -> bool:
        return self.columns[column] in NUMERIC_COLUMNS or self.columns[column] in self.numbers


MAX_LISTED_CHECKS = 24
NUMERIC_COLUMNS = {"Baseline", "Variant", "Before", "After", "Published", "Measured"}
NUMERIC_COLUMNS |= {"Value", "Cost", "95% interval", "n", "Extra"}
# How a cell with this text stands out.
TONES = {
    **dict.fromkeys(("worse", "FAILED", "differs"), "bad"),
    **dict.fromkeys(("better", "ok", "reproduced"), "good"),
    **dict.fromkeys(("inconclusive", "not-comparable"), "unsure"),
}


def point_names(result: Result) -> dict[str, str]:
    """For each point's label, a shorter one without the parameters that never vary."""
    points: defaultdict[str, list[Params]] = defaultdict(list)
    for measurement in result.measurements:
        points[measurement.workload].append(measurement.params)
    names = {}
    for workload, all_params in points.items():
        varying = [k for k in all_params[0] if len({params.get(k) for params in all_params}) > 1]
        for params in all_params:
            shown = {key: params[key] for key in varying or params if key in params}
            names[point_label(workload, params)] = point_label(workload, shown)
    return names


def check_overview(result: Result) -> Iterator[Table]:
    """A row for each check and a column for each system, where a list would be too long to read."""
    if len(result.checks) <= MAX_LISTED_CHECKS:
        return
    systems = list(dict.fromkeys(check.system for check in result.checks))
    cells = {(c.name, c.system): c.observed if c.ok else "FAILED" for c in result.checks}
    rows = [
        (name, *(cells.get((name, system), "") for system in systems))
        for name in dict.fromkeys(check.name for check in result.checks)
    ]
    fidelities = ", ".join(sorted({check.fidelity for check in result.checks}))
    count = f"{sum(check.ok for check in result.checks)} of {len(result.checks)}"
    title = f"Checks: {count} outcomes are as expected ({fidelities})"
    yield Table(title, ("Check", *systems), rows)


def checks(result: Result, in_full: bool = False) -> Iterator[Table]:
    """Beside an overview, only those that failed or that count their attempts."""
    rows = []
    is_brief = not in_full and len(result.checks) > MAX_LISTED_CHECKS
    for check in result.checks:
        if is_brief and check.ok and check.attempts is None:
            continue
        detail = check.detail.partition("\n")[0]
        if check.attempts is not None:
            share = f"{check.successes or 0} of {check.attempts} got through"
            detail = f"{share}; {detail}" if detail else share
        outcome = (check.expected, check.observed, "ok" if check.ok else "FAILED")
        rows.append((check.name, check.system, *outcome, check.fidelity, detail))
    if rows:
        columns = ("Check", "System", "Expected", "Observed", "Result", "Fidelity", "Detail")
        yield Table("Checks", columns, rows)


def claims(result: Result) -> Iterator[Table]:
    rows = []
    for claim in result.claims:
        measured = "" if claim.measured is None else formats.plain(claim.measured)
        figures = (formats.plain(claim.published), measured, claim.fidelity or "")
        rows.append((claim.id, claim.source, *figures, claim.verdict, claim.why))
    if rows:
        columns = ("Claim", "Source", "Published", "Measured", "Fidelity", "Verdict", "Why")
        yield Table("Claims", columns, rows)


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
    return (Table(title, columns, rows) for title, rows in groups.items())


def means(result: Result) -> Iterator[Table]:
    rows = []
    for m in result.means:
        cost = (f"{formats.ratio(m.cost)}×", formats.cost_interval(m))
        rows.append((formats.mean_label(m), m.system, m.baseline, *cost, m.fidelity))
    if rows:
        columns = ("Over", "System", "Against", "Cost", "95% interval", "Fidelity")
        yield Table("Means", columns, rows)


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
        columns = ("Workload", "Metric", "System", "Value", "95% interval", "n", "Fidelity")
        yield Table("Values", columns, rows)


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
