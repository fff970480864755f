"""A sample's metrics under Linux on a simulated core, where a nanosecond is a cycle."""

from harness.model.events import EACH_OPERATION, EVENTS, IN_ALL
from harness.model.job import Execution
from harness.model.sample import COUNTER_PREFIX, Metric, Metrics
from harness.runner.plan import Step

CYCLES_PER_SECOND = 1e9


def metrics(step: Step, headline: str | None, execution: Execution, parsed: Metrics) -> Metrics:
    assert execution.events is not None and execution.cycles is not None
    if parsed == {"cycles": Metric(execution.cycles, "cycles", "lower")}:  # It has no parser.
        events = {name: Metric(n, IN_ALL, "lower") for name, n in execution.events.items()}
        return {headline if headline == "time_seconds" else "cycles": parsed["cycles"]} | events
    found = {_name(name, headline, parsed): _converted(metric) for name, metric in parsed.items()}
    found = dict(map(_as_event, found.items()))
    if not step.program.marks_set_up:  # Or these would start wherever the program chose.
        whole = {"cycles": execution.cycles} | execution.events
        found |= {COUNTER_PREFIX + name: Metric(n, "count", "neither") for name, n in whole.items()}
    return found


def _as_event(named: tuple[str, Metric]) -> tuple[str, Metric]:
    """What `print_counts` of marks.h printed gets the name that it has on every other target."""
    name, metric = named
    event = name.removesuffix("_per_op")
    if event != name and event in EVENTS and metric.unit == "count":
        return event, Metric(metric.value, EACH_OPERATION, "lower")
    return named


def _name(name: str, headline: str | None, parsed: Metrics) -> str:
    """A workload's `metric` keeps its name, so that the experiment needs no change."""
    renamed = name.replace("seconds", "cycles") if parsed[name].unit == "s" else name
    if headline in parsed and name != headline:
        return name if renamed in parsed else renamed
    if headline and renamed == headline.replace("seconds", "cycles"):
        return headline
    return name if renamed in parsed else renamed


def _converted(metric: Metric) -> Metric:
    if metric.unit != "s":
        return metric
    value, resolution = metric.value * CYCLES_PER_SECOND, metric.resolution * CYCLES_PER_SECOND
    return Metric(value, "cycles", metric.better, resolution)
