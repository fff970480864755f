"""A result in the terminal. Piped, it has no colour and no line is cut."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from harness.analysis import shown
from harness.analysis.result import Result
from harness.report import events, formats, tables
from harness.report.markup import printable

_MAY_MOVE_TO_TITLE = ("n", "Fidelity", "Against")
_STYLES = {"bad": "bold red", "good": "green", "unsure": "yellow", "title": "bold", None: ""}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


class Screen:
    def __init__(self) -> None:
        self.console = Console(width=None if sys.stdout.isatty() else 10_000, highlight=False)

    def say(self, text: str = "", tone: str | None = None) -> None:
        self.console.print(_text(text, _STYLES[tone]))

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.say(f"Warning: {warning}", "unsure")

    def tables(self, several: Iterable[tables.Table]) -> None:
        for table in several:
            self.say()
            for line in _lines(table, self.console.width):
                self.console.print(line, soft_wrap=True)


def print_result(stored: Result) -> None:
    result = shown.result(stored)
    screen = Screen()
    screen.say(f"\n{result.experiment}: {result.status}", "title")
    for kind in (tables.check_overview, tables.checks, tables.claims, tables.costs, tables.means):
        screen.tables(kind(result))
    screen.tables(events.in_brief(result))
    screen.tables([*tables.values(result, uncompared_only=True), *tables.profile_overview(result)])
    failed = [(f"{c.name} on {c.system}", c.detail) for c in result.checks if c.observed == "error"]
    for what, reason in [*formats.grouped_failures(result), *failed]:
        heading = _text(f"\nFailed: {what}:", _STYLES["bad"])
        screen.console.print(heading, _text(reason), soft_wrap=True)
    screen.say()
    if result.comparisons:
        screen.say("A cost above 1 is worse.")
    for note in filter(None, [formats.correction_note(result), *result.notes]):
        screen.say(note)
    screen.warn(result.warnings)


def _lines(table: tables.Table, room: int) -> Iterator[Text]:
    """No cell is ever split.

    Where room is short, a label that all rows share moves to the title, and the first column
    becomes a heading over its rows.
    """
    widths = [max(map(cell_len, cells)) for cells in zip(table.columns, *table.rows, strict=True)]
    kept, title, gap = list(range(len(widths))), table.title, "  "
    is_narrow = sum(widths) + 2 * len(widths) > room
    if is_narrow:
        kept, gap = kept[1:], " "
        for column in list(kept):
            values = {row[column] for row in table.rows}
            if table.columns[column] in _MAY_MOVE_TO_TITLE and len(values) == 1:
                kept.remove(column)
                title += f", {table.columns[column].lower()} {values.pop()}"

    def line(row: Sequence[str], style: str = "") -> Text:
        cells = [_text(row[n], style or _STYLES[tables.TONES.get(row[n])]) for n in kept]
        for n, cell in zip(kept, cells, strict=True):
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
