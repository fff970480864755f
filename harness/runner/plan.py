"""An experiment as programs on targets. Planning finds mistakes, and builds nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from harness.build.tools import Need
from harness.build.variables import SystemVariables
from harness.model.check import Check
from harness.model.experiment import HARDWARE_EFFORT, Experiment
from harness.model.fields import param_text
from harness.model.program import Program
from harness.model.target import TargetSpec
from harness.model.workload import Params, Workload
from harness.support.errors import HarnessError
from harness.targets import Assignment, Target, make_target
from harness.workloads import Family, family_of

MAX_STEPS_PER_BLOCK = 20_000
MAX_SAMPLES = 10_000_000


class Step(NamedTuple):
    """One point of a workload's matrix, on one system."""

    workload: str
    params: Params
    family: Family
    program: Program

    @property
    def point(self) -> tuple[str, tuple[object, ...]]:
        return self.workload, tuple(self.params.values())


class Probe(NamedTuple):
    """One check on one system: its command, and then its twin if it has one."""

    name: str
    check: Check
    programs: list[Program]


class Placement(NamedTuple):
    """A system on a target."""

    system: str
    kind: str
    target: Target
    steps: list[Step]
    probes: list[Probe]
    is_own: bool  # As against a target that only a check names.

    @property
    def workload_programs(self) -> list[Program]:
        return [step.program for step in self.steps]

    @property
    def check_programs(self) -> list[Program]:
        return [program for probe in self.probes for program in probe.programs]

    @property
    def programs(self) -> list[Program]:
        return [*self.workload_programs, *self.check_programs]


