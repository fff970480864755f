"""A claim: a published figure, and what it takes to judge it."""

from typing import Literal

from pydantic import field_validator

from harness.model.fields import Fidelity, Name, Param, Percent, Record, Variable
from harness.model.workload import Params, size_in_bytes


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

    @field_validator("params")
    @classmethod
    def _normalise(cls, params: Params) -> Params:
        return params | {"size": size_in_bytes(params["size"])} if "size" in params else params
