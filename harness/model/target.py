"""A target as an experiment names it."""

from typing import Any

from pydantic import ConfigDict

from harness.model.fields import Plugin, Record

SIMULATING_KINDS = ("chipyard", "firesim", "verilator")


class TargetSpec(Record):
    """Every other key is a setting, which the target of that kind validates."""

    model_config = ConfigDict(extra="allow")

    kind: Plugin
    """This is `local`, `static`, `qemu`, `ssh`, `verilator`, `chipyard` or `firesim`, or
    `FILE.py:NAME` for a target of your own. You seldom write it, since the shipped target of each
    name sets it.

    Default: the kind of the target that you are changing.
    """

    description: str = ""
    """`harness list` shows this text beside the target's name."""

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.model_extra or {})
