"""What `harness parse` prints."""

from collections.abc import Sequence
from typing import Any

from harness.model.sample import describe
from harness.parsers.tool import Reading


def _one(reading: Reading) -> dict[str, Any]:
    return {
        "valid": reading.failure is None,
        "reason": reading.failure,
        "metrics": {name: metric.value for name, metric in reading.metrics.items()},
        "units": {name: metric.unit for name, metric in reading.metrics.items()},
        "settings": reading.settings,
    }


def as_json(readings: Sequence[Reading]) -> dict[str, Any]:
    """Several runs are never merged: their metrics are run1.NAME and so on."""
    if len(readings) == 1:
        return _one(readings[0])
    numbered = list(enumerate(readings, 1))
    failure = next((f"run {n}: {one.failure}" for n, one in numbered if one.failure), None)
    metrics = {f"run{n}.{name}": m for n, one in numbered for name, m in one.metrics.items()}
    return _one(Reading(failure, metrics, {})) | {"runs": list(map(_one, readings))}


def as_text(readings: Sequence[Reading]) -> str:
    lines = []
    for number, reading in enumerate(readings, 1):
        title = f"Run {number} of {len(readings)}" if readings[1:] else "The run"
        title += f" ({describe(reading.settings)})" if reading.settings else ""
        verdict = f"not valid: {reading.failure}" if reading.failure else "valid."
        lines.append(f"{title} is {verdict}")
        if reading.failure and reading.metrics:
            lines.append("It printed these, which must not be counted:")
        width = min(max(map(len, reading.metrics), default=0), 60)
        for name, metric in reading.metrics.items():
            lines.append(f"  {name:{width}}  {metric.value:.10g} {metric.unit}")
    return "\n".join(lines)
