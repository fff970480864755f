"""The `firesim` target: a job's programs go to the farm's slots, a batch at a time."""

import contextlib
import itertools
import json
import math
import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from harness.build.cache import Cache, key_of
from harness.model.job import OUTPUT_LIMIT, Execution, Job, fault_of
from harness.model.validation import validate
from harness.parsers import simulators
from harness.support import progress
from harness.support.errors import HarnessError, last_lines, suggest
from harness.targets import Assignment, BuiltSystem, Pace, Traits
from harness.targets.chipyard import firesim_files
from harness.targets.chipyard.checkout import CheckoutTarget, with_verdict
from harness.targets.chipyard.firesim_files import FiresimSettings, ManagerFiles, Tree
from harness.targets.on_core import pace
from harness.targets.on_core.guests import GuestSettings, runs_linux
from harness.targets.remote.hold import Change

# For the manager to start the simulations, and to notice their end. It looks every 10 s.
MANAGER_SECONDS = 20
# firesim.sh has a deadline for each thing that it does. This covers its visits to the run hosts.
_SPARE_SECONDS = 1800
_SETUP_FAILED, _TIMED_OUT = 3, 124  # As firesim.sh exits.
_DRIVER_CHAIN = "WithDefaultFireSimBridges_WithFireSimConfigTweaks_chipyard."


class LinuxSettings(FiresimSettings, GuestSettings):
    pass


