"""Turns what a program did into a sample or a check's outcome. A failure never gives a number."""

import math
import re

from harness.model.events import EVENTS
from harness.model.job import Execution
from harness.model.sample import UNSUPPORTED, Metric, Metrics, Observation, Outcome, Profile
from harness.parsers import Invalid, counters, outcome
from harness.runner import event_metrics, in_cycles
from harness.runner.plan import Placement, Probe, Step
from harness.support.errors import last_lines, suggest
from harness.workloads import CountsOperations

_NO_EVENT = "That event was not counted. Hardware needs `events=true`, and a counter for it."


def _with_output(reason: str, execution: Execution) -> str:
    output = last_lines(f"{execution.stdout}\n{execution.stderr}", 8)
    return "\n".join(filter(None, [reason, output]))


def read_metrics(
    step: Step, headline: str | None, execution: Execution
) -> tuple[str | None, Metrics, float | None]:
    """The reason for a failure, the metrics, and the idle share."""
    try:
        if execution.fault:
            raise Invalid(execution.fault)
        metrics, idle_share = step.family.read(execution)
        if not metrics or not all(map(_is_sound, metrics.values())):
            raise Invalid("the parser gave no metric, or one that is not a finite `Metric`")
        if execution.is_idle_share_measured:
            idle_share = max(idle_share or 0, _idle_outside_marks(metrics, execution))
        if execution.events is not None:
            metrics = in_cycles.metrics(step, headline, execution, metrics)
        if execution.counted and UNSUPPORTED not in metrics:
            metrics = metrics | _events(step, execution, taken=metrics)
        if execution.counters:
            metrics = metrics | counters.rises(*execution.counters)
        if headline and headline not in metrics:
            hint = _NO_EVENT if headline in EVENTS else suggest(headline, metrics)
            raise Invalid(f"there is no metric '{headline}'. {hint}")
    except Invalid as error:
        return _with_output(str(error), execution), {}, execution.idle_share
    except Exception as error:  # A user's parser may raise anything; the output must be kept.
        return _with_output(f"the parser raised {error!r}", execution), {}, execution.idle_share
    return None, metrics, idle_share


def _idle_outside_marks(metrics: Metrics, execution: Execution) -> float:
    """A time that is longer than all of the command's work has waiting in it."""
    times = [one for one in metrics.values() if (one.unit, one.better) == ("s", "lower")]
    longest = max((one.value - one.resolution for one in times), default=0)
    return 1 - (execution.seconds or 0) / longest if longest > 0 else 0


def _events(step: Step, execution: Execution, taken: Metrics) -> Metrics:
    """A program's own metric keeps its name."""
    counted = execution.counted
    assert counted
    if not counted.operations and isinstance(step.family, CountsOperations):
        counted = counted._replace(operations=step.family.operations(execution))
    return {name: one for name, one in event_metrics.metrics(counted).items() if name not in taken}


def _is_sound(metric: object) -> bool:
    return (
        isinstance(metric, Metric)
        and math.isfinite(metric.value)
        and metric.better in ("lower", "higher", "neither")
        and 0 <= metric.resolution < math.inf
    )


def read_profile(system: str, step: Step, execution: Execution) -> Profile:
    point = (system, step.workload, step.params)
    if execution.fault or not execution.stacks or not execution.stacks.amounts:
        reason = execution.fault or "it was too brief to be sampled"
        return Profile(*point, _with_output(reason, execution._replace(stdout="")), "", {})
    return Profile(*point, None, *execution.stacks)


def _read_probe(execution: Execution, label: str = "") -> outcome.Probe:
    try:
        if execution.fault:
            raise Invalid(execution.fault)
        if outcome.has_counts(execution.stderr):
            raise Invalid("it printed its counts to standard error, and not to standard output")
        return outcome.parse(execution.stdout)
    except Invalid as error:
        raise Invalid(_with_output(f"{label}{error}", execution)) from None


def observe(placement: Placement, probe: Probe, executions: list[Execution]) -> Observation:
    check = probe.check
    observed: Outcome
    try:
        observed, detail, attempts, successes = _read_probe(executions[0])
        if check.chance and attempts is None and observed != "unsupported":
            reason = "it has a `chance`, but printed no `attempts: N` and `successes: N`"
            raise Invalid(_with_output(reason, executions[0]))
        if observed == "blocked" and attempts and successes and successes / attempts > check.chance:
            observed, detail = "allowed", f"which is more than its `chance` of {check.chance:g}"
        if observed == "blocked" and check.reason and not re.search(check.reason, detail):
            raise Invalid(f"it was blocked by '{detail}', not for the reason '{check.reason}'")
        if check.twin and observed != "unsupported":
            twin = _read_probe(executions[1], "its legitimate twin failed: ")
            if twin.outcome != "allowed":
                raise Invalid(f"its legitimate twin was {twin.outcome} {twin.detail}".rstrip())
    except Invalid as error:
        observed, detail, attempts, successes = "error", str(error), None, None
    expected = check.expect[placement.system]
    where = (placement.kind, placement.target.traits.fidelity)
    outcomes = (expected, observed, observed == expected, detail)
    return Observation(probe.name, placement.system, *outcomes, *where, attempts, successes)
