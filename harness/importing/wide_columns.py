"""Which columns of a wide table hold measurements. A guess that could be wrong is refused."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from harness.importing import columns, decimals
from harness.importing.sheet import Sheet
from harness.parsers.units import find_unit
from harness.support.errors import HarnessError

_PARAMETERS = re.compile(
    r"(n_?|num_)?(threads|connections|clients|concurrency|workers|processes|ranks|cpus|cores|jobs)"
    r"|((block|buffer|file|message|packet|payload|value)_?)?size|n|seed|version"
)
_WORKED_OUT = re.compile(
    r"(\w+_)?(overhead|ratio|speed_?up|slow_?down|change|diff|difference|delta)(_\w+)?"
    r"|(\w+_)?(sd|std|st(d|andard)?_?(dev|err)\w*|variance|ci)"
)
_BASELINES = {"baseline", "base", "vanilla", "stock", "native", "unpatched", "before", "old"}
_REPETITION = re.compile(rf"({'|'.join(columns.COUNTING)})_?\d+")


def value_columns(sheet: Sheet, has_a_unit: bool) -> list[str]:
    """`has_a_unit` is whether a column or an option gives one for all."""
    others = [name for name in sheet.rows[0].cells if name not in columns.MEANINGFUL]
    numeric = [name for name in others if _holds_numbers(sheet, name)]
    measured = [name for name in numeric if not _is_parameter(sheet, name)]
    for name in others:
        _refuse_if_worked_out(sheet, name, measured)
    for name in measured:
        if _looks_swept(sheet, name) and len(measured) > 1:
            raise HarnessError(
                f"{sheet.place}: {listed(sheet, measured)} hold numbers, but {sheet.titles[name]} "
                "could be a parameter. Name each column that was measured with --value."
            )
    unitless = [name for name in measured if not unit_in_heading(sheet, name)]
    if unitless and not has_a_unit:
        raise HarnessError(
            f"{sheet.place}: {listed(sheet, measured)} hold numbers, but no unit is given for "
            f"{listed(sheet, unitless)}, and none is assumed. Put it in the heading, as in "
            "`time (ms)`, or use --unit. Or name each column that was measured with --value."
        )
    if not measured:
        raise HarnessError(
            f"{sheet.place}: none of {listed(sheet, list(sheet.titles))} is `value`, or holds "
            "measurements as plain numbers. Name each that does with --value."
        )
    return measured


def listed(sheet: Sheet, names: Sequence[str]) -> str:
    return ", ".join(f"'{sheet.titles[name][:40]}'" for name in names[:20])


def unit_in_heading(sheet: Sheet, name: str) -> str:
    """As in `time (ms)`, `time_ms` or `cycles`."""
    last_word = re.split(r"[ _]", sheet.titles[name])[-1]
    # `latency_min` and `variant B` end in no unit.
    is_unit = find_unit(last_word) and last_word.lower() not in ("min", "b", "h")
    return sheet.remarks[name] or (last_word if is_unit else "")


def is_baseline(name: str) -> bool:
    return not _BASELINES.isdisjoint(name.split("_"))


def is_repetition(name: str) -> bool:
    return bool(_REPETITION.match(name))


def _texts(sheet: Sheet, name: str) -> list[str]:
    return [row.cells[name] for row in sheet.rows if row.cells[name]]


def _holds_numbers(sheet: Sheet, name: str) -> bool:
    """Or was meant to. A slip in its cells is then reported, and does not make a parameter."""
    texts = _texts(sheet, name)
    if not texts:
        return False
    has_a_unit = bool(find_unit(sheet.remarks[name]))
    return has_a_unit or any(map(_is_a_figure, texts)) or all(map(columns.says_failed, texts))


def _is_a_figure(text: str) -> bool:
    with_unit = re.fullmatch(r"[\d.,]+ ?(\D+)", text)
    return decimals.is_number(text) or bool(with_unit and find_unit(with_unit[1]))


def _is_parameter(sheet: Sheet, name: str) -> bool:
    if _PARAMETERS.fullmatch(name):
        # A size of its own on each system is a result, as a binary's is.
        return not (name == "size" and _is_own_on_each_system(sheet, name))
    first, *others = _by_system(sheet, name)
    is_constant = len(set(_texts(sheet, name))) == 1
    is_shared = bool(others) and (is_constant or all(texts == first for texts in others))
    return is_shared and not unit_in_heading(sheet, name) and not is_repetition(name)


def _by_system(sheet: Sheet, name: str) -> list[Counter[str]]:
    """How often each system has each value."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, cells in sheet.rows:
        if cells[name]:
            found[cells.get("system", "").casefold()][cells[name]] += 1
    return list(found.values())


def _is_own_on_each_system(sheet: Sheet, name: str) -> bool:
    first, *others = _by_system(sheet, name)
    return bool(others) and all(map(first.keys().isdisjoint, others))


def _looks_swept(sheet: Sheet, name: str) -> bool:
    """Whether its values look chosen, as 4 and 64 do under `block (KiB)`."""
    times = Counter(_texts(sheet, name))
    if len(times) < 2 or is_baseline(name) or is_repetition(name):
        return False
    first, *others = _by_system(sheet, name)
    if others:
        return all(times.keys() in (first.keys(), texts.keys()) for texts in others)
    if not all(re.fullmatch(r"[0-9]{1,18}", text) for text in times):
        return False
    are_round = all(int(text).bit_count() == 1 or re.fullmatch(r"[125]0*", text) for text in times)
    repeat_evenly = len(set(times.values())) == 1 and min(times.values()) > 1
    count_up = sorted(map(int, times)) in (list(range(len(times))), list(range(1, len(times) + 1)))
    return are_round or repeat_evenly or count_up


def _refuse_if_worked_out(sheet: Sheet, name: str, measured: Sequence[str]) -> None:
    """It is no sample, and as a parameter it would keep repetitions apart."""
    is_per_metric = "system" in sheet.titles and not any(map(is_repetition, measured))
    is_summary = columns.is_summary(name.replace("_", " ")) and not is_per_metric
    is_relative = any(re.fullmatch(r".*\d ?[%x\u00d7]", text) for text in _texts(sheet, name))
    is_named_so = _WORKED_OUT.fullmatch(name) and not (is_per_metric and sheet.remarks[name])
    if is_summary or is_relative or is_named_so:
        raise HarnessError(
            f"{sheet.place}: {listed(sheet, [name])} looks worked out from other figures. Leave it "
            f"out with --ignore {name}, or name each column that was measured with --value."
        )
