"""Numbers and units as tools print them. An unknown unit is never guessed."""

import math
from collections.abc import Mapping

from harness.parsers import Invalid

SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
BINARY_BYTES = {f"{prefix}B": 1024.0**power for power, prefix in enumerate(["", *"KMGTP"])}


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise Invalid(f"'{text[:40]}' is not a finite number")
    return value


def quantity(text: str, units: Mapping[str, float]) -> float:
    """`1.5ms` in the base unit of `units`."""
    unit = text.lstrip("0123456789.+-")
    if unit not in units:
        raise Invalid(f"'{text[:40]}' has an unknown unit; known are {', '.join(units)}")
    return number(text.removesuffix(unit)) * units[unit]
