"""A paper's figures, which stand once, in `published/PAPER.csv` of a folder on the search path."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from harness.support.errors import HarnessError
from harness.support.files import read_text

MAX_BYTES = 1 << 20


def table_of(paper: str, folders: Sequence[Path]) -> Path:
    for folder in folders:
        table = folder / "published" / f"{paper}.csv"
        if table.is_file():
            return table
    raise HarnessError(f"no folder on the search path has published/{paper}.csv")


def figure(
    folders: Sequence[Path], paper: str, words: str, digits: int = 3, shared: str = ""
) -> float:
    """The last cell of the row that has all the words.

    With `A / B` it is the ratio of two, each a number or a row that also has the shared words.
    """
    table = table_of(paper, folders)
    lines = read_text(table, MAX_BYTES).splitlines()
    rows = list(csv.reader(line for line in lines if line and not line.startswith("#")))
    if any(len(row) != len(rows[0]) or re.search("[;\t]", row[0]) for row in rows):
        raise HarnessError(f"{table} needs commas between its cells, and decimal points")
    above, is_ratio, below = str(words).partition(" / ")
    if is_ratio:
        return round(_value(rows, above, shared) / _value(rows, below, shared), digits)
    return _value(rows, above, shared)


def _value(rows: list[list[str]], words: str, shared: str) -> float:
    if words.isdecimal():
        return float(words)
    wanted = set(f"{words} {shared}".split())
    found = [row[-1] for row in rows if wanted <= set(" ".join(row[:-1]).split())]
    if len(found) != 1:
        raise HarnessError(f"{len(found)} rows have the words '{words}', and one must")
    return float(found[0])
