"""A target as an experiment names it."""

from typing import Any

from pydantic import ConfigDict

from harness.model.fields import Plugin, Record

SIMULATING_KINDS = ("chipyard", "firesim", "verilator")


class TargetSpec(Record):
    """Every other key is a setting, which the target of that kind validates."""

    model_config = ConfigDict(extra="allow")

    kind: Plugin
    description: str = ""

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.model_extra or {})
