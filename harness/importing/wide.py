"""A table with a column for each metric, system or repetition, made into a row for each value."""

import re
from collections.abc import Iterator, Sequence

from harness.importing import columns, decimals
from harness.importing.sheet import Row, Sheet
from harness.importing.wide_columns import is_baseline, is_repetition, listed, unit_in_heading
from harness.parsers.units import find_unit
from harness.support.errors import HarnessError

_SYSTEM_WORDS = {"kernel", "config", "configuration", "variant", "build", "os", "machine", "host"}
_WORKLOAD_WORDS = {"workload", "metric", "test", "name", "row"}
_METRIC_WORDS = re.compile(
    r"(\w+_)?(time|latency|throughput|bandwidth|memory|rss|rate|score|elapsed|p\d\d+)(_\w+)?"
)


def lengthened(sheet: Sheet, measured: Sequence[str], has_system: bool, unit: str | None) -> Sheet:
    """`has_system` is whether the command line names the file's system."""
    heads = _what_they_head(sheet, measured, has_system or "system" in sheet.titles)
    if heads in sheet.titles and len(measured) > 1:
        raise HarnessError(
            f"{sheet.place}: there is a column `{heads}`, and {listed(sheet, measured)} would be "
            f"{heads}s too. Name the one column of values with --value, and --ignore the others."
        )
    rows = [long for row in sheet.rows for long in _rows(sheet, row, measured, heads, unit)]
    if heads == "system":  # The first column is the baseline, even if its first cell is empty.
        order = [columns.without_remark(sheet.titles[name]) for name in measured]
        rows.sort(key=lambda row: order.index(row.cells["system"]))
    if not rows:
        raise HarnessError(f"{sheet.place}: {listed(sheet, measured)} hold no samples")
    return sheet._replace(rows=rows, remarks=sheet.remarks | {"value": ""})


def _what_they_head(sheet: Sheet, measured: Sequence[str], has_system: bool) -> str | None:
    """The column of a long table that their names would stand in."""
    if not has_system:
        _require_systems(sheet, measured)
        return "system"
    if all(map(is_repetition, measured)):
        return None
    if any(decimals.is_number(sheet.titles[name]) for name in measured):
        raise HarnessError(
            f"{sheet.place}: {listed(sheet, measured)} could be repetitions or the values of a "
            "parameter. Name them run1, run2 and so on, or give the parameter a column."
        )
    return "metric"


def _require_systems(sheet: Sheet, measured: Sequence[str]) -> None:
    others = {name for name in sheet.rows[0].cells if name not in measured}
    kinds = {_kind_of_unit(unit_in_heading(sheet, name)) for name in measured} - {""}
    are_unlike = len(kinds) > 1 or len(measured) < 2 or any(map(is_repetition, measured))
    # With no baseline among them, any sign that they are something else decides.
    texts = [row.cells[name] for row in sheet.rows for name in others - set(columns.MEANINGFUL)]
    has_words = not all(map(decimals.is_number, filter(None, texts)))
    look_like_metrics = (
        bool(others & _SYSTEM_WORDS)
        or (has_words and not others & _WORKLOAD_WORDS)
        or any(map(_METRIC_WORDS.fullmatch, measured))
    )
    if are_unlike or (look_like_metrics and not any(map(is_baseline, measured))):
        raise HarnessError(
            f"{sheet.place}: no column is `system`, and {listed(sheet, measured)} may not be "
            "systems. Rename the column that has the systems to `system`, or give the file's own "
            "as SYSTEM=FILE. If they are systems, rename the first of them to `baseline`."
        )


def _kind_of_unit(text: str) -> str:
    unit = find_unit(text)
    return unit.base if unit else text


def _rows(
    sheet: Sheet, row: Row, measured: Sequence[str], heads: str | None, unit: str | None
) -> Iterator[Row]:
    shared = {name: text for name, text in row.cells.items() if name not in measured}
    for text in shared.values():
        if columns.is_summary(text) and text.lower() not in ("min", "max", "sum"):
            raise HarnessError(f"{row.place}: '{text[:40]}' is a summary and no sample. Remove it.")
    failed = [name for name in measured if columns.says_failed(row.cells[name])]
    failure = columns.failure_in(shared, row.place)
    if heads == "metric" and (failed or failure):  # The row is one sample, so it fails as one.
        yield Row(row.place, shared | {"status": "failed"})
        return
    for name in measured:
        cells = shared | {"value": row.cells[name], "unit": _unit(sheet, row, name) or unit or ""}
        if heads and not cells.get(heads):
            cells[heads] = columns.without_remark(sheet.titles[name])
        if name in failed:
            cells["status"] = "failed"
        if cells["value"] or failure:
            yield Row(row.place, cells)


def _unit(sheet: Sheet, row: Row, name: str) -> str:
    in_heading, in_row = unit_in_heading(sheet, name), row.cells.get("unit", "")
    if len({find_unit(text) or text for text in (in_heading, in_row) if text}) > 1:
        raise HarnessError(
            f"{row.place}: its unit is given as {in_row} and as {in_heading}. Keep one."
        )
    return in_heading or in_row