class FiresimTarget(CheckoutTarget):
    def __init__(self, assignment: Assignment) -> None:
        kind = LinuxSettings if runs_linux(assignment) else FiresimSettings
        self.settings = validate(kind, assignment.settings, "target")
        super().__init__(assignment, self.settings)
        if self.runs_linux:  # Its firmware keeps the limit, for each step.
            self.settings = self.settings.but(max_cycles=None)
        for name in self.settings.bitstreams.keys() - self.designs.keys():
            hint = suggest(name, self.designs)
            raise HarnessError(f"target.bitstreams: unknown system '{name}'. {hint}")
        self.configs = {
            name: design.firesim_config or _DRIVER_CHAIN + design.config
            for name, design in self.designs.items()
        }
        self.traits = Traits(
            "cycle-accurate", "FireSim", deterministic=True, simulates_core=True, is_elsewhere=True
        )
        self.traits = self.traits._replace(boots_kernel=self.runs_linux)
        self.slots = self.settings.slots
        self.tag = f"harness-{os.urandom(6).hex()}"
        self.batches = itertools.count(1)
        self.farm = contextlib.ExitStack()
        self.has_simulated = self.has_paid = False

    def pace(self) -> Pace | None:
        if not self.runs_linux:
            return None
        is_software = self.settings.metasimulation
        return pace.CHIPYARD if is_software else pace.on_fpga(self.settings.frequency)

    @property
    def deploy(self) -> str:
        return f"{self.root}/sims/firesim/deploy"

    def build(self, cache: Cache) -> dict[str, BuiltSystem]:
        built, settings = self.prepare(cache), self.settings
        if self.machine.attempt(f"test -e {shlex.quote(self.deploy)}/firesim").status:
            raise HarnessError(f"{self.root} has no FireSim in sims/firesim. Run build-setup.sh.")
        self.files = ManagerFiles(settings, self.root, self.machine.about["home"], self.tag)
        self.recipes = {name: self._recipe_name(name, built[name]) for name in built}
        configs = {self.recipes[name]: config for name, config in self.configs.items()}
        self._write("recipes", configs=configs)
        self._write("build", recipes=[])
        self._write("runtime", "farm", hardware=next(iter(configs)), workload=self.tag, jobs=1)
        self.machine.put({"hwdb.yaml": b"{}", "hosts": firesim_files.shared_hosts(settings)})
        entries = {} if settings.metasimulation else {name: self._bitstream(name) for name in built}
        database = {self.recipes[name]: entry for name, entry in entries.items()}
        self.machine.put({"hwdb.yaml": json.dumps(database, ensure_ascii=False).encode()})
        simulated_by = settings.metasimulation or settings.platform
        for name, system in built.items():
            facts = system.facts | {"config": self.configs[name], "simulated by": simulated_by}
            if name in entries:
                entry = entries[name]
                facts["bitstream"] = entry.get("agfi") or _placeless(entry["bitstream_tar"])
            built[name] = system._replace(facts=facts)
        return built

    def _recipe_name(self, name: str, system: BuiltSystem) -> str:
        """It changes with the design, so that an old bitstream is never taken for a new one."""
        settings, files = self.settings, self.designs[name].files
        inputs = {
            "design": [self.configs[name], files and system.facts[f"program {files.name}"]],
            "Chipyard": [system.facts["Chipyard"], system.facts["Chipyard's sources"]],
            "FPGA": [settings.platform, settings.frequency, settings.strategy],
        }
        return f"harness_{self.designs[name].config}_{key_of(inputs)[:8]}"

    def _bitstream(self, system: str) -> Tree:
        if system in self.settings.bitstreams:
            return firesim_files.hardware_entry(self.settings.bitstreams[system])
        recipe = self.recipes[system]
        read = f"cat {shlex.quote(self.deploy)}/built-hwdb-entries/{recipe}"
        if self.machine.attempt(read).status:
            if not self.settings.build_bitstream:
                raise HarnessError(
                    f"there is no bitstream for {system}. Add target.build_bitstream=true, which "
                    f"takes hours, name one in target.bitstreams.{system}, or use "
                    "target.metasimulation=verilator."
                )
            self._write("build", recipes=[recipe])
            self.build_step(f"the bitstream for {system}", *self._script("buildbitstream"))
        try:
            entry: Tree = yaml.safe_load(self.machine.ask(read, "reading a hwdb entry"))[recipe]
            entry.get("agfi") or entry["bitstream_tar"]
        except (yaml.YAMLError, LookupError, TypeError, AttributeError):
            raise HarnessError(f"built-hwdb-entries/{recipe} is damaged. Delete it.") from None
        return entry

    def simulate(
        self, job: Job, images: Mapping[str, bytes], timeout: float
    ) -> dict[str, Execution]:
        workload = f"{self.tag}-{next(self.batches)}"
        self._send(job.system, workload, images)
        trouble = self._run_workload(timeout)
        return {name: self._read(job, workload, name, trouble) for name in images}

    def _send(self, system: str, workload: str, images: Mapping[str, bytes]) -> None:
        files = {f"{workload}/{name}.riscv": elf for name, elf in images.items()}
        files[f"{workload}.json"] = self.files.render("workload.json", name=workload, jobs=images)
        self._tidy()
        self.machine.put(files, f"{self.deploy}/workloads")
        self._write("runtime", hardware=self.recipes[system], workload=workload, jobs=len(images))

    def _run_workload(self, timeout: float) -> str | None:
        """Returns what went wrong with the manager, if anything."""
        setup, seconds = (
            math.ceil(self.settings.setup_timeout),
            math.ceil(timeout) + MANAGER_SECONDS,
        )
        # One step, since a dropped connection between setting up and running would free the farm.
        script = self._script("simulate", str(setup), str(seconds))
        step = self.step(*script, timeout=2 * setup + seconds + _SPARE_SECONDS)
        with self._farm_up():
            result = self.machine.run(step)
        fault, said = result.execution.fault, result.execution.stderr
        if fault == fault_of("exited", _SETUP_FAILED):
            raise HarnessError(
                f"FireSim could not set its farm up:\n{last_lines(said, 25)}\n"
                "When that is mended, `harness resume` finishes the run."
            )
        if fault == fault_of("exited", _TIMED_OUT):
            return fault_of("timeout", timeout=timeout)
        return fault and (said.strip() or fault)

    @contextlib.contextmanager
    def _farm_up(self) -> Iterator[None]:
        """Paid hosts are ours until the end. The user's are shared, so a batch locks them."""
        self.has_simulated = True
        if not self.settings.cloud:
            with self._holding(self.deploy, "true", self._command("stop")):
                yield
            return
        if not self.has_paid:
            workload = self.files.render("workload.json", name=self.tag, jobs=["unused"])
            self.machine.put({f"{self.tag}.json": workload}, f"{self.deploy}/workloads")
            self.has_paid = True
            progress.note(f"Starting paid hosts, with the tag {self.tag} ...")
            ends = map(self._command, ("launchrunfarm", "terminaterunfarm"))
            self.farm.enter_context(self._holding(f"{self.machine.folder}/agent", *ends))
        yield

    def _holding(self, lock: str, start: str, end: str) -> contextlib.AbstractContextManager[None]:
        return self.machine.holding(Change(lock, start, end, self.settings.setup_timeout))

    def _command(self, task: str) -> str:
        return self.step(*self._script(task), timeout=0).command

    def _read(self, job: Job, workload: str, one: str, trouble: str | None) -> Execution:
        folder = f"{shlex.quote(self.deploy)}/results-workload/*-{workload}/{one}"
        logs = [
            self.machine.attempt(f"head -c {OUTPUT_LIMIT + 1} {folder}/{file}").out
            for file in firesim_files.OUTPUTS
        ]
        with Path(job.log).open("a") as log:
            log.write(f"FireSim keeps the logs in deploy/results-workload/*-{workload}/{one}\n")
        if len(logs[0]) > OUTPUT_LIMIT:
            return Execution(fault_of("overflow"))
        out, err = (log.decode(errors="backslashreplace").replace("\r\n", "\n") for log in logs)
        execution = with_verdict(Execution(None, out, err), simulators.firesim)
        has_verdict = "*** FAILED ***" in out + err or not execution.fault
        if trouble and not has_verdict:
            return execution._replace(fault=trouble)
        return _within(self.settings.max_cycles, execution)

    def _script(self, *task: str) -> tuple[str, ...]:
        return "firesim.sh", f"{self.root}/sims/firesim", self.machine.folder, self.tag, *task

    def _write(self, template: str, name: str = "", **values: object) -> None:
        text = self.files.render(f"{template}.yaml", **values)
        self.machine.put({f"{name or template}.yaml": text})

    def _tidy(self, pattern: str = "-*") -> None:
        self.machine.attempt(f"rm -rf {shlex.quote(self.deploy)}/workloads/{self.tag}{pattern}")

    def close(self) -> None:
        may_be_paying = self.has_paid
        try:
            self.farm.close()
            if not self.machine.is_lost and self.has_simulated:
                # After a drop, the holder is at work by itself, and has this lock until it is done.
                wait = f"flock {self.machine.path('')} test -e {self.machine.path('paying')}"
                answer = self.machine.attempt(wait, timeout=self.settings.setup_timeout)
                may_be_paying = answer.status == 0
                if not may_be_paying:
                    self._tidy("*")
        finally:
            if may_be_paying:
                progress.note(f"Warning: paid hosts may still run. Look for {self.tag} in EC2.")
                self.machine.disconnect()  # Its folder stays, since releasing them needs it.
            else:
                super().close()


def _within(limit: int | None, execution: Execution) -> Execution:
    """The driver is not told of a limit that it would misread."""
    if not limit or not execution.cycles or execution.cycles <= limit:
        return execution
    fault = f"it took {execution.cycles} cycles, and target.max_cycles is {limit}"
    return execution._replace(fault=fault, cycles=None)


def _placeless(uri: str) -> str:
    """A run's facts are exported, and must name no host or folder."""
    return f"{uri.rpartition('/')[2]}, at {key_of({'place': uri})[:8]}"
