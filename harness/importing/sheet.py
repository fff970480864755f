"""A CSV file as spreadsheets save it, made into named cells."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import clevercsv

from harness.importing import columns, decimals
from harness.importing.columns import name_of, remark_in
from harness.importing.outputs import read_text
from harness.parsers import Invalid
from harness.parsers.text import without_colour
from harness.support.errors import HarnessError

_MOST_TITLE_LINES = 100
_LONGEST_LINE = 100_000
_SAMPLED_CHARACTERS = 20_000
_TELLING = {"system", "workload", "benchmark", "metric", *columns.COUNTING}


class Row(NamedTuple):
    place: str
    cells: dict[str, str]


class Sheet(NamedTuple):
    place: str  # Of its header.
    delimiter: str
    titles: dict[str, str]  # Each column's name, as it was written.
    remarks: dict[str, str]  # What stands in brackets after a column's name, as in `value (ms)`.
    rows: list[Row]

    def without(self, names: Collection[str]) -> "Sheet":
        return self._with_columns({name: name for name in self.titles if name not in names})

    def renamed(self, names: Mapping[str, str]) -> "Sheet":
        """But for a column whose new name is taken."""
        free = {old: new for old, new in names.items() if new not in self.titles}
        return self._with_columns({name: free.get(name, name) for name in self.titles})

    def _with_columns(self, names: Mapping[str, str]) -> "Sheet":
        def chosen(cells: dict[str, str]) -> dict[str, str]:
            return {new: cells[old] for old, new in names.items()}

        rows = [Row(place, chosen(cells)) for place, cells in self.rows]
        return self._replace(titles=chosen(self.titles), remarks=chosen(self.remarks), rows=rows)


def _records(
    path: Path, lines: list[str], first: int, delimiter: str
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            place = f"{path}:{first + reader.line_num}"
            if "\N{REPLACEMENT CHARACTER}" in "".join(cells):
                raise HarnessError(f"{place}: this is not UTF-8 text. Save it as CSV UTF-8.")
            yield place, [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        line = first + reader.line_num
        raise HarnessError(f"{path}:{line}: {error}. Check its quotes.") from None


def read_sheet(path: Path, of_a_long_table: Collection[str]) -> Sheet:
    try:
        lines = list(io.StringIO(without_colour(read_text(path)), newline=None))
    except Invalid as error:
        raise HarnessError(f"{path}: {error}") from None
    first, delimiter = _find_header(path, lines, of_a_long_table)
    records = _records(path, lines, first, delimiter)
    header_place, header = next(records)
    names = list(map(name_of, header))
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        raise HarnessError(f"{header_place}: two columns have the same name. Rename or remove one.")
    if not names[0] and "row" not in names:  # As pandas writes its row numbers.
        names[0] = "row"
    unnamed = [number for number, name in enumerate(names) if not name]
    rows = []
    for place, cells in records:
        is_comment = cells and cells[0].startswith(("#", "```")) and not any(cells[1:])
        if not any(cells) or cells == header or is_comment:
            continue
        if any(cells[len(names) :]) or any(cells[n] for n in unnamed if n < len(cells)):
            raise HarnessError(
                f"{place}: a cell is under no column's name. Name its column, or, if a number has "
                "a decimal comma, put it in quotes."
            )
        if any(names[len(cells) :]):
            raise HarnessError(
                f"{place}: the row has fewer cells than the header, {header_place}. Is it cut "
                "short? If that is no header, remove the titles above the real one."
            )
        named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        rows.append(Row(place, named))
    if not rows:
        raise HarnessError(f"{path} has a header and no samples")
    titles = {name: title or name for name, title in zip(names, header, strict=True) if name}
    remarks = {name: remark_in(title) for name, title in titles.items()}
    return Sheet(header_place, delimiter, titles, remarks, rows)


def _find_header(path: Path, lines: list[str], of_a_long_table: Collection[str]) -> tuple[int, str]:
    """The number of its line, and the delimiter."""
    top = [line[:_LONGEST_LINE] for line in lines[:_MOST_TITLE_LINES]]
    sample = "".join(line for line in top if not line.startswith("#"))[:_SAMPLED_CHARACTERS]
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    delimiter = (dialect and dialect.delimiter) or ","  # A table of one column has none.
    rows = {}
    for number, line in enumerate(top):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        filled = [cell.strip() for cell in cells if cell.strip()]
        if set(map(name_of, filled)).issuperset(of_a_long_table):
            return number, delimiter
        is_comment = len(filled) == 1 and filled[0].startswith("#")
        if filled and not is_comment:
            rows[number] = filled
    return _wide_header(path, rows), delimiter


def _wide_header(path: Path, rows: dict[int, list[str]]) -> int:
    """Of the rows above numbers, the best has a known name, then the most names, and is first."""
    numeric = [number for number, cells in rows.items() if any(map(decimals.is_number, cells))]
    ranks = {}
    for number, titles in rows.items():
        is_known = not _TELLING.isdisjoint(map(name_of, titles))
        # A system may be named 6.1, but then another name must show that this is no row of data.
        if number < max(numeric, default=0) and (is_known or number not in numeric):
            ranks[number] = (is_known and len(titles) > 1, len(titles))
    if not ranks:
        raise HarnessError(
            f"{path} has no row that names the columns, with numbers below it. Give each sample a "
            "row, under a header such as: system,workload,metric,value,unit"
        )
    return max(ranks, key=ranks.__getitem__)
