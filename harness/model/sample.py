"""What a run measures. These are tuples, since a run may hold a million of them."""

from typing import NamedTuple

from harness.model.check import Expected, Outcome
from harness.model.fields import Direction
from harness.model.workload import Params


class Metric(NamedTuple):
    value: float
    unit: str
    better: Direction
    # The step of the last digit that was printed, in the same unit. 0 if exact or not known.
    resolution: float = 0.0


Metrics = dict[str, Metric]

# Starts the name of a metric that is the rise in one of its system's `counters`.
COUNTER_PREFIX = "counters."
# The metric that a workload gives in place of its others, where its system cannot do the work.
UNSUPPORTED = "unsupported"


class Sample(NamedTuple):
    """One execution of one point of a workload. A failure has a reason and no metrics."""

    block: int
    system: str
    workload: str
    params: Params
    seed: int
    position: int
    failure: str | None
    metrics: Metrics
    idle_share: float | None

    @property
    def point(self) -> tuple[str, tuple[object, ...]]:
        return self.workload, tuple(self.params.values())


class Profile(NamedTuple):
    """Where the work of one point on one system went. A failure has a reason and no stacks."""

    system: str
    workload: str
    params: Params
    failure: str | None
    unit: str
    stacks: dict[str, float]


class Observation(NamedTuple):
    """What one check saw on one system."""

    name: str
    system: str
    expected: Expected
    observed: Outcome
    ok: bool
    detail: str
    target: str
    fidelity: str
    attempts: int | None = None
    successes: int | None = None
