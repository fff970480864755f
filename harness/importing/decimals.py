"""Numbers as spreadsheets write them, where a comma may mark decimals or thousands."""

import re
from collections.abc import Iterable

from harness.support.errors import HarnessError

MARKS = {"point": ".", "comma": ","}


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{other} '\u00a0\u202f\u2019])\d{{3}}(?:(?P=gap)\d{{3}})*"
    digits = rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+]?(?:{digits})(?:[eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def plain(text: str, mark: str) -> str | None:
    """The same digits with a decimal point and no groups, if the text is a number."""
    match = _PATTERNS[mark].fullmatch(text)
    if not match:
        return None
    return text.replace(match["gap"] or " ", "").replace(mark, ".")


def read(text: str, mark: str) -> float | None:
    digits = plain(text, mark)
    return None if digits is None else float(digits)


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _PATTERNS.values())


def find_mark(cells: Iterable[tuple[str, str]], delimiter: str) -> str:
    """The decimal mark that the cells show. Each comes with its place, for the error."""
    only_with: dict[str, str] = {}
    doubtful = usual = None
    for place, text in cells:
        point, comma = read(text, "."), read(text, ",")
        if (point is None) != (comma is None):
            only_with.setdefault("." if comma is None else ",", f"'{text}' ({place})")
        elif point != comma:
            doubt = f"{place}: '{text}' could be {point:g} or {comma:g}"
            # Between commas, a point is the usual mark, unless another cell says otherwise.
            if delimiter == "," and "." in text:
                usual = usual or doubt
            else:
                doubtful = doubtful or doubt
    if len(only_with) == 2:
        raise HarnessError(
            f"{only_with['.']} has a decimal point, and {only_with[',']} a decimal comma. "
            "Use one of them throughout."
        )
    if usual and "," in only_with:
        doubtful, only_with = f"{usual}, since {only_with[',']} has a decimal comma", {}
    if doubtful and not only_with:
        raise HarnessError(f"{doubtful}. Say which with --decimal point or --decimal comma.")
    return next(iter(only_with), ".")
