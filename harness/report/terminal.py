"""A result in the terminal. Piped, it has no colour and no line is cut."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from harness.analysis import shown
from harness.analysis.result import Result
from harness.report import checks, claims, events, formats, tables
from harness.report.markup import printable
from harness.report.summary import Answer, Cost, Summary, summarise
from harness.report.table import KIND, Table, tone_of
from harness.store.manifest import Manifest

_MAY_MOVE_TO_TITLE = ("n", KIND, "Against")
_STYLES = {"bad": "bold red", "good": "green", "unsure": "yellow", "title": "bold", None: ""}
_MOST_COSTS = 10
_INDENT = "  "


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

    def tables(self, several: Iterable[Table]) -> None:
        for table in several:
            self.say()
            for line in _lines(table, self.console.width):
                self.console.print(line, soft_wrap=True)


def _answer(question: str, answer: Answer) -> Text:
    parts = (_text(question, "bold"), _text(answer.text, _STYLES[answer.tone]), _text(answer.more))
    return Text(" ").join(part for part in parts if part)


def _cost_lines(rows: Sequence[Cost], room: int) -> Iterator[Text]:
    figures = [f"{row.cost} ({row.interval or row.verdicts})" for row in rows]
    name_width = max((cell_len(row.over) for row in rows), default=0)
    figure_width = max(map(cell_len, figures), default=0)
    heading = None
    for row, figure in zip(rows, figures, strict=True):
        if heading != (heading := f"{_INDENT}{row.system} against {row.baseline}"):
            yield _text(heading, "cyan")
        name = _text(row.over)
        name.pad_right(name_width - cell_len(row.over))
        line = Text(2 * _INDENT) + name + _text(f"  {figure:{figure_width}}  ", "bold")
        remarks = [
            f"costliest: {', '.join(row.costliest[:n])}" for n in range(len(row.costliest), 0, -1)
        ]
        remarks = remarks or [row.verdicts * bool(row.interval)]
        fitting = [remark for remark in remarks if line.cell_len + cell_len(remark) <= room]
        line += _text(next(iter(fitting), ""))
        line.rstrip()
        yield line
        if not fitting:
            yield _text(f"{3 * _INDENT}{remarks[-1]}")


def _print_summary(screen: Screen, result: Result, summary: Summary) -> None:
    screen.say(f"\n{result.experiment}: {result.status}", "title")
    screen.say(summary.setting)
    screen.say()
    screen.console.print(_answer("Does it hold?", summary.checks))
    screen.console.print(_answer("What does it cost?", summary.costs))
    for line in _cost_lines(summary.rows, screen.console.width):
        screen.console.print(line, soft_wrap=True)
    screen.console.print(_answer("Do the published figures stand?", summary.claims))


def _print_detail(screen: Screen, result: Result) -> None:
    for kind in (checks.failed, checks.matrix, checks.counted, tables.costs, tables.means):
        screen.tables(kind(result))
    screen.tables(events.in_brief(result))
    screen.tables([*tables.values(result, uncompared_only=True), *tables.profile_overview(result)])
    screen.tables(claims.judged(result))
    failed = [(f"{c.name} on {c.system}", c.detail) for c in result.checks if c.observed == "error"]
    for what, reason in [*formats.grouped_failures(result), *failed]:
        heading = _text(f"\nFailed: {what}:", _STYLES["bad"])
        screen.console.print(heading, _text(reason), soft_wrap=True)
    screen.say()
    unjudged = [f"{table.title}." for table in claims.unjudged(result)]
    for note in filter(None, [formats.correction_note(result), *unjudged, *result.notes]):
        screen.say(note)
    screen.warn(result.warnings)


def print_result(manifest: Manifest, stored: Result) -> None:
    """The answers come first. If they scroll out of a terminal's sight, they come last too."""
    result = shown.result(stored)
    screen, summary = Screen(), summarise(manifest, result, _MOST_COSTS)
    with screen.console.capture() as whole:
        _print_summary(screen, result, summary)
        _print_detail(screen, result)
    print(whole.get(), end="")
    if sys.stdout.isatty() and whole.get().count("\n") > screen.console.height:
        _print_summary(screen, result, summary)
        if result.warnings:
            screen.say(
                f"See the {formats.counted(len(result.warnings), 'warning')} above.", "unsure"
            )


def _widths(table: Table) -> list[int]:
    return [max(map(cell_len, cells)) for cells in zip(table.columns, *table.rows, strict=True)]


def _lines(whole: Table, room: int) -> Iterator[Text]:
    """No cell is ever split.

    Where room is short, a label that all rows share moves to the title, and the first column
    becomes a heading over its rows.
    """
    is_narrow = sum(width + 2 for width in _widths(whole)) > room
    table = whole.shared_in_title(_MAY_MOVE_TO_TITLE) if is_narrow else whole
    widths, kept = _widths(table), range(is_narrow, len(table.columns))

    def line(row: Sequence[str], style: str = "") -> Text:
        cells = [_text(row[n], style or _STYLES[tone_of(row[n])]) for n in kept]
        for n, cell in zip(kept, cells, strict=True):
            cell.align("right" if table.is_numeric(n) else "left", widths[n])
        joined = Text(" " * is_narrow) + Text(" " if is_narrow else "  ").join(cells)
        joined.rstrip()
        return joined

    yield _text(table.title, "bold")
    yield line(table.columns, "dim")
    for heading, rows in itertools.groupby(table.rows, key=lambda row: row[0]):
        if is_narrow:
            yield _text(heading, "cyan")
        yield from map(line, rows)