class Plan:
    def __init__(self, experiment: Experiment, checks_only: bool = False) -> None:
        self.experiment = experiment
        self.checks_only = checks_only
        only = experiment.only
        self.workloads = {
            name: workload
            for name, workload in experiment.workloads.items()
            if not checks_only and (not only or name in only)
        }
        self.checks = {n: c for n, c in experiment.checks.items() if not only or n in only}
        if not self.workloads and not self.checks:
            raise HarnessError(f"there is no check to run in {experiment.name}. Add `checks`.")
        self._require_sane_size()
        self._variables = SystemVariables({n: one.env for n, one in experiment.systems.items()})
        self.placements = list(self._place())
        self.targets = list({id(p.target): p.target for p in self.placements}.values())
        self._require_comparable()

    def needs(self) -> set[Need]:
        return set().union(*(target.needs() for target in self.targets))

    def _require_sane_size(self) -> None:
        points = sum(workload.point_count() for workload in self.workloads.values())
        steps = (points + len(self.checks)) * len(self.experiment.systems)
        # Reports expand every workload, those left out and their `choices` too.
        whole = sum(w.point_count(whole_suite=True) for w in self.experiment.workloads.values())
        if max(steps, whole) > MAX_STEPS_PER_BLOCK:
            raise HarnessError(
                f"the matrix has {max(steps, whole):,} programs for each repetition, and the limit "
                f"is {MAX_STEPS_PER_BLOCK:,}. Use fewer parameter values."
            )
        if steps * self.experiment.repeats.max > MAX_SAMPLES:
            raise HarnessError(
                f"the plan is past the limit of {MAX_SAMPLES:,} samples. Lower `repeats`."
            )

    def _program(self, program: Program, system: str, params: Params) -> Program:
        values = {name: param_text(value) for name, value in params.items()}
        system_env = self.experiment.systems[system].env
        if hidden := system_env.keys() & values.keys():
            raise HarnessError(
                f"systems.{system}.env sets {min(hidden)}, which is also a workload's parameter. "
                "Rename one of them."
            )
        more = self.experiment.systems[system].build_with
        build = tuple(more.added_to(one, system) if more else one for one in program.build)
        build = tuple(self._variables.given_to(one, system) for one in build)
        env = {**program.env, **system_env, **values}
        return program.model_copy(update={"env": env, "build": build})

    def _steps(self, system: str, points: list[tuple[str, Workload, Params, Family]]) -> list[Step]:
        return [
            Step(name, params, family, self._program(family.program(), system, params))
            for name, workload, params, family in points
            if not workload.systems or system in workload.systems
        ]

    def _probe(self, system: str, name: str, check: Check) -> Probe:
        program = self._program(check, system, {})
        twin = [program.model_copy(update={"command": check.twin})] if check.twin else []
        return Probe(name, check, [program, *twin])

    def _place(self) -> Iterator[Placement]:
        experiment = self.experiment
        points = [
            (name, workload, params, family_of(workload.at(params)))
            for name, workload in self.workloads.items()
            for params in workload.points()
        ]
        specs: dict[str, TargetSpec] = {}
        work: defaultdict[str, dict[str, tuple[list[Step], list[Probe]]]] = defaultdict(dict)

        def work_of(spec: TargetSpec, system: str) -> tuple[list[Step], list[Probe]]:
            key = self._key(spec, system)
            specs[key] = spec
            return work[key].setdefault(system, ([], []))

        own = {
            name: system.target or experiment.target
            for name, system in experiment.systems.items()
            if not system.model
        }
        for system, spec in own.items():
            if steps := self._steps(system, points):
                work_of(spec, system)[0].extend(steps)
            for name, check in self.checks.items():
                if system in check.expect:
                    work_of(check.target or spec, system)[1].append(
                        self._probe(system, name, check)
                    )

        for key, by_system in work.items():
            programs = [step.program for steps, _ in by_system.values() for step in steps]
            programs += [
                p for _, probes in by_system.values() for one in probes for p in one.programs
            ]
            systems = {name: experiment.systems[name] for name in by_system}
            spec = specs[key]
            will_profile = experiment.profile and any(steps for steps, _ in by_system.values())
            assignment = Assignment(
                spec.settings, systems, experiment.kernel, programs, will_profile
            )
            target = make_target(spec.kind, assignment)
            if will_profile and not target.traits.profiles:
                raise HarnessError(
                    f"the target {spec.kind} cannot profile at {target.traits.fidelity} fidelity. "
                    "Use profile=false, or another target or accel."
                )
            for name, one in systems.items():
                if one.core and not target.traits.simulates_core:
                    raise HarnessError(
                        f"systems.{name} has a `core`, which the target {spec.kind} cannot run. "
                        "Use target=verilator, chipyard or firesim."
                    )
            if target.traits.fidelity == "static":
                self._require_parsers(step for steps, _ in by_system.values() for step in steps)
            usual_effort = HARDWARE_EFFORT if target.traits.fidelity == "hardware" else 1
            for program in programs:
                program.env.setdefault("HARNESS_EFFORT", str(experiment.effort or usual_effort))
            for system, (steps, probes) in by_system.items():
                kind = spec.kind.rpartition(":")[2]
                is_own = key == self._key(own[system], system)
                yield Placement(system, kind, target, steps, probes, is_own)

    def _key(self, spec: TargetSpec, system: str) -> str:
        """Systems share a target if they have its settings and their architecture in common."""
        kernel = self.experiment.systems[system].kernel or self.experiment.kernel
        return repr((spec.kind, sorted(spec.settings.items()), kernel.arch))

    def _require_parsers(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if not self.workloads[step.workload].at(step.params).parser:
                raise HarnessError(
                    f"workloads.{step.workload} has no `parser`, so it would be timed, and a time "
                    "is not static. Give it one, or use target=local."
                )

    def _require_comparable(self) -> None:
        traits = {p.system: p.target.traits for p in self.placements if p.steps}
        for system, ours in traits.items():
            baseline = self.experiment.baseline_of(system)
            theirs = traits.get(baseline or system, ours)
            if (ours.fidelity, ours.machine) != (theirs.fidelity, theirs.machine):
                raise HarnessError(
                    f"{system} runs at {ours.fidelity} fidelity on {ours.machine}, and its "
                    f"baseline {baseline} at {theirs.fidelity} on {theirs.machine}. They cannot be "
                    f"compared: set systems.{system}.baseline to a system on the same target, or "
                    "to itself."
                )
