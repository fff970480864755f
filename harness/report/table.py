"""A table of text, which the terminal, the page and the files each show in their own way."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from typing_extensions import Self

Row = tuple[str, ...]

KIND = "Measured as"  # The heading over a fidelity.
_NUMERIC_COLUMNS = {"Baseline", "Variant", "Before", "After", "Published", "Measured"}
_NUMERIC_COLUMNS |= {"Value", "Cost", "95% interval", "n", "Extra"}
# How a cell with this text stands out.
TONES = {
    **dict.fromkeys(("worse", "FAILED", "differs"), "bad"),
    **dict.fromkeys(("better", "ok", "reproduced"), "good"),
    **dict.fromkeys(("inconclusive", "not-comparable"), "unsure"),
}


class Judged(str):
    """A figure's text, which stands out as its verdict would."""

    verdict: str

    def __new__(cls, text: str, verdict: str) -> Self:
        cell = super().__new__(cls, text)
        cell.verdict = verdict
        return cell


def tone_of(cell: str) -> str | None:
    return TONES.get(cell.verdict if isinstance(cell, Judged) else cell)


def is_bold(cell: str) -> bool:
    """Where there is no colour."""
    return isinstance(cell, Judged) and tone_of(cell) in ("good", "bad")


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    numbers: tuple[str, ...] = ()  # Columns of numbers, besides the usual ones.
    note: str = ""  # How to read it.
    footer: Sequence[Row] = ()  # Rows that sum the others up.

    def is_numeric(self, column: int) -> bool:
        return self.columns[column] in _NUMERIC_COLUMNS or self.columns[column] in self.numbers

    def only(self, columns: Sequence[int]) -> "Table":
        def cut(row: Row) -> Row:
            return tuple(row[column] for column in columns)

        rows, footer = list(map(cut, self.rows)), list(map(cut, self.footer))
        return self._replace(columns=cut(self.columns), rows=rows, footer=footer)

    def shared_in_title(self, headings: Collection[str]) -> "Table":
        """Each of these columns moves to the title, if all rows have the same in it."""
        kept, title = [], self.title
        for column, heading in enumerate(self.columns):
            cells = {row[column] for row in self.rows}
            if column == 0 or heading not in headings or len(cells) != 1:
                kept.append(column)
            elif cell := cells.pop():
                title += f"; {heading.lower()}: {cell}"
        return self.only(kept)._replace(title=title)
