"""Finds what parts a table's cells, and the row that names its columns, below any titles."""

import csv
from collections.abc import Collection
from pathlib import Path

import clevercsv

from harness.importing import columns, decimals
from harness.support.errors import HarnessError

_MOST_TITLE_LINES = 100
_LONGEST_LINE = 100_000
_SAMPLED_CHARACTERS = 20_000
_TELLING = {"system", "workload", "benchmark", "metric", *columns.COUNTING}


def find_header(path: Path, lines: list[str], of_a_long_table: Collection[str]) -> tuple[int, str]:
    """The number of its line, and the delimiter."""
    top = [line[:_LONGEST_LINE] for line in lines[:_MOST_TITLE_LINES]]
    sample = "".join(line for line in top if not line.startswith("#"))[:_SAMPLED_CHARACTERS]
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    delimiter = (dialect and dialect.delimiter) or ","  # A table of one column has none.
    rows = {}
    for number, line in enumerate(top):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        filled = [cell.strip() for cell in cells if cell.strip()]
        if set(map(columns.name_of, filled)).issuperset(of_a_long_table):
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
        is_known = not _TELLING.isdisjoint(map(columns.name_of, titles))
        # A system may be named 6.1, but then another name must show that this is no row of data.
        if number < max(numeric, default=0) and (is_known or number not in numeric):
            ranks[number] = (is_known and len(titles) > 1, len(titles))
    if not ranks:
        raise HarnessError(
            f"{path} has no row that names the columns, with numbers below it. Give each sample a "
            "row, under a header such as: system,workload,metric,value,unit"
        )
    return max(ranks, key=ranks.__getitem__)
