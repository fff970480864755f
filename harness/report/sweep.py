"""One page, and one table of costs, for all the runs of a sweep."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.analysis.result import Result, analyse
from harness.analysis.shown import result as as_shown
from harness.report import summary, tables
from harness.report.table_files import flat, write_table
from harness.report.tables import Row, Table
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
            run = PublishedRun(path)
            found.append((run, analyse(run)))
        except HarnessError as error:
            left_out.append(str(error))
    members = []
    for run, result in found:
        own = run.manifest.overrides
        swept = [text for text in own if any(text not in r.manifest.overrides for r, _ in found)]
        members.append(Member(run.path.name, " ".join(swept) or f"run {run.path.name}", result))
    return members, left_out


def _joined(members: Sequence[Member], kind: Callable[[Result], Iterator[Table]]) -> list[Table]:
    """Tables with the same title become one, with a column for the run."""
    joined: defaultdict[tuple[str, Row], list[Row]] = defaultdict(list)
    for member in members:
        for table in kind(as_shown(member.result)):
            joined[table.title, table.columns] += ((member.label, *row) for row in table.rows)
    return [Table(title, ("Run", *columns), rows) for (title, columns), rows in joined.items()]


def write_sweep_page(root: Path) -> Path | None:
    """None for a single run."""
    paths = runs_at(root)
    folder = paths[0].parent
    if folder != root.expanduser().resolve():
        return None
    members, left_out = _members(paths)
    costs, values = _joined(members, tables.costs), _joined(members, tables.values)
    for name, shown, kind in (("costs", costs, "comparisons"), ("values", values, "measurements")):
        rows = []
        for member in members:
            own = {"run": member.folder, "swept": member.label}
            rows += [own | flat(record) for record in getattr(member.result, kind)]
        if rows:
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
