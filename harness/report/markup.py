"""Tables as CSV, HTML, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence

from harness.report.tables import TONES, Table
from harness.store import homes

_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LATEX = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # They would be arguments of the row above's `\\`.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "×": r"$\times$",
    "±": r"$\pm$",
    "µ": r"$\mu$",
    "–": "--",
    "−": "$-$",
}


def printable(text: str) -> str:
    """Without what would steer a terminal, or what XML forbids."""
    return _CONTROL.sub("", text)


def publishable(text: str) -> str:
    """For a file, which others may get to see."""
    return homes.hidden(printable(text))


def _one_line(text: str) -> str:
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
    """Not a template, since a dashboard writes millions of cells."""
    kinds = [' class="number"' * table.is_numeric(n) for n in range(len(table.columns))]
    tones = {text: f' class="{tone}"' for text, tone in TONES.items()}

    def row(tag: str, cells: Sequence[str]) -> str:
        shown = (
            f"<{tag}{kind or tones.get(cell, '')}>{html.escape(homes.hidden(cell))}</{tag}>"
            for kind, cell in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(shown)}</tr>\n"

    body = "".join(row("td", cells) for cells in table.rows)
    return f"<table><thead>{row('th', table.columns)}</thead><tbody>\n{body}</tbody></table>"


def markdown_text(text: str) -> str:
    special = r"[\\`*_\[\]<>|~&$#!@]|:(?=\S)|^[-+=]|(?<=www)\."
    return re.sub(special, r"\\\g<0>", _one_line(text))


def as_markdown(table: Table) -> str:
    rule = ["---:" if table.is_numeric(n) else "---" for n in range(len(table.columns))]
    header, *rows = ([*map(markdown_text, row)] for row in (table.columns, *table.rows))
    lines = (f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))
    return f"**{markdown_text(table.title)}**\n\n{''.join(lines)}"


def latex_text(text: str) -> str:
    no_dashes = re.sub("-(?=-)", "-\0", _one_line(text))
    return "".join(_LATEX.get(char, char) for char in no_dashes).replace("\0", "{}")


def as_latex(table: Table) -> str:
    """It needs the package booktabs."""
    alignment = "".join("r" if table.is_numeric(n) else "l" for n in range(len(table.columns)))
    header, *rows = (
        " & ".join(map(latex_text, row)) + r" \\" for row in (table.columns, *table.rows)
    )
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(table.title)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
