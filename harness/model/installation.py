"""As much of an experiment as says which cores go to which targets."""

from collections.abc import Iterator

from harness.model.fields import Name, Names, Record, Texts
from harness.model.sample import Expected
from harness.model.system import Kernel, System
from harness.model.target import TargetSpec

# All that is read of each member. The rest may need files that are yet to be made, or are gone.
KEYS_READ = {
    "systems": ("core", "kernel", "target", "model", "expect"),
    "workloads": ("systems",),
    "checks": ("target", "expect"),
}


class WorkloadPlace(Record):
    systems: Names = ()


class CheckPlace(Record):
    target: TargetSpec | None = None
    expect: dict[Name, Expected] = {}


class Installation(Record):
    target: TargetSpec
    kernel: Kernel
    systems: dict[Name, System]
    workloads: dict[Name, WorkloadPlace] = {}
    checks: dict[Name, CheckPlace] = {}
    only: Texts = ()

    def targets_of(self, name: str) -> Iterator[TargetSpec]:
        """Those on which a run would place the system."""
        system = self.systems[name]
        if system.model:
            return
        own = system.target or self.target
        wanted = self.only or [*self.workloads, *self.checks]
        for key, workload in self.workloads.items():
            if key in wanted and name in (workload.systems or self.systems):
                yield own
        for key, check in self.checks.items():
            if key in wanted and (name in check.expect or key in system.expect):
                yield check.target or own
