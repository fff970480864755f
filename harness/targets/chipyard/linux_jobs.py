"""A job under Linux, as one image for Chipyard or FireSim: a boot binary with its root inside."""

import contextlib
import functools
import io
import tempfile
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from harness.build.cache import Cache, Facts
from harness.build.tools import Need
from harness.model.job import Execution, Job
from harness.model.program import Program
from harness.targets import Assignment, BuiltSystem
from harness.targets.chipyard.bare_jobs import Simulate
from harness.targets.on_core.console import CoreConsole
from harness.targets.on_core.guests import CoreGuests, GuestSettings

_NO_LIMIT = 2**62


class LinuxJobs:
    def __init__(
        self, assignment: Assignment, settings: GuestSettings, max_cycles: int | None
    ) -> None:
        self.guests = CoreGuests(assignment, settings, max_cycles or _NO_LIMIT)
        self.cores = self.guests.cores

    def needs(self) -> set[Need]:
        return self.guests.needs()

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        return self.guests.build_for_cores(cache, "rtl")

    def inspect(self, job: Job, cache: Cache) -> Facts:
        return self.guests.first_boot(job, cache)

    def run(self, job: Job, simulate: Simulate, slots: int) -> Generator[Execution, None, None]:
        boot = functools.partial(self._boot, job, simulate)
        return self.guests.run(job, boot, CoreConsole.await_step)

    @contextlib.contextmanager
    def _boot(
        self, job: Job, simulate: Simulate, programs: Sequence[Program]
    ) -> Iterator[CoreConsole]:
        """The console is read once the simulation is over. It decides, and no verdict does."""
        binary = io.BytesIO()
        memory = self.guests.memory(job, programs, is_emulated=False)
        self.guests.board.firmware.write(binary, memory)
        boot_timeout = self.guests.settings.boot_timeout
        seconds = boot_timeout + sum(program.timeout for program in programs)
        (simulation,) = simulate(job, {"linux": binary.getvalue()}, seconds).values()
        with tempfile.TemporaryFile() as text, Path(job.log).open("ab", buffering=0) as log:
            # The last line shows only if the guest's records end before it.
            text.write(f"{simulation.stdout}\n{simulation.fault or ''}\n".encode())
            text.seek(0)
            guest = self.guests.explained(job.system)
            console = CoreConsole(text.fileno(), log, job.cancelled, guest)
            self.guests.await_start(job.system, console, boot_timeout)
            yield console
