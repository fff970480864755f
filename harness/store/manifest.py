"""`run.json`: what a run is, apart from what it measured."""

from typing import Literal

from harness.model.experiment import Experiment
from harness.model.fields import Fidelity, Record

FORMAT = 1

Status = Literal["complete", "partial", "failed"]


class SystemRecord(Record):
    target: str
    fidelity: Fidelity
    machine: str
    deterministic: bool
    facts: dict[str, str]


class Manifest(Record):
    format: int = FORMAT
    status: Status = "partial"
    checks_only: bool = False
    imported: bool = False  # Its systems did not run side by side, so its blocks are no pairs.
    started: str
    harness: str
    overrides: tuple[str, ...]
    host: dict[str, str]
    experiment: Experiment
    # Empty until the builds are done. The second holds the targets that only checks use.
    systems: dict[str, SystemRecord] = {}
    check_systems: dict[str, SystemRecord] = {}

    @property
    def is_built(self) -> bool:
        return bool(self.systems or self.check_systems)
