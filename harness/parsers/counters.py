"""A file of counters, such as /proc/vmstat: a name and a whole number on each line."""

import re

from harness.model.sample import COUNTER_PREFIX, Metric, Metrics
from harness.parsers import Invalid

_LINE = re.compile(r"^([^\s:]+):?[ \t]+(-?\d{1,20})[ \t\r]*$", re.MULTILINE)


def rises(before: str, after: str) -> Metrics:
    earlier, later = (dict(_LINE.findall(text)) for text in (before, after))
    if not later:
        raise Invalid("the system's `counters` file cannot be read, or has no `NAME NUMBER` line")
    return {
        COUNTER_PREFIX + name: Metric(int(value) - int(earlier.get(name, 0)), "count", "neither")
        for name, value in later.items()
    }
