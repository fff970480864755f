"""A claim: a published figure, and what it takes to judge it."""

from typing import Literal

from pydantic import field_validator, model_validator
from typing_extensions import Self

from harness.model.architecture import ARCHITECTURES
from harness.model.fields import Fidelity, Name, Param, Percent, Record, Variable
from harness.model.hardware import NeededMachine
from harness.model.sample import Params
from harness.model.workload import size_in_bytes
from harness.support.errors import suggest


class Claim(Record):
    """Several matching points of the workload are judged by their geometric mean."""

    description: str = ""
    source: str
    published: float
    of: Literal["cost", "value", "difference", "crossover"] = "cost"
    tolerance: Percent
    fidelity: Fidelity
    machine: NeededMachine | None = None
    system: Name
    workload: Name
    params: dict[Variable, Param] = {}
    metric: str | None = None
    against: Name | None = None  # For a difference or a crossover, in place of the baseline.
    along: Variable | None = None  # The parameter whose value a crossover is.

    @field_validator("params")
    @classmethod
    def _normalise(cls, params: Params) -> Params:
        return params | {"size": size_in_bytes(params["size"])} if "size" in params else params

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        if self.machine and self.fidelity != "hardware":
            raise ValueError("`machine` needs `fidelity: hardware`")
        arch = self.machine and self.machine.arch
        if arch and arch not in ARCHITECTURES:
            raise ValueError(f"unknown arch '{arch}'. {suggest(arch, ARCHITECTURES)}")
        if self.against and self.of not in ("difference", "crossover"):
            raise ValueError("`against` needs `of: difference` or `of: crossover`")
        if (self.of == "crossover") != bool(self.along):
            raise ValueError("`of: crossover` and `along`, a parameter's name, go together")
        if self.along in self.params:
            raise ValueError(f"a crossover lies along {self.along}, so `params` cannot fix it")
        return self
