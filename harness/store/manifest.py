"""`run.json`: what a run is, apart from what it measured."""

from typing import Literal

from harness.model.events import MODELLED_CYCLES
from harness.model.fields import Fidelity, Name, Record
from harness.model.hardware import Hardware
from harness.store.outline import Outline

FORMAT = 2

Status = Literal["complete", "partial", "failed"]


class SystemRecord(Record):
    target: str
    fidelity: Fidelity
    machine: str
    deterministic: bool
    facts: dict[str, str]
    load: float | None = None  # For each processor at the start, of a machine that ssh reached.
    hardware: Hardware | None = None


class Revision(Record):
    """The commit that a run measured."""

    commit: str
    subject: str
    committed: int  # In seconds since 1970.
    depth: int  # How many first parents lead here. It orders commits made in one second.
    has_changes: bool


class Inputs(Record):
    """The files that the experiment reads. A name is ROOT/PATH, as in the run's `inputs/`."""

    roots: dict[Name, str] = {}  # Where each was.
    folders: tuple[str, ...] = ()  # Those of which every file counts.
    files: dict[str, str] = {}  # Each with its SHA-256.


class ClusterJob(Record):
    part: str  # What it was to do.
    job: str = ""  # Slurm's number, and its node, if it began.
    node: str = ""
    failure: str | None = None


class Manifest(Record):
    format: int = FORMAT
    status: Status = "partial"
    # How many lines it had at its end, by which a loss is noticed.
    sample_count: int | None = None
    check_count: int | None = None
    checks_only: bool = False
    imported: bool = False  # Its systems did not run side by side, so its blocks are no pairs.
    started: str
    harness: str
    overrides: tuple[str, ...]
    host: dict[str, str]
    home: str = ""  # Of whoever made it, so that pages can leave that path out.
    experiment: Outline
    revision: Revision | None = None
    inputs: Inputs | None = None
    launcher: tuple[str, ...] = ()  # The overrides that sent it to a cluster.
    jobs: tuple[ClusterJob, ...] = ()
    # Empty until the builds are done. The second holds the targets that only checks use.
    systems: dict[str, SystemRecord] = {}
    check_systems: dict[str, SystemRecord] = {}

    @property
    def failed_jobs(self) -> list[ClusterJob]:
        """Those that still keep the run from finishing."""
        latest = {job.part: job for job in self.jobs if self.status == "partial"}
        return [job for job in latest.values() if job.failure]

    def fidelity_of(self, system: str, workload: str, metric: str) -> Fidelity:
        own = self.systems[system].fidelity
        if (own, metric) == ("instruction-count", MODELLED_CYCLES):
            return "modelled"
        is_static = self.experiment.workloads[workload].static and own != "modelled"
        return "static" if is_static else own

    @property
    def roots(self) -> dict[str, str]:
        return self.inputs.roots if self.inputs else {}

    @property
    def is_built(self) -> bool:
        return bool(self.systems or self.check_systems)
