"""Workload families: how each is started, awaited and stopped, and how its result is read."""

from typing import Protocol

from harness.model.job import Execution
from harness.model.program import Program
from harness.model.sample import Metrics
from harness.model.workload import Workload
from harness.support import plugins

FAMILIES = {
    "command": "harness.workloads.command:CommandFamily",
    "server": "harness.workloads.server:ServerFamily",
}


class Family(Protocol):
    """Made for one point of a workload's matrix, with its cases already applied."""

    def __init__(self, workload: Workload) -> None: ...

    def program(self) -> Program:
        """What the target runs. The runner adds the parameters to its environment."""

    def read(self, execution: Execution) -> tuple[Metrics, float | None]:
        """The metrics, and the idle share of the time that they cover. May raise `Invalid`."""


def family_of(workload: Workload) -> Family:
    family: Family = plugins.find("workload family", workload.family, FAMILIES)(workload)
    return family
