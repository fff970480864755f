"""A check: a probe that tries an access, and the outcome expected on each system."""

from typing import Annotated

from pydantic import Field

from harness.model.fields import Command, Name, Regex
from harness.model.program import Program
from harness.model.sample import Expected
from harness.model.target import TargetSpec


class Check(Program):
    description: str = ""
    """The report shows this text for the check."""

    expect: dict[Name, Expected]
    """This gives the outcome that each system must have, and the check runs on those systems alone.
    It may be `{}` if the systems name the check in their own `expect`."""

    reason: Regex | None = None
    """When the probe prints `outcome: blocked WHY`, the `WHY` must match this expression. Otherwise
    the outcome is `error`."""

    chance: Annotated[float, Field(ge=0, lt=1)] = 0
    """This share of the probe's attempts may succeed while the outcome stays `blocked`. If it is
    above 0, the probe must print `attempts: N` and `successes: N`."""

    twin: Command | None = None
    """This is the control: the legitimate form of the same access. It must print `outcome: allowed`
    on every system that supports the access, which shows that the system does not simply refuse
    everything."""

    target: TargetSpec | None = None
    """This is another target for this check alone, or changes to the experiment's target, such as
    `{accel: tcg, cpus: 2}` for a race."""
