"""The events that were counted in an execution, as metrics."""

from harness.model.events import EACH_OPERATION, EVENTS, IN_ALL, INSTRUCTIONS, MODELLED_CYCLES
from harness.model.job import Counted
from harness.model.sample import Metric, Metrics


def metrics(counted: Counted) -> Metrics:
    events = dict(counted.events)
    if "user_instructions" in events and "kernel_instructions" in events:
        events[INSTRUCTIONS] = events["user_instructions"] + events["kernel_instructions"]
    unit = EACH_OPERATION if counted.operations > 0 else IN_ALL
    operations = counted.operations if counted.operations > 0 else 1

    def each(count: float, unit: str) -> Metric:
        # Where an overhead is subtracted, noise can leave less than nothing.
        return Metric(float(f"{max(count, 0) / operations:.7g}"), unit, "lower")

    found = {name: each(events[name], unit) for name in EVENTS if name in events}
    if counted.modelled_cycles is not None:
        found[MODELLED_CYCLES] = each(counted.modelled_cycles, "cycles")
    return found
