"""A CSV file as spreadsheets save it, made into named cells."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.importing.outputs import read_text
from harness.parsers import Invalid
from harness.parsers.text import without_colour
from harness.support.errors import HarnessError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100


class Row(NamedTuple):
    place: str
    cells: dict[str, str]


class Sheet(NamedTuple):
    delimiter: str
    remarks: dict[str, str]  # What stands in brackets after a column's name, as in `value (ms)`.
    rows: list[Row]


def _heading(cell: str) -> tuple[str, str]:
    name, *remark = re.split(r"[(\[]", cell, maxsplit=1)
    return "_".join(re.findall(r"\w+", name.lower())), "".join(remark).strip(" )]")


def _records(
    path: Path, lines: list[str], first: int, delimiter: str
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield f"{path}:{first + reader.line_num}", [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise HarnessError(
            f"{path}:{first + reader.line_num}: {error}. Check its quotes."
        ) from None


def _find_header(path: Path, lines: list[str], required: Collection[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            if {_heading(cell)[0] for cell in line.split(delimiter)}.issuperset(required):
                return number, delimiter
    raise HarnessError(
        f"{path} has no row that names the columns {' and '.join(required)}. Give each sample a "
        "row, under a header such as: system,workload,metric,value,unit"
    )


def read_sheet(path: Path, required: Collection[str]) -> Sheet:
    try:
        lines = list(io.StringIO(without_colour(read_text(path)), newline=None))
    except Invalid as error:
        raise HarnessError(f"{path}: {error}") from None
    first, delimiter = _find_header(path, lines, required)
    records = _records(path, lines, first, delimiter)
    place, header = next(records)
    names = [_heading(cell)[0] for cell in header]
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        raise HarnessError(f"{place}: two columns have the same name. Rename or remove one.")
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
                f"{place}: the row has fewer cells than the header. Is it cut short?"
            )
        rows.append(
            Row(place, {name: cell for name, cell in zip(names, cells, strict=False) if name})
        )
    if not rows:
        raise HarnessError(f"{path} has a header and no samples")
    return Sheet(delimiter, dict(map(_heading, header)), rows)
