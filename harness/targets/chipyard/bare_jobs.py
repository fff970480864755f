"""Programs with no operating system, as images for Chipyard or FireSim: one for each."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence

from harness.build.cache import Cache, Facts
from harness.build.tools import Need
from harness.model.job import Execution, Job
from harness.model.program import Program
from harness.targets import Assignment, BuiltSystem
from harness.targets.bare.programs import BarePrograms, core_of
from harness.targets.chipyard import image

Simulate = Callable[[Job, Mapping[str, bytes], float], dict[str, Execution]]


class BareJobs:
    def __init__(self, assignment: Assignment) -> None:
        self.cores = {name: core_of(name, system) for name, system in assignment.systems.items()}
        self.programs = BarePrograms(assignment.programs)

    def needs(self) -> set[Need]:
        return self.programs.needs()

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        return self.programs.build_for(cache, self.cores)

    def inspect(self, job: Job, cache: Cache) -> Facts:
        return {}

    def run(self, job: Job, simulate: Simulate, slots: int) -> Generator[Execution, None, None]:
        for start in range(0, len(job.programs), slots):
            yield from self._batch(job, job.programs[start : start + slots], simulate)

    def _batch(
        self, job: Job, programs: Sequence[Program], simulate: Simulate
    ) -> Iterator[Execution]:
        named = {f"job{number}": program for number, program in enumerate(programs)}
        images: dict[str, bytes] = {}
        executions: dict[str, Execution] = {}
        for name, program in named.items():
            file, arguments = self.programs.command(program, self.cores[job.system], job.seed)
            try:
                images[name] = image.prepared(file, arguments, job.seed)
            except image.Unfit as error:
                executions[name] = Execution(str(error))
        if images:
            executions |= simulate(job, images, max(named[name].timeout for name in images))
        return (executions[name] for name in named)
