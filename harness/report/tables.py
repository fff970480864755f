"""A result as tables of text, which the terminal and the page both show."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis.profiles import Attribution
from harness.analysis.result import Result
from harness.model.sample import COUNTER_PREFIX, UNSUPPORTED
from harness.model.workload import Params, describe
from harness.report import formats


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    numbers: tuple[str, ...] = ()  # Columns of numbers, besides the usual ones.

    def is_numeric(self, column: int) -> bool:
        return self.columns[column] in NUMERIC_COLUMNS or self.columns[column] in self.numbers


MAX_LISTED_CHECKS = 24
NUMERIC_COLUMNS = {
    "Baseline",
    "Variant",
    "Value",
    "Cost",
    "95% interval",
    "n",
    "Published",
    "Measured",
    "Before",
    "After",
    "Extra",
}
# How a cell with this text stands out.
TONES = {
    **dict.fromkeys(("worse", "FAILED", "differs"), "bad"),
    **dict.fromkeys(("better", "ok", "reproduced"), "good"),
    **dict.fromkeys(("inconclusive", "not-comparable"), "unsure"),
}


def point_names(result: Result) -> dict[tuple[str, str], str]:
    """Labels for points, which leave out a parameter that has the same value throughout."""
    points: dict[str, list[Params]] = {}
    for measurement in result.measurements:
        points.setdefault(measurement.workload, []).append(measurement.params)
    names = {}
    for workload, all_params in points.items():
        varying = [k for k in all_params[0] if len({params.get(k) for params in all_params}) > 1]
        for params in all_params:
            shown = {key: params[key] for key in varying or params if key in params}
            names[workload, describe(params)] = f"{workload} {describe(shown)}".rstrip()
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
    yield Table(
        f"Checks: {count} outcomes are as expected ({fidelities})", ("Check", *systems), rows
    )


def checks(result: Result, in_full: bool = False) -> Iterator[Table]:
    """Beside an overview, only those that failed or that count their attempts."""
    rows: list[tuple[str, ...]] = []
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
    rows: list[tuple[str, ...]] = []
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
    for system, baseline, fidelity in dict.fromkeys(
        (c.system, c.baseline, c.fidelity) for c in result.comparisons
    ):
        rows: list[tuple[str, ...]] = []
        for c in (c for c in result.comparisons if (c.system, c.fidelity) == (system, fidelity)):
            values = (formats.quantity(value, c.unit) for value in (c.baseline_value, c.value))
            interval = "*" * formats.is_lost_to_correction(c) + formats.cost_interval(c)
            cost = (f"{formats.ratio(c.cost)}×", interval, str(c.n), c.verdict)
            rows.append((names[c.workload, describe(c.params)], c.metric, *values, *cost))
        yield Table(f"{system} against {baseline} ({fidelity})", columns, rows)


def means(result: Result) -> Iterator[Table]:
    rows: list[tuple[str, ...]] = [
        (
            formats.mean_label(m),
            m.system,
            m.baseline,
            f"{formats.ratio(m.cost)}×",
            formats.cost_interval(m),
            m.fidelity,
        )
        for m in result.means
    ]
    if rows:
        yield Table(
            "Means", ("Over", "System", "Against", "Cost", "95% interval", "Fidelity"), rows
        )


def values(result: Result, uncompared_only: bool) -> Iterator[Table]:
    names = point_names(result)
    compared = {
        (system, c.workload, describe(c.params), c.metric)
        for c in (result.comparisons if uncompared_only else [])
        for system in (c.system, c.baseline)
    }
    rows: list[tuple[str, ...]] = []
    for m in result.measurements:
        if m.metric.startswith(COUNTER_PREFIX):
            continue
        if (m.system, m.workload, describe(m.params), m.metric) not in compared:
            value = (formats.quantity(m.value, m.unit), formats.plus_minus(m.interval), str(m.n))
            if m.metric == UNSUPPORTED:
                value = ("", "", "")
            rows.append(
                (names[m.workload, describe(m.params)], m.metric, m.system, *value, m.fidelity)
            )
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
            rises = points.setdefault(names[m.workload, describe(m.params)], {})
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
    for system, baseline, fidelity in dict.fromkeys(
        (p.system, p.baseline, p.fidelity) for p in result.profiles
    ):
        rows: list[tuple[str, ...]] = [
            (
                names.get((p.workload, describe(p.params)), p.workload),
                f"{p.extra:+.1%}",
                ", ".join(f"{part.name} {part.extra:+.1%}" for part in p.functions[:3]),
            )
            for p in result.profiles
            if (p.system, p.fidelity) == (system, fidelity)
        ]
        title = f"Where {system} does more than {baseline} ({fidelity})"
        yield Table(title, ("Workload", "Extra", "Mostly in"), rows)


def profile(found: Attribution) -> Iterator[Table]:
    for what, parts in (("Kind of work", found.breakdown), ("Function", found.functions)):
        rows: list[tuple[str, ...]] = [
            (part.name, f"{part.baseline_share:.2%}", f"{part.share:.2%}", f"{part.extra:+.2%}")
            for part in parts
        ]
        if rows:
            title = f"By {what.lower()} ({found.fidelity})"
            systems = (found.baseline, found.system)
            yield Table(title, (what, *systems, "Extra"), rows, systems)


def differences(result: Result) -> Iterator[Table]:
    for system, baseline in dict.fromkeys((d.system, d.baseline) for d in result.differences):
        rows: list[tuple[str, ...]] = [
            (d.what, d.baseline_value or "(none)", d.value or "(none)")
            for d in result.differences
            if d.system == system
        ]
        yield Table(
            f"How {system} differs from {baseline}",
            ("What", f"In {baseline}", f"In {system}"),
            rows,
        )
