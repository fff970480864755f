"""What both targets do with a checkout of Chipyard, here or on another machine."""

import abc
import re
import shlex
import tarfile
from collections.abc import Generator, Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from harness.build import recipes
from harness.build.cache import Cache, Facts
from harness.build.tools import Need
from harness.model.fields import Seconds, TargetPath
from harness.model.job import Execution, Job
from harness.model.system import ChipyardCore, Core
from harness.parsers.tool import Tool
from harness.support import progress
from harness.support.errors import HarnessError, ToolError
from harness.targets import NO_PROMPT, Assignment, BuiltSystem
from harness.targets.chipyard.bare_jobs import BareJobs
from harness.targets.chipyard.linux_jobs import LinuxJobs
from harness.targets.on_core.guests import GuestSettings
from harness.targets.remote.machine import Machine, MachineSettings
from harness.targets.remote.steps import Step


def _fit_for_make(path: str) -> str:
    if not re.fullmatch(r"~?/[\w./+-]*", path):
        raise ValueError("it must start with / or ~/, and have no space, which make cannot take")
    return path


PathFromHome = Annotated[str, AfterValidator(_fit_for_make)]
# Verilator reads Chipyard's limit as a signed 64-bit number, and 0 would mean none.
Cycles = Annotated[int, Field(ge=1, lt=2**63)]


def from_home(path: str, home: str) -> str:
    return path.replace("~", home, 1).rstrip("/")


class CheckoutSettings(MachineSettings):
    checkout: PathFromHome
    """This is the root of your checkout of Chipyard, on the machine that has it. The path must
    start with `/` or `~/`, and hold no space."""

    directory: Annotated[TargetPath, AfterValidator(_fit_for_make)] = "/var/tmp"
    """The harness makes its folder in this directory on the machine. The directory must allow
    programs to run, and its path must hold no space."""

    max_cycles: Cycles | None = None
    """A program fails if it has not ended after this many cycles."""

    build_timeout: Seconds = 24 * 3600
    """The build of a simulator or a bitstream fails if it takes longer than this."""


class CheckoutTarget(abc.ABC):
    slots = 1  # How many images it simulates at once.

    def __init__(self, assignment: Assignment, settings: CheckoutSettings) -> None:
        self.machine = Machine(settings)
        self.place = settings
        self.jobs: BareJobs | LinuxJobs
        if isinstance(settings, GuestSettings):
            self.jobs = LinuxJobs(assignment, settings, settings.max_cycles)
        else:
            self.jobs = BareJobs(assignment)
        self.runs_linux = isinstance(self.jobs, LinuxJobs)
        self.designs = {name: _design(name, core) for name, core in self.jobs.cores.items()}
        self.additions = list(dict.fromkeys(d.files for d in self.designs.values() if d.files))
        self.root = settings.checkout

    def needs(self) -> set[Need]:
        own = self.place.needs() | self.jobs.needs()
        return own.union(*(recipes.needs(recipe, None) for recipe in self.additions))

    def install(self, cache: Cache, action: Literal["add", "remove"]) -> str:
        """Returns a line for each file."""
        self._open(cache)
        if action == "add":
            self._send_additions(cache)
        return self._overlay(action)

    def prepare(self, cache: Cache) -> dict[str, BuiltSystem]:
        """All but the simulators."""
        self._open(cache)
        shared = self._send_additions(cache)
        stale = self._overlay("status").splitlines()
        if stale:
            raise HarnessError(
                f"the checkout's {stale[0]} is missing or out of date. Run the same "
                "command with `harness install` in place of `harness run`."
            )
        described = f"git -C {shlex.quote(self.root)} describe --always"
        shared["Chipyard"] = self.machine.attempt(described, timeout=900).out.decode().strip()
        hashed = self.machine.script("sources.sh", self.root)
        shared["Chipyard's sources"] = self.machine.ask(hashed, "hashing", timeout=900).strip()
        built = self.jobs.build(cache)
        return {name: one._replace(facts=one.facts | shared) for name, one in built.items()}

    @abc.abstractmethod
    def simulate(
        self, job: Job, images: Mapping[str, bytes], timeout: float
    ) -> dict[str, Execution]:
        """Runs ELF images on the job's system, for at most `timeout` seconds each.

        There are at most `slots`, and their names are plain words. Each gets its logs and its
        verdict. Nothing is left running.
        """

    def inspect(self, job: Job, cache: Cache) -> Facts:
        return self.jobs.inspect(job, cache)

    def run(self, job: Job) -> Generator[Execution, None, None]:
        return self.jobs.run(job, self.simulate, self.slots)

    def step(self, script: str, *arguments: str, timeout: float) -> Step:
        command = shlex.join(["exec", "bash", f"{self.machine.folder}/{script}", *arguments])
        return Step(command, self.machine.folder, timeout)

    def build_step(self, what: str, script: str, *arguments: str) -> None:
        with progress.task(f"Building {what}"):
            step = self.step(script, *arguments, timeout=self.place.build_timeout)
            result = self.machine.run(step)
            fault = result.execution.fault
            if fault:
                why = "it passed target.build_timeout" if result.timed_out else fault
                raise ToolError(f"building {what} failed: {why}", result.execution.stderr)

    def shell(self, system: str, env: Mapping[str, str], gdb: bool) -> int:
        raise HarnessError(NO_PROMPT)

    def close(self) -> None:
        self.machine.close()

    def _open(self, cache: Cache) -> None:
        self.machine.open(cache)
        self.root = from_home(self.root, self.machine.about["home"])
        if self.machine.attempt(f"cd {shlex.quote(self.root)} && ls env.sh generators").status:
            raise HarnessError(
                f"{self.root} on {self.machine.name} is not a checkout of Chipyard that has been "
                "set up: it lacks env.sh or generators. Run its build-setup.sh, or set "
                "target.checkout."
            )

    def _send_additions(self, cache: Cache) -> Facts:
        files: dict[str, bytes] = {}
        facts: Facts = {}
        for recipe in self.additions:
            entry = recipes.build_recipe(cache, recipe, None)
            facts |= entry.facts
            try:
                with tarfile.open(entry.path / "bin" / recipe.products[0]) as archive:
                    for member in archive:
                        file = member.isfile() and archive.extractfile(member)
                        if file:
                            files[member.name] = file.read()
            except tarfile.TarError:
                raise HarnessError(f"the first product of {recipe.name} must be a tar") from None
        self.machine.put(files, f"{self.machine.folder}/additions")
        return facts

    def _overlay(self, action: str) -> str:
        files = f"{self.machine.folder}/additions"
        return self.machine.ask(self.machine.script("overlay.sh", self.root, action, files), action)


def _design(name: str, core: Core) -> ChipyardCore:
    if not core.chipyard:
        raise HarnessError(f"systems.{name}.core needs `chipyard: {{config: CLASS}}` to run there")
    return core.chipyard


def with_verdict(execution: Execution, tool: Tool) -> Execution:
    """The logs decide, since an exit status of 0 says nothing."""
    readings = tool.readings(f"{execution.stdout}\n{execution.stderr}")
    failures = [reading.failure for reading in readings if reading.failure]
    if failures:
        return execution._replace(fault=max(failures, key=lambda text: "FAILED" in text))
    return execution._replace(cycles=int(readings[-1].metrics["cycles"].value))
