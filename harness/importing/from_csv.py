"""A table of samples, as measurements."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.importing import Measured, columns, decimals, wide, wide_columns
from harness.importing.sheet import Row, Sheet, read_sheet
from harness.model.fields import ParamValue
from harness.model.sample import Params
from harness.model.workload import size_in_bytes
from harness.parsers import Invalid, printed
from harness.parsers.printed import Printed
from harness.parsers.units import DIRECTIONS, UNITS, Unit, find_unit
from harness.support.errors import HarnessError, suggest

Spellings = dict[tuple[str, str], str]  # By column and plain form, a name as it was first written.


class Hints(NamedTuple):
    """What the command line says of a file."""

    unit: str | None = None
    better: str | None = None
    decimal: str | None = None
    ignore: Collection[str] = ()
    values: Collection[str] = ()  # The columns of a wide table that were measured.
    has_unlike_units: bool = False  # Then `better` is meant for those that have no direction.


class _Figure(NamedTuple):
    metric: str
    unit: Unit
    number: Printed


def measurements(
    path: Path, system: str | None, told: Hints, spellings: Spellings | None = None
) -> Iterator[Measured]:
    """Files that share `spellings` give a name as the first of them spelt it."""
    sheet = _long_sheet(path, system, told)
    values = ((row.place, row.cells.get("value", "")) for row in sheet.rows)
    mark = decimals.MARKS.get(told.decimal or "") or decimals.find_mark(values, sheet.delimiter)
    spellings = {} if spellings is None else spellings
    units = (find_unit(name) for name in {row.cells.get("unit", "") for row in sheet.rows})
    told = told._replace(has_unlike_units=len({unit and unit.better for unit in units}) > 1)
    read = []
    for row in sheet.rows:
        try:
            read.append(_measured(row, sheet, system, told, mark, spellings))
        except (ValueError, Invalid) as error:
            raise HarnessError(f"{row.place}: {error}") from None
    repetitions: Counter[object] = Counter()
    samples: dict[object, Measured] = {}
    for one in _with_metrics(read):
        # The nth value of each metric at a point belongs to its nth repetition.
        key = _point(one), *one.metrics
        repetitions[key] += 1
        which = _point(one), bool(one.failure), repetitions[key]
        sample = samples.get(which, one)
        samples[which] = sample._replace(metrics=sample.metrics | one.metrics)
    yield from samples.values()


def _long_sheet(path: Path, system: str | None, told: Hints) -> Sheet:
    """With a row for each value, and only the columns that say something of it."""
    sheet = read_sheet(path, ["value"] if system else ["system", "value"])
    if system and "system" in sheet.titles:
        raise HarnessError(f"{path} has a column `system`, so leave out `{system}=`")
    ignored = set(map(columns.name_of, told.ignore))
    measured = list(dict.fromkeys(map(columns.name_of, told.values)))
    for name in {*ignored, *measured} - sheet.titles.keys():
        raise HarnessError(f"{path} has no column '{name}'. {suggest(name, sheet.titles)}")
    sheet = sheet.without(ignored - set(measured))
    sheet = sheet.without(columns.passed_over(sheet.rows) - set(measured))
    other_names = {old: new for old, new in columns.OTHER_NAMES.items() if old not in measured}
    sheet = sheet.renamed(other_names)
    if "value" in sheet.titles and not measured:
        if not system and "system" not in sheet.titles:
            raise HarnessError(
                f"{sheet.place}: no column is `system`. Add one, or give the file's as SYSTEM=FILE."
            )
        return sheet
    has_a_unit = bool(told.unit) or "unit" in sheet.titles
    measured = measured or wide_columns.value_columns(sheet, has_a_unit)
    return wide.lengthened(sheet, measured, bool(system), told.unit)


def _point(one: Measured) -> object:
    return one.system, one.workload, tuple(one.params.items())


def _with_metrics(read: list[tuple[Measured, _Figure | None]]) -> list[Measured]:
    """A spreadsheet drops trailing zeros, so a value's resolution is judged beside its repeats."""
    repeats: defaultdict[object, dict[int, _Figure]] = defaultdict(dict)
    for row, (one, figure) in enumerate(read):
        if figure:
            repeats[_point(one), figure.metric, figure.unit][row] = figure
    measured = [one for one, _ in read]
    for alike in repeats.values():
        numbers = printed.with_zeros_restored([figure.number for figure in alike.values()])
        for (row, figure), number in zip(alike.items(), numbers, strict=True):
            measured[row] = measured[row]._replace(metrics={figure.metric: figure.unit.of(number)})
    return measured


