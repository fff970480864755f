"""One page, and one table of costs, for all the runs of a sweep."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.analysis.result import Result, analyse
from harness.report import summary, tables
from harness.report.table_files import flat, write_table
from harness.report.tables import Table
from harness.report.templating import template
from harness.store.published import PublishedRun
from harness.store.reader import runs_at
from harness.support.errors import HarnessError
from harness.support.files import write_atomically


class Member(NamedTuple):
    folder: str
    label: str  # The overrides that tell it from the others.
    result: Result


def _members(paths: Sequence[Path]) -> tuple[list[Member], list[str]]:
    found, left_out = [], []
    for path in paths:
        try:
            found.append((run := PublishedRun(path), analyse(run)))
        except HarnessError as error:
            left_out.append(str(error))
    members = []
    for run, result in found:
        own = run.manifest.overrides
        swept = [text for text in own if any(text not in r.manifest.overrides for r, _ in found)]
        members.append(Member(run.path.name, " ".join(swept) or f"run {run.path.name}", result))
    return members, left_out


def _joined(members: Sequence[Member], kind: str) -> list[Table]:
    """Tables with the same title become one, with a column for the run."""
    joined: dict[tuple[str, ...], Table] = {}
    for member in members:
        result = member.result
        for table in tables.costs(result) if kind == "costs" else tables.values(result, False):
            empty = table._replace(columns=("Run", *table.columns), rows=[])
            whole = joined.setdefault((table.title, *table.columns), empty)
            whole.rows.extend((member.label, *row) for row in table.rows)
    return list(joined.values())


def write_sweep_page(root: Path) -> Path | None:
    """None for a single run."""
    paths = runs_at(root)
    if (folder := paths[0].parent) != root.expanduser().resolve():
        return None
    members, left_out = _members(paths)
    costs, values = _joined(members, "costs"), _joined(members, "values")
    for name, shown, records in (
        ("costs", costs, [(m, c) for m in members for c in m.result.comparisons]),
        ("values", values, [(m, v) for m in members for v in m.result.measurements]),
    ):
        if rows := [{"run": m.folder, "swept": m.label, **flat(record)} for m, record in records]:
            write_table(folder / "tables" / name, shown, rows)
    warnings = [member.result.warnings for member in members]
    common = [text for text in next(iter(warnings), []) if all(text in own for own in warnings)]
    page = template("sweep.html").render(
        members=members,
        left_out=left_out,
        common=common,
        costs=costs,
        values=values,
        verdict=summary.lines,
    )
    write_atomically(folder / "report.html", page)
    return folder / "report.html"
