"""The project's own format: `metric: NAME VALUE UNIT [lower|higher|neither]`, one to a line."""

from harness.model.sample import Metrics
from harness.parsers import Invalid
from harness.parsers.printed import number
from harness.parsers.units import DIRECTIONS, UNITS


def parse(output: str) -> Metrics:
    metrics: Metrics = {}
    for line in output.splitlines():
        if not line.startswith("metric:"):
            continue
        fields = line.removeprefix("metric:").split()
        if len(fields) not in (3, 4) or (fields[3:] and fields[3] not in DIRECTIONS):
            raise Invalid(f"'{line[:80]}' is not `metric: NAME VALUE UNIT [lower|higher|neither]`")
        name, value, unit = fields[:3]
        if unit not in UNITS:
            raise Invalid(f"unknown unit '{unit[:40]}'; known are {', '.join(UNITS)}")
        if name in metrics:
            raise Invalid(f"the metric {name[:80]} was printed twice")
        better = DIRECTIONS[fields[3]] if fields[3:] else None
        metrics[name] = UNITS[unit].of(number(value), better)
    if not metrics:
        raise Invalid("it printed no `metric: NAME VALUE UNIT` line")
    return metrics
