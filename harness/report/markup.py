"""Tables as CSV, HTML and Markdown. In each, a user's text stays text."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence

from harness.report.table import Judged, Table, is_bold, tone_of
from harness.store import homes

_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without what would steer a terminal, or what XML forbids."""
    return _CONTROL.sub("", text)


def publishable(text: str) -> str:
    """For a file, which others may get to see."""
    return homes.hidden(printable(text))


def one_line(text: str) -> str:
    return " ".join(publishable(text).split())


def _spreadsheet_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = publishable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(_spreadsheet_cell, row) for row in (columns, *rows))
    return text.getvalue()


def as_html(table: Table) -> str:
    """Not a template, since a dashboard writes millions of cells.

    Each cell carries its column's name, which a narrow screen shows beside it.
    """
    names = [html.escape(homes.hidden(name)) for name in table.columns]
    kinds = ["number" * table.is_numeric(n) for n in range(len(names))]

    def cell(text: str, name: str, kind: str) -> str:
        classes = f"{kind} {tone_of(text) or ''}".strip()
        styled = f' class="{classes}"' if classes else ""
        judged = f' data-verdict="{text.verdict}"' if isinstance(text, Judged) else ""
        return f'<td data-name="{name}"{styled}{judged}>{html.escape(homes.hidden(text))}</td>'

    def rows(several: Iterable[Sequence[str]]) -> str:
        return "".join(f"<tr>{''.join(map(cell, row, names, kinds))}</tr>\n" for row in several)

    head = "".join(
        f'<th class="{kind}">{name}</th>' for name, kind in zip(names, kinds, strict=True)
    )
    parts = f"<thead><tr>{head}</tr></thead><tbody>\n{rows(table.rows)}</tbody>"
    return f'<table class="named">{parts}<tfoot>{rows(table.footer)}</tfoot></table>'


def markdown_text(text: str) -> str:
    special = r"[\\`*_\[\]<>|~&$#!@]|:(?=\S)|^[-+=]|(?<=www)\."
    return re.sub(special, r"\\\g<0>", one_line(text))


def _markdown_cell(cell: str) -> str:
    return f"**{markdown_text(cell)}**" if is_bold(cell) else markdown_text(cell)


def as_markdown(table: Table) -> str:
    rule = ["---:" if table.is_numeric(n) else "---" for n in range(len(table.columns))]
    every = (table.columns, *table.rows, *table.footer)
    header, *rows = ([*map(_markdown_cell, row)] for row in every)
    lines = (f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))
    note = f"\n{markdown_text(table.note)}\n" if table.note else ""
    return f"**{markdown_text(table.title)}**\n\n{''.join(lines)}{note}"
