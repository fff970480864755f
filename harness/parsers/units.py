"""Numbers and units as tools print them. An unknown unit is never guessed."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from harness.model.fields import Direction
from harness.model.sample import Metric
from harness.parsers import Invalid

SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
BINARY_BYTES = {f"{prefix}B": 1024.0**power for power, prefix in enumerate(["", *"KMGTP"])}

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Unit(NamedTuple):
    base: str
    factor: float
    better: Direction  # The direction that it usually has.

    def of(self, value: float, better: Direction | None = None) -> Metric:
        return Metric(_finite(value * self.factor), self.base, better or self.better)


_BYTES = {"B": 1.0, "kB": 1e3, "MB": 1e6, "GB": 1e9, "KiB": 2.0**10, "MiB": 2.0**20, "GiB": 2.0**30}
UNITS: dict[str, Unit] = {
    **{name: Unit("s", factor, "lower") for name, factor in SECONDS.items() if name != "m"},
    "min": Unit("s", 60, "lower"),
    "1/s": Unit("1/s", 1, "higher"),
    **{f"{name}/s": Unit("B/s", factor, "higher") for name, factor in _BYTES.items()},
    **{name: Unit("B", factor, "lower") for name, factor in _BYTES.items()},
    "cycles": Unit("cycles", 1, "lower"),
    "count": Unit("count", 1, "neither"),
    "ratio": Unit("ratio", 1, "neither"),
}
_SPELLINGS = {
    "ns": "nsec nanosecond nanoseconds",
    "us": "usec \u00b5s \u03bcs microsecond microseconds",
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds",
    "min": "minute minutes",
    "h": "hour hours",
    "1/s": "/s hz ops/s ops/sec op/s req/s req/sec requests/s requests/sec rps",
    "cycles": "cycle",
    "count": "",
    "ratio": "",
}
_IN_ANY_CASE = {
    spelling.casefold(): name
    for name, more in _SPELLINGS.items()
    for spelling in (name, *more.split())
} | {"byte": "B", "bytes": "B", "byte/s": "B/s", "bytes/s": "B/s"}


def find_unit(text: str) -> Unit | None:
    """Letter case counts only in multiples of bytes, where it tells them from bits."""
    return UNITS.get(_IN_ANY_CASE.get(text.casefold(), text))


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise Invalid("a value is too large to be a finite number")
    return value


def number(text: str) -> float:
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text)):
        raise Invalid(f"'{text[:40]}' is not a finite number")
    return value


def amount(text: str, factor: float = 1) -> float:
    """A number that cannot be negative."""
    if (value := number(text)) < 0:
        raise Invalid(f"'{text[:40]}' is negative")
    return _finite(value * factor)


def quantity(text: str, units: Mapping[str, float]) -> float:
    """`1.5ms` in the base unit of `units`."""
    unit = text.lstrip("0123456789.+-")
    if unit.startswith(("nan", "inf")):
        raise Invalid(f"'{text[:40]}' is not a finite number")
    if unit not in units:
        raise Invalid(f"'{text[:40]}' has an unknown unit; known are {', '.join(units)}")
    return amount(text.removesuffix(unit), units[unit])


def rate(value: float, unit: str = "1/s") -> Metric:
    return Metric(_finite(value), unit, "higher")


def seconds(value: float) -> Metric:
    return Metric(_finite(value), "s", "lower")


def count(value: float) -> Metric:
    return Metric(value, "count", "neither")
