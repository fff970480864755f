"""Makes a run from results that were measured elsewhere."""

from typing import NamedTuple

from harness.model.sample import Metrics, Params


class Measured(NamedTuple):
    """One execution. Those of one system at one point are its repetitions."""

    system: str
    workload: str
    params: Params
    failure: str | None
    metrics: Metrics
    origin: str  # Its file, and its place there.
