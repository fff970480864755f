"""A result in the terminal. Piped, it has no colour and no line is cut."""

import re
import sys

from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.analysis.result import Result
from harness.report import formats, tables

_STYLES = {"bad": "bold red", "good": "green", "unsure": "yellow", None: ""}


def _text(text: str, style: str = "") -> Text:
    """A workload's output may hold escape sequences, which must not reach the terminal."""
    return Text(re.sub(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), style)


def print_result(result: Result) -> None:
    console = Console(width=None if sys.stdout.isatty() else 10_000, highlight=False)
    console.print(_text(f"\n{result.experiment}: {result.status}", "bold"))
    for table in (
        *tables.checks(result),
        *tables.claims(result),
        *tables.costs(result),
        *tables.means(result),
        *tables.values(result, uncompared_only=True),
    ):
        console.print(_text(f"\n{table.title}", "bold"))
        console.print(_grid(table))
    failed = [(f"{c.name} on {c.system}", c.detail) for c in result.checks if c.observed == "error"]
    for what, reason in [*formats.grouped_failures(result), *failed]:
        console.print(_text(f"\nFailed: {what}:", _STYLES["bad"]), _text(reason), soft_wrap=True)
    console.print()
    if result.comparisons:
        console.print("A cost above 1 is worse, for a time and for a rate alike.")
    for note in result.notes:
        console.print(_text(note))
    for warning in result.warnings:
        console.print(_text(f"Warning: {warning}", _STYLES["unsure"]))


def _grid(table: tables.Table) -> Table:
    grid = Table(box=None, pad_edge=False, padding=(0, 1))
    for column in table.columns:
        numeric = column in tables.NUMERIC_COLUMNS
        grid.add_column(column, justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*(_text(cell, _STYLES[tables.TONES.get(cell)]) for cell in row))
    return grid
