"""Tables of the events that were counted beside a run's figures."""

from collections import defaultdict
from collections.abc import Iterator

from harness.analysis.costs import Comparison
from harness.analysis.result import Result
from harness.model.events import EACH_OPERATION, EVENTS, IN_ALL, INSTRUCTIONS, INSTRUCTIONS_BY_MODE
from harness.report import formats
from harness.report.names import point_names
from harness.report.table import Row, Table

_OVER = {EACH_OPERATION: "for each operation", IN_ALL: "in all"}
# The costs already say how the instructions changed.
_OF_WORK = (INSTRUCTIONS, *INSTRUCTIONS_BY_MODE)
_CHIEF = ("instructions", "kernel_entries", "address_space_switches", "tlb_flushes")
_CHIEF_MISSES = ("tlb_misses", "page_walks", "cache_misses")


def _source(fidelity: str) -> str:
    return f"{fidelity}, with modelled misses" if fidelity == "instruction-count" else fidelity


def _change(one: Comparison) -> str:
    difference = one.value - one.baseline_value
    sign = "+" if difference > 0 else "−"
    return f"{sign}{formats.count(abs(difference))} {EVENTS[one.metric].name}"


def changes(result: Result) -> Iterator[Table]:
    """For each point, the events whose verdict is `worse` or `better`."""
    names = point_names(result)
    groups: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for c in result.comparisons:
        if c.is_event and c.metric not in _OF_WORK:
            title = f"Events on {c.system} minus those on {c.baseline}, {_OVER[c.unit]}"
            moved = groups[f"{title} ({_source(c.fidelity)})"].setdefault(names[c.point], [])
            if c.verdict in ("worse", "better"):
                moved.append(_change(c))
    for title, points in groups.items():
        rows: list[Row] = [(point, ", ".join(moved)) for point, moved in points.items() if moved]
        if len(rows) < len(points):
            rows.append(("The rest" if rows else "All", "None that is large enough to matter"))
        yield Table(title, ("Workload", "Sure changes"), rows)


def counts(result: Result, chief_only: bool = False) -> Iterator[Table]:
    """A row for each point on each system, and a column for each event that happened anywhere."""
    names = point_names(result)
    groups: defaultdict[str, dict[tuple[str, str], dict[str, float]]] = defaultdict(dict)
    for m in result.measurements:
        if m.is_event and (not chief_only or m.metric in (*_CHIEF, *_CHIEF_MISSES)):
            title = f"Events, {_OVER[m.unit]} ({_source(m.fidelity)})"
            groups[title].setdefault((names[m.point], m.system), {})[m.metric] = m.value
    for title, found in groups.items():
        shown = [name for name in EVENTS if any(one.get(name) for one in found.values())]
        rows = [
            (*row, *(formats.count(one[name]) if name in one else "" for name in shown))
            for row, one in found.items()
        ]
        headings = tuple(EVENTS[name].heading for name in shown)
        yield Table(title, ("Workload", "System", *headings), rows, headings)


def in_brief(result: Result) -> Iterator[Table]:
    """A core counts so few events that all of them fit."""
    kinds = {c.fidelity for c in result.comparisons if c.is_event}
    return changes(result) if kinds - {"cycle-accurate"} else counts(result, chief_only=True)
