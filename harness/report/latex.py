"""Tables for a two-column paper. Each fits a column or the page, and needs only booktabs.

TeX cannot break a float, nor choose a width for it, so both are worked out here.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from harness.report.markup import one_line
from harness.report.table import KIND, Row, Table, is_bold

# In points. These are those of the class `article`, which leaves less room than the conferences'.
_COLUMN_WIDTH, _TEXT_WIDTH = 229, 469
_MOST_LINES = 52  # On a page, with the caption.
_GAP = 7  # Between two columns.
_FONT = r"\fontsize{8}{9.6}\selectfont"
# Text is not wrapped in less than this, and a number never unless it is wider than the second.
_NARROWEST_TEXT, _WIDEST_NUMBER = 52, 130
_MOST_LINES_IN_A_CELL = 12
_LONGEST_CAPTION = 700  # Characters.
_FLOATS_AT_ONCE = 16  # LaTeX gives up when too many wait for a page.
_MAY_MOVE_TO_CAPTION = (KIND, "n", "Against", "System", "Source", "Metric", "Result", "Why")
_MAY_BE_EMPTY = ("Measured", "Detail")

# In Computer Modern at 8 points, which is wider than Times and Libertine.
_WIDTHS = {
    **dict.fromkeys("il.,:;'`![]|", 2.4),
    **dict.fromkeys(" fj-", 2.9),
    **dict.fromkeys("()Irst_", 3.4),
    **dict.fromkeys("cez", 3.8),
    **dict.fromkeys("0123456789ago/?$*\\{}–", 4.3),
    **dict.fromkeys("bdhknpquvxyJS", 4.8),
    **dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw=+<>×±−&µ", 6.7),
    **dict.fromkeys("m#%", 7.1),
}
_WIDEST_CHARACTER = 8.8
_BOLD = 1.2

_ESCAPES = {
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
# Where a word that is too long had best be broken.
_SYLLABLE = re.compile(r".+?(?:[-_/=.,](?=\D)|$)")


def escaped(text: str) -> str:
    no_dashes = re.sub("-(?=-)", "-\0", one_line(text))
    return "".join(_ESCAPES.get(char, char) for char in no_dashes).replace("\0", "{}")


def _width(text: str, in_bold: bool = False) -> float:
    return sum(_WIDTHS.get(char, _WIDEST_CHARACTER) for char in text) * (_BOLD if in_bold else 1)


def _cell_width(cell: str) -> float:
    return _width(one_line(cell), is_bold(cell))


def _lines(cell: str, room: float) -> list[str]:
    """Broken between words, else between the parts of a name, and else anywhere."""

    def fits(text: str) -> bool:
        return _width(text.rstrip(), is_bold(cell)) <= room + 0.01

    pieces: list[str] = []
    for word in re.findall(r"\S+ ?", one_line(cell)):
        for part in [word] if fits(word) else _SYLLABLE.findall(word):
            pieces += [part] if fits(part) else part
    lines = [""]
    for piece in pieces:
        if lines[-1] and not fits(lines[-1] + piece):
            lines.append("")
        lines[-1] += piece
    if len(lines) > _MOST_LINES_IN_A_CELL:  # The CSV has all of it.
        return [*lines[: _MOST_LINES_IN_A_CELL - 1], "..."]
    return lines


class _Column(NamedTuple):
    """Its widths."""

    unbroken: float
    comfortable: float  # No word is broken, and no cell but a sentence.
    least: float
    usual: float  # Most cells are unbroken.


def _column(table: Table, number: int) -> _Column:
    heading = one_line(table.columns[number])
    cells = [row[number] for row in table.rows]
    summing = [row[number] for row in table.footer]
    body = max(map(_cell_width, cells + summing * table.is_numeric(number)), default=0)
    in_order = sorted(map(_cell_width, cells)) or [0]
    usual = min(in_order[len(in_order) * 2 // 3], _WIDEST_NUMBER)
    word = min(max(map(_width, re.split(r"(?<=-)| ", heading))), _NARROWEST_TEXT)
    if table.is_numeric(number):
        whole = max(min(body, _WIDEST_NUMBER), word, _WIDEST_CHARACTER * _BOLD)
        # At the worst, a unit or an interval goes under its number.
        parts = (_width(part, is_bold(cell)) for cell in cells + summing for part in cell.split())
        least = min(max(*parts, word, _WIDEST_CHARACTER * _BOLD), whole)
        return _Column(max(whole, min(_width(heading), _WIDEST_NUMBER)), whole, least, usual)
    unbroken = max(body, *map(_cell_width, [heading, *summing]), _WIDEST_CHARACTER * _BOLD)
    comfortable = min(max(body, word), 2.2 * _NARROWEST_TEXT, unbroken)
    return _Column(unbroken, comfortable, min(comfortable, _NARROWEST_TEXT), usual)


def _total(widths: Iterable[float]) -> float:
    return sum(width + _GAP for width in widths) - _GAP


def _shared_out(columns: Sequence[_Column], room: float) -> list[float]:
    """From the least that each needs, the columns grow together for as long as there is room."""
    widths = [column.least for column in columns]
    for goals in zip(*((c.usual, c.comfortable, c.unbroken) for c in columns), strict=True):
        wanted = [max(goal - width, 0) for goal, width in zip(goals, widths, strict=True)]
        spare = room - _total(widths)
        # Those that want little get all of it, so that only the longest cells are wrapped.
        for rank, number in enumerate(sorted(range(len(widths)), key=wanted.__getitem__)):
            given = min(wanted[number], spare / (len(widths) - rank))
            widths[number] += given
            spare -= given
    return widths


def _side_by_side(table: Table, columns: Sequence[_Column]) -> list[list[int]]:
    """Groups of columns that fit the page. Each starts with those that name a row."""
    everything = list(range(len(columns)))
    if _total(column.least for column in columns) <= _TEXT_WIDTH:
        return [everything]
    naming = [0] if table.is_numeric(1) or table.columns[1] != "System" else [0, 1]
    groups = [list(naming)]
    for number in everything[len(naming) :]:
        needed = _total(columns[one].comfortable for one in (*groups[-1], number))
        if needed > _TEXT_WIDTH and groups[-1] != naming:
            groups.append(list(naming))
        groups[-1].append(number)
    return groups


class _Line(NamedTuple):
    text: str
    height: int


def _typeset(table: Table, row: Row, widths: Sequence[float], at: str = "t") -> _Line:
    """Cells are broken here, so that their number of lines is known."""
    cells, height = [], 1
    for number, cell in enumerate(row):
        lines = list(map(escaped, _lines(cell, widths[number])))
        if is_bold(cell):
            lines = [rf"\textbf{{{line}}}" for line in lines]
        text = r"\\".join(lines)
        if len(lines) > 1:
            side = "r" if table.is_numeric(number) else "l"
            text = rf"\begin{{tabular}}[{at}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
        cells.append(text)
        height = max(height, len(lines))
    return _Line(" & ".join(cells) + r" \\", height)


def _pages(body: Sequence[_Line], room: int) -> Iterator[list[str]]:
    """Of about the same height, so that the last is no stub."""
    total = sum(line.height for line in body)
    goal = total / max(math.ceil(total / room), 1)
    page: list[str] = []
    used = 0
    for line in body:
        if page and (used >= goal or used + line.height > room):
            yield page
            page, used = [], 0
        page.append(line.text)
        used += line.height
    yield page


class _Float(NamedTuple):
    environment: str
    tabular: list[str]


def _floats(table: Table, columns: Sequence[_Column], caption: str) -> Iterator[_Float]:
    fits_a_column = _total(column.comfortable for column in columns) <= _COLUMN_WIDTH
    room = _COLUMN_WIDTH if fits_a_column else _TEXT_WIDTH
    widths = _shared_out(columns, room)
    header = _typeset(table, table.columns, widths, at="b")
    body = [_typeset(table, row, widths) for row in table.rows]
    footer = [_typeset(table, row, widths) for row in table.footer]
    if footer:
        footer[0] = footer[0]._replace(text=f"\\midrule\n{footer[0].text}")
    sides = "".join("r" if table.is_numeric(n) else "l" for n in range(len(columns)))
    caption_lines = math.ceil(1.6 * _width(caption) / room)  # Its type is larger.
    for page in _pages(body + footer, max(_MOST_LINES - header.height - caption_lines, 1)):
        tabular = [
            rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
            *(r"\toprule", header.text, r"\midrule", *page, r"\bottomrule"),
            r"\end{tabular}",
        ]
        yield _Float("table" if fits_a_column else "table*", tabular)


def _caption(text: str) -> str:
    """TeX finds no place to break a long name."""
    words = (_lines(word, _WIDEST_NUMBER) for word in one_line(text)[:_LONGEST_CAPTION].split())
    return " ".join(r"\allowbreak{}".join(map(escaped, parts)) for parts in words)


def _without_repetition(table: Table) -> Table:
    used = [
        number
        for number, heading in enumerate(table.columns)
        if heading not in _MAY_BE_EMPTY or any(row[number] for row in table.rows)
    ]
    return table.only(used).shared_in_title(_MAY_MOVE_TO_CAPTION if table.rows[1:] else [KIND])


def as_latex(tables: Iterable[Table], label: str) -> str:
    """The first float's label is `tab:` and `label`. The later ones add `-2`, `-3` and so on."""
    stem = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")
    written: list[str] = []
    for whole in tables:
        table = _without_repetition(whole)
        columns = [_column(table, number) for number in range(len(table.columns))]
        caption = f"{table.title}. {table.note}".rstrip()
        floats: list[_Float] = []
        for group in _side_by_side(table, columns):
            floats += _floats(table.only(group), [columns[n] for n in group], caption)
        for part, (environment, tabular) in enumerate(floats):
            number = len(written) + 1
            lines = [
                rf"\begin{{{environment}}}",
                r"\emergencystretch=\hsize",
                rf"\caption{{{_caption(f'{table.title} (continued).' if part else caption)}}}",
                rf"\label{{{stem if number == 1 else f'{stem}-{number}'}}}",
                rf"\smallskip\centering{_FONT}\setlength{{\tabcolsep}}{{{_GAP / 2}pt}}",
                *tabular,
                rf"\end{{{environment}}}",
                *[r"\clearpage"] * (number % _FLOATS_AT_ONCE == 0),
            ]
            written.append("\n".join(lines) + "\n")
    return "\n".join(written)
