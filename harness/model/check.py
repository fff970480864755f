"""A check: a probe that tries an access, and the outcome expected on each system."""

from typing import Annotated

from pydantic import Field

from harness.model.fields import Command, Name, Regex
from harness.model.program import Program
from harness.model.sample import Expected
from harness.model.target import TargetSpec


class Check(Program):
    description: str = ""
    expect: dict[Name, Expected]  # It may be empty, where the systems say what they expect.
    reason: Regex | None = None
    chance: Annotated[float, Field(ge=0, lt=1)] = 0
    twin: Command | None = None
    target: TargetSpec | None = None
