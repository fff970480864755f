"""A table with a row for each sample, as measurements."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.importing import decimals
from harness.importing.records import Measured
from harness.importing.sheet import Row, Sheet, read_sheet
from harness.model.fields import Direction, ParamValue
from harness.model.sample import Metric
from harness.model.workload import size_in_bytes
from harness.parsers import Invalid, printed
from harness.parsers.units import UNITS, Unit, find_unit
from harness.support.errors import HarnessError, suggest

_MEANINGFUL = ("system", "workload", "metric", "value", "unit", "better", "status", "failure")
_COUNTING = {"repetition", "repeat", "rep", "run", "trial", "sample", "iteration"}
_NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "date", "timestamp"}
_FROM_LOAD = {"experiment", "block", "seed", "position", "idle_share", "target", "fidelity"}
_SUMMARY = re.compile(
    r"(geo(metric)?|harmonic|grand)? ?(mean|average|avg|median|total|sum|min(imum)?|max(imum)?"
    r"|variance|sd|std|st(d|andard)?\W*(dev|err)\w*)\W*",
    re.IGNORECASE,
)
_OTHER_NAMES = {"benchmark": "workload", "units": "unit", "direction": "better"}
_DIRECTIONS: dict[str, Direction] = {"lower": "lower", "higher": "higher", "neither": "neither"}
_STATUSES = {
    "": True,
    "ok": True,
    "passed": True,
    "pass": True,
    "success": True,
    "fail": False,
    "failed": False,
    "error": False,
}


class Hints(NamedTuple):
    """What the command line says of a file."""

    unit: str | None = None
    better: str | None = None
    decimal: str | None = None
    ignore: Collection[str] = ()
    has_unlike_units: bool = False  # Then `better` is meant for those that have no direction.


def _passed_over(rows: list[Row]) -> set[str]:
    """The columns that only number or annotate a row."""
    columns = rows[0].cells.keys()
    for column in (_COUNTING | _NOTES) & columns:
        cells = [(row.place, row.cells.get(column, "")) for row in rows]
        # Among numbered rows, a word is a summary in any language.
        is_numbered = column in _COUNTING and any(text.isdecimal() for _, text in cells)
        for place, text in cells:
            if _SUMMARY.fullmatch(text) or (is_numbered and text and not re.search(r"\d", text)):
                raise HarnessError(f"{place}: '{text[:40]}' is a summary and no sample. Remove it.")
    # Row numbers never repeat. A column of the same name that does is a parameter.
    numbering = {
        column
        for column in {"row", "id", "index"} & columns
        if all(row.cells.get(column, "").isdecimal() for row in rows)
        and len({row.cells[column] for row in rows}) == len(rows)
    }
    return _COUNTING | _NOTES | numbering | (_FROM_LOAD if columns >= _FROM_LOAD else set())


def measurements(
    path: Path, system: str | None, told: Hints, spellings: dict[tuple[str, str], str] | None = None
) -> Iterator[Measured]:
    """Files that share `spellings` give a name as the first of them spelt it."""
    sheet = read_sheet(path, ["value"] if system else ["system", "value"])
    if system and "system" in sheet.remarks:
        raise HarnessError(f"{path} has a column `system`, so leave out `{system}=`")
    ignored = {"_".join(re.findall(r"\w+", name.lower())) for name in told.ignore}
    for name in ignored - sheet.remarks.keys():
        raise HarnessError(f"{path} has no column '{name}'. {suggest(name, sheet.remarks)}")
    renamed = {old: new for old, new in _OTHER_NAMES.items() if new not in sheet.remarks}
    rows = [
        Row(place, {renamed.get(k, k): cell for k, cell in cells.items() if k not in ignored})
        for place, cells in sheet.rows
    ]
    values = ((row.place, row.cells.get("value", "")) for row in rows)
    mark = decimals.MARKS.get(told.decimal or "") or decimals.find_mark(values, sheet.delimiter)
    spellings = {} if spellings is None else spellings
    passed_over = _passed_over(rows)
    rows = [
        Row(place, {k: c for k, c in cells.items() if k not in passed_over})
        for place, cells in rows
    ]
    units = (find_unit(name) for name in {row.cells.get("unit", "") for row in rows})
    told = told._replace(has_unlike_units=len({unit and unit.better for unit in units}) > 1)
    repetitions: Counter[object] = Counter()
    samples: dict[object, Measured] = {}
    for row in rows:
        try:
            one = _measured(row, sheet, system, told, mark, spellings)
        except (ValueError, Invalid) as error:
            raise HarnessError(f"{row.place}: {error}") from None
        # The nth value of each metric at a point belongs to its nth repetition.
        point = one.system, one.workload, tuple(one.params.items())
        repetitions[key := (point, *one.metrics)] += 1
        samples.setdefault((point, bool(one.failure), repetitions[key]), one).metrics.update(
            one.metrics
        )
    yield from samples.values()


def _measured(
    row: Row,
    sheet: Sheet,
    system: str | None,
    told: Hints,
    mark: str,
    spellings: dict[tuple[str, str], str],
) -> Measured:
    def name(column: str, default: str | None) -> str:
        """As it was first spelt."""
        if not (text := row.cells.get(column, default)):
            raise ValueError(
                f"it has no {column}. Fill that in, or remove the row if it is a total."
            )
        plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        return spellings.setdefault((column, plain), text)

    params = {
        column: _parameter(
            column, f"{name(column, None)} {sheet.remarks.get(column, '')}".strip(), mark
        )
        for column, text in row.cells.items()
        if text and column not in _MEANINGFUL
    }
    point = name("system", system), name("workload", "imported"), params
    origin = row.place.rpartition("/")[2]
    if (status := row.cells.get("status", "").lower()) not in _STATUSES:
        raise ValueError(f"the status '{status[:40]}' is neither ok nor failed")
    if (failure := row.cells.get("failure", "")).lower() in ("no", "false", "0", "none"):
        failure = ""
    if failure or not _STATUSES[status]:
        return Measured(*point, failure or "its status is failed", {}, origin)
    return Measured(
        *point, None, {name("metric", "value"): _metric(row, sheet, told, mark)}, origin
    )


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
    if number is not None and number.is_integer() and abs(number) < 2**53:
        return int(number) if not re.fullmatch(r"0\d+|.*[eE].*", text) else text
    # 5.10 is a version, and stays apart from 5.1.
    return number if str(number) == text.replace(mark, ".") and number is not None else text


def _metric(row: Row, sheet: Sheet, told: Hints, mark: str) -> Metric:
    text = row.cells.get("value", "")
    digits = decimals.plain(text, mark)
    if digits is None:
        raise ValueError(
            f"the value '{text[:40]}' is not a number. A unit goes in the column `unit`, and a "
            "sample that failed has `failed` in a column `status`."
        )
    stated = [name for name in (row.cells.get("unit"), sheet.remarks["value"]) if name]
    if sheet.remarks["value"] and told.unit:
        stated.append(told.unit)
    if len({find_unit(name) or name for name in stated}) > 1:
        raise ValueError(f"its unit is given as {' and as '.join(stated)}. Keep one.")
    if not (unit_name := stated[0] if stated else told.unit):
        raise ValueError("it has no unit, and none is assumed. Add a column `unit`, or use --unit.")
    unit = find_unit(unit_name)
    hint = None if told.has_unlike_units and unit and unit.better != "neither" else told.better
    direction = (row.cells.get("better") or hint or "").lower().removesuffix(" is better")
    if direction and direction not in _DIRECTIONS:
        raise ValueError(f"`better` is lower, higher or neither, and not '{direction[:40]}'")
    if not unit and not direction:
        raise ValueError(
            f"'{unit_name[:40]}' is no unit that we know, so say if lower or higher is better, "
            f"in a column `better` or with --better. Known are {', '.join(UNITS)}."
        )
    return (unit or Unit(unit_name, 1, "neither")).of(
        printed.number(digits), _DIRECTIONS.get(direction)
    )
