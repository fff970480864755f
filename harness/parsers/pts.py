"""The Phoronix Test Suite's composite.xml. Its metrics are TEST.NAME, or `TEST on SYSTEM`.NAME."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from harness.model.fields import Direction
from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.printed import number, with_zeros_restored
from harness.parsers.text import Lines
from harness.parsers.tool import Tool, cut
from harness.parsers.units import PER_SECOND, UNITS, Unit, find_unit

_START = re.compile(r"<\?xml|<!DOCTYPE|<PhoronixTestSuite")
_END = "</PhoronixTestSuite>"
_DIRECTIONS: dict[str, Direction] = {"HIB": "higher", "LIB": "lower"}
_NAMES = {"s": "seconds", "B": "bytes", "B/s": "bytes_per_second", "1/s": "per_second"}


class Entry(NamedTuple):
    """One test on one system."""

    test: str
    system: str
    name: str
    failure: str | None
    mean: Metric | None
    trials: list[Metric]


def _text(element: Element, tag: str) -> str:
    return (element.findtext(tag) or "").strip()


def _scale(scale: str) -> tuple[str, Unit]:
    """The metric's name, and its unit. A scale that we do not know is kept as it is."""
    in_words = PER_SECOND.sub(" per second", scale).lower()
    slug = "_".join(re.findall(r"\w+", in_words)) or "value"
    each = re.fullmatch(r"(\w+)(?: per |/)(?:event|op|operation)", scale, re.IGNORECASE)
    unit = find_unit(each[1]) if each else None
    if unit and unit.base == "s":
        return "seconds_per_op", unit
    if re.fullmatch(r"(requests|messages|operations|sign|verify) per second", in_words):
        return slug, UNITS["1/s"]
    unit = find_unit(scale)
    if unit:
        return _NAMES.get(unit.base, slug), unit
    return slug, Unit(scale or "count", 1, "neither")


def _error(entry: Element) -> str | None:
    try:
        return str(json.loads(_text(entry, "JSON"))["error"] or "")[:200]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _entries(result: Element, test: str) -> Iterator[Entry]:
    name, unit = _scale(_text(result, "Scale"))
    better = _DIRECTIONS.get(_text(result, "Proportion"), "neither")
    is_verdict = "PASS_FAIL" in _text(result, "DisplayFormat")
    for entry in result.iterfind("Data/Entry"):
        system, value = _text(entry, "Identifier"), _text(entry, "Value")
        # Where only some trials failed, it has an error beside the mean of the survivors.
        error = _error(entry)
        if error or not value or (is_verdict and "FAIL" in value.upper()):
            yield Entry(test, system, name, error or "it has no result", None, [])
        elif not is_verdict:
            raw = filter(None, _text(entry, "RawString").split(":"))
            mean = unit.of(number(value), better)
            # PHP drops trailing zeros.
            trials = [unit.of(one, better) for one in with_zeros_restored(list(map(number, raw)))]
            yield Entry(test, system, name, None, mean, trials or [mean])


def entries(lines: Lines) -> list[Entry]:
    text = "\n".join(lines)
    start = _START.search(text)
    try:
        root = fromstring(text[start.start() if start else 0 :].partition(_END)[0] + _END, True)
    except DefusedXmlException:
        raise Invalid("the XML declares a document type or entities, which are refused") from None
    except (ParseError, ValueError) as error:
        raise Invalid(f"the XML is damaged or cut short: {error}") from None
    if _END not in text:
        raise Invalid("the XML is cut short")
    found: list[Entry] = []
    seen: Counter[tuple[str, str]] = Counter()
    for result in root.iterfind("Result"):
        if re.search("LINE_GRAPH|PLOT|IMAGE", _text(result, "DisplayFormat")):  # No one figure.
            continue
        profile = _text(result, "Identifier") or _text(result, "Title")
        test = f"{profile} {_text(result, 'Description')}".strip()
        name, _ = _scale(_text(result, "Scale"))
        seen[test, name] += 1
        if seen[test, name] > 1:
            test += f" #{seen[test, name]}"
        found += _entries(result, test)
    if not found:
        raise Invalid("the XML holds no result")
    if len({entry[:3] for entry in found}) < len(found):
        raise Invalid("the XML has two entries for one test on one system")
    return found


def _read(lines: Lines) -> Metrics:
    found = entries(lines)
    has_one_system = len({entry.system for entry in found}) == 1

    def label(entry: Entry) -> str:
        return entry.test if has_one_system else f"{entry.test} on {entry.system}"

    metrics = {f"{label(entry)}.{entry.name}": entry.mean for entry in found if entry.mean}
    failed = [entry for entry in found if entry.failure]
    if failed:
        first = f"{label(failed[0])[:200]}: {failed[0].failure}"
        count = f"{len(failed)} of {len(found)}"
        raise Invalid(f"{count} results failed, first {first}", printed=metrics)
    return metrics


def _split(lines: Lines) -> list[Lines]:
    roots = [number for number, line in enumerate(lines) if "<PhoronixTestSuite" in line]
    return cut(lines, [0, *roots[1:]]) if roots else []


parse = Tool("the Phoronix Test Suite (composite.xml)", _read, _split)
