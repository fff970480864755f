"""A result in the terminal. Piped, it has no colour and no line is cut."""

import itertools
import re
import sys
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from harness.analysis.result import Result
from harness.report import formats, tables

_MAY_MOVE_TO_TITLE = ("n", "Fidelity", "Against")
_STYLES = {"bad": "bold red", "good": "green", "unsure": "yellow", None: ""}


def _text(text: str, style: str = "") -> Text:
    """A workload's output may hold escape sequences, which must not reach the terminal."""
    return Text(re.sub(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), style)


def print_result(result: Result) -> None:
    console = Console(width=None if sys.stdout.isatty() else 10_000, highlight=False)
    console.print(_text(f"\n{result.experiment}: {result.status}", "bold"))
    for table in (
        *tables.check_overview(result),
        *tables.checks(result),
        *tables.claims(result),
        *tables.costs(result),
        *tables.means(result),
        *tables.values(result, uncompared_only=True),
    ):
        console.print()
        for line in _lines(table, console.width):
            console.print(line, soft_wrap=True)
    failed = [(f"{c.name} on {c.system}", c.detail) for c in result.checks if c.observed == "error"]
    for what, reason in [*formats.grouped_failures(result), *failed]:
        console.print(_text(f"\nFailed: {what}:", _STYLES["bad"]), _text(reason), soft_wrap=True)
    console.print()
    if result.comparisons:
        console.print("A cost above 1 is worse, for a time and for a rate alike.")
    for note in filter(None, [formats.correction_note(result), *result.notes]):
        console.print(_text(note))
    for warning in result.warnings:
        console.print(_text(f"Warning: {warning}", _STYLES["unsure"]))


def _lines(table: tables.Table, room: int) -> Iterator[Text]:
    """No cell is ever split.

    Where room is short, a label that all rows share moves to the title, and the first column
    becomes a heading over its rows.
    """
    widths = [max(map(cell_len, cells)) for cells in zip(table.columns, *table.rows, strict=True)]
    shown, title, gap = list(range(len(widths))), table.title, "  "
    if is_narrow := sum(widths) + 2 * len(widths) > room:
        shown, gap = shown[1:], " "
        for column in list(shown):
            values = {row[column] for row in table.rows}
            if table.columns[column] in _MAY_MOVE_TO_TITLE and len(values) == 1:
                shown.remove(column)
                title += f", {table.columns[column].lower()} {values.pop()}"

    def line(row: Sequence[str], style: str = "") -> Text:
        cells = [_text(row[n], style or _STYLES[tables.TONES.get(row[n])]) for n in shown]
        for n, cell in zip(shown, cells, strict=True):
            cell.align("right" if table.is_numeric(n) else "left", widths[n])
        joined = Text(" " * is_narrow) + Text(gap).join(cells)
        joined.rstrip()
        return joined

    yield _text(title, "bold")
    yield line(table.columns, "dim")
    for heading, rows in itertools.groupby(table.rows, key=lambda row: row[0]):
        if is_narrow:
            yield _text(heading, "cyan")
        yield from map(line, rows)
