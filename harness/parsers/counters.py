"""A file of counters, such as /proc/vmstat: a name and a whole number on each line."""

import re

from harness.model.sample import COUNTER_PREFIX, Metric, Metrics
from harness.parsers import Invalid

# A line with no end may have been cut short.
_LINE = re.compile(r"^([^\s:]+):?[ \t]+(-?\d{1,20})[ \t\r]*\n", re.MULTILINE)


def rises(before: str, after: str) -> Metrics:
    earlier, later = (dict(_LINE.findall(text)) for text in (before, after))
    if not earlier.keys() & later.keys():
        raise Invalid("the system's `counters` file cannot be read, or has no `NAME NUMBER` line")
    return {
        COUNTER_PREFIX + name: Metric(int(value) - int(earlier[name]), "count", "neither")
        for name, value in later.items()
        if name in earlier
    }
