"""A claim: a published figure, and what it takes to judge it."""

from typing import Literal

from harness.model.fields import Fidelity, Name, Param, Percent, Record, Variable


class Claim(Record):
    """Several matching points of the workload are judged by their geometric mean."""

    description: str = ""
    source: str
    published: float
    of: Literal["cost", "value"] = "cost"
    tolerance: Percent
    fidelity: Fidelity
    system: Name
    workload: Name
    params: dict[Variable, Param] = {}
    metric: str | None = None
