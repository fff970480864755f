"""Finds the row that names a table's columns, below any titles, and what parts its cells."""

import csv
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.importing import columns, decimals
from harness.support.errors import HarnessError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_LONGEST_LINE = 100_000
_TELLING = {"system", "workload", "benchmark", "metric", *columns.COUNTING}


class Header(NamedTuple):
    line: int
    delimiter: str


def find_header(path: Path, lines: list[str], of_a_long_table: Collection[str]) -> Header:
    top = [line[:_LONGEST_LINE] for line in lines[:_MOST_TITLE_LINES]]
    for number, line in enumerate(top):
        for delimiter in _DELIMITERS:
            if set(map(columns.name_of, line.split(delimiter))).issuperset(of_a_long_table):
                return Header(number, delimiter)
    ranked = [one for delimiter in _DELIMITERS for one in _above_numbers(top, delimiter)]
    if not ranked:
        raise HarnessError(
            f"{path} has no row that names the columns, with numbers below it. Give each sample a "
            "row, under a header such as: system,workload,metric,value,unit"
        )
    return max(ranked)[1]


def _above_numbers(lines: list[str], delimiter: str) -> Iterator[tuple[tuple[int, ...], Header]]:
    """Each row that could head a wide table, ranked: a known name, many names, the earliest."""
    rows = {}
    for number, line in enumerate(lines):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        filled = [cell.strip() for cell in cells if cell.strip()]
        if filled and not (filled[0].startswith("#") and not filled[1:]):
            rows[number] = filled
    last_with_numbers = max(
        (number for number, cells in rows.items() if any(map(decimals.is_number, cells))), default=0
    )
    for number, titles in rows.items():
        is_known = not _TELLING.isdisjoint(map(columns.name_of, titles))
        # A system may be named 6.1, but then another name must show that this is no row of data.
        has_numbers = any(map(decimals.is_number, titles))
        if number < last_with_numbers and (is_known or not has_numbers):
            yield (is_known and len(titles) > 1, len(titles), -number), Header(number, delimiter)
