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
    """This text says what the claim is about, for a reader of the file."""

    source: str
    """This says where the figure was published, such as `Table 3`."""

    published: float
    """This is the published figure. The key `of` says what kind of figure it is."""

    of: Literal["cost", "value", "difference", "crossover"] = "cost"
    """This says [what `published` is](experiments.md#claims): a cost, an absolute value in base
    units, a difference between two systems, or the value of a parameter at which one system
    overtakes another."""

    tolerance: Percent
    """The claim is reproduced if the measured figure is within this percentage of `published`."""

    fidelity: Fidelity
    """This is the kind of measurement that the published figure was. In a run of any other kind,
    the claim is `not-comparable`."""

    machine: NeededMachine | None = None
    """This describes the machine on which a published time was taken. On any other machine, the
    claim is `not-comparable`. It needs `fidelity: hardware`."""

    system: Name
    """The claim is about this system."""

    workload: Name
    """The claim is about this workload."""

    params: dict[Variable, Param] = {}
    """The claim covers the workload's benchmarks that have these values. If any of those was not
    measured, the claim is `not-comparable`.

    Default: all of the workload's benchmarks.
    """

    metric: str | None = None
    """The claim is about this metric.

    Default: the workload's main metric.
    """

    against: Name | None = None
    """For a `difference` or a `crossover`, this is the other system.

    Default: the baseline of `system`.
    """

    along: Variable | None = None
    """For a `crossover`, which needs it, this is the parameter whose value `published` is. The
    parameter's values must be numbers."""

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
