"""The project's own format: `metric: NAME VALUE UNIT [lower|higher|neither]`, one to a line."""

from harness.model.fields import Direction
from harness.model.sample import Metric, Metrics
from harness.parsers import Invalid
from harness.parsers.units import SECONDS, number

# Each unit's base unit, its factor, and the direction that it usually has.
_UNITS: dict[str, tuple[str, float, Direction]] = {
    **{unit: ("s", factor, "lower") for unit, factor in SECONDS.items() if unit != "m"},
    "1/s": ("1/s", 1, "higher"),
    "B/s": ("B/s", 1, "higher"),
    "B": ("B", 1, "lower"),
    "cycles": ("cycles", 1, "lower"),
    "count": ("count", 1, "neither"),
    "ratio": ("ratio", 1, "neither"),
}
_DIRECTIONS: dict[str, Direction] = {"lower": "lower", "higher": "higher", "neither": "neither"}


def parse(output: str) -> Metrics:
    metrics: Metrics = {}
    for line in output.splitlines():
        if not line.startswith("metric:"):
            continue
        fields = line.removeprefix("metric:").split()
        if len(fields) not in (3, 4) or (fields[3:] and fields[3] not in _DIRECTIONS):
            raise Invalid(f"'{line[:80]}' is not `metric: NAME VALUE UNIT [lower|higher|neither]`")
        name, value, unit = fields[:3]
        if unit not in _UNITS:
            raise Invalid(f"unknown unit '{unit[:40]}'; known are {', '.join(_UNITS)}")
        if name in metrics:
            raise Invalid(f"the metric {name[:80]} was printed twice")
        base, factor, usual = _UNITS[unit]
        better = _DIRECTIONS[fields[3]] if fields[3:] else usual
        metrics[name] = Metric(number(value) * factor, base, better)
    if not metrics:
        raise Invalid("it printed no `metric: NAME VALUE UNIT` line")
    return metrics