def _measured(
    row: Row, sheet: Sheet, system: str | None, told: Hints, mark: str, spellings: Spellings
) -> tuple[Measured, _Figure | None]:
    def name(column: str, default: str | None) -> str:
        """As it was first spelt."""
        text = row.cells.get(column, default)
        if not text:
            raise ValueError(f"it has no {column}. Fill that in, or remove a row of totals.")
        plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        return spellings.setdefault((column, plain), text)

    params: Params = {}
    for column, text in row.cells.items():
        if text and column not in columns.MEANINGFUL:
            with_unit = f"{name(column, None)} {sheet.remarks.get(column, '')}".strip()
            params[column] = _parameter(column, with_unit, mark)
    point = name("system", system), name("workload", "imported"), params
    origin = row.place.rpartition("/")[2]
    failure = columns.failure_in(row.cells, row.place)
    one = Measured(*point, failure, {}, origin)
    if failure:
        return one, None
    number = _number(row, mark)
    unit = _unit(row, sheet, told)
    unit.of(number)  # It may be too large once converted, and here the row is still known.
    return one, _Figure(name("metric", "value"), unit, number)


def _parameter(column: str, text: str, mark: str) -> ParamValue:
    if not re.fullmatch(r"[a-z_]\w*", column, re.ASCII):
        raise ValueError(
            f"a parameter's name starts with a letter and is ASCII, so rename '{column}'"
        )
    is_doubtful = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)  # It then stays text.
    number = decimals.read(text, mark) if len(text) < 16 and not is_doubtful else None
    if column == "size" and re.fullmatch(r"[\d.]+ ?[kKMG]i?B", text):
        return size_in_bytes(text)
    if column == "size" and is_doubtful:  # Bytes have no decimals.
        return int(re.sub(r"\D", "", text))
    if number is None:
        return text
    if number.is_integer() and abs(number) < 2**53:
        is_a_code = re.fullmatch(r"0\d+|.*[eE].*", text)
        return text if is_a_code else int(number)
    # 5.10 is a version, and stays apart from 5.1.
    return number if str(number) == text.replace(mark, ".") else text


def _number(row: Row, mark: str) -> Printed:
    text = row.cells.get("value", "")
    digits = decimals.plain(text, mark)
    if digits is None:
        raise ValueError(
            f"the value '{text[:40]}' is not a number. A unit goes in the column `unit`, and a "
            "sample that failed has `failed` in a column `status`."
        )
    return printed.number(digits)


def _unit(row: Row, sheet: Sheet, told: Hints) -> Unit:
    """With the direction that holds for this row."""
    stated = [name for name in (row.cells.get("unit"), sheet.remarks["value"]) if name]
    if sheet.remarks["value"] and told.unit:
        stated.append(told.unit)
    if len({find_unit(name) or name for name in stated}) > 1:
        raise ValueError(f"its unit is given as {' and as '.join(stated)}. Keep one.")
    unit_name = stated[0] if stated else told.unit
    if not unit_name:
        raise ValueError("it has no unit, and none is assumed. Add a column `unit`, or use --unit.")
    unit = find_unit(unit_name)
    hint = None if told.has_unlike_units and unit and unit.better != "neither" else told.better
    direction = (row.cells.get("better") or hint or "").lower().removesuffix(" is better")
    if direction and direction not in DIRECTIONS:
        raise ValueError(f"`better` is lower, higher or neither, and not '{direction[:40]}'")
    if not unit and not direction:
        raise ValueError(
            f"'{unit_name[:40]}' is no unit that we know, so say if lower or higher is better, "
            f"in a column `better` or with --better. Known are {', '.join(UNITS)}."
        )
    unit = unit or Unit(unit_name, 1, "neither")
    return unit._replace(better=DIRECTIONS.get(direction, unit.better))
