"""Where a system's extra work goes: its profile less its baseline's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from harness.model.experiment import Experiment
from harness.model.fields import Fidelity
from harness.model.sample import Profile
from harness.model.workload import Params, describe
from harness.store.manifest import Manifest

OTHER = "other"
MOST_FUNCTIONS = 12


class Contrast(NamedTuple):
    variant: Profile
    baseline: Profile
    fidelity: Fidelity

    def of_process(self, name: str) -> "Contrast":
        """The work done in processes of that name, in the kernel too."""

        def own(profile: Profile) -> Profile:
            stacks = {s: n for s, n in profile.stacks.items() if s.partition(";")[0] == name}
            return profile._replace(stacks=stacks)

        return Contrast(own(self.variant), own(self.baseline), self.fidelity)


@dataclass(frozen=True)
class Part:
    """Each figure is a share of all the baseline's work, so the `extra` of all parts add up."""

    name: str
    baseline_share: float
    share: float
    extra: float


@dataclass(frozen=True)
class Attribution:
    system: str
    baseline: str
    workload: str
    params: Params
    fidelity: Fidelity
    extra: float
    functions: list[Part]  # Those whose own work changed most.
    breakdown: list[Part]


def contrasts(profiles: Iterable[Profile], manifest: Manifest) -> list[Contrast]:
    """In the experiment's order."""
    experiment = manifest.experiment
    found = {
        (p.system, p.workload, describe(p.params)): p
        for p in profiles
        if sum(p.stacks.values()) > 0
    }
    return [
        Contrast(variant, baseline, record.fidelity)
        for name, workload in (experiment.workloads.items() if found else ())
        for point in map(describe, workload.points())
        for system, record in manifest.systems.items()
        if (variant := found.get((system, name, point)))
        and (baseline := found.get((experiment.baseline_of(system) or "", name, point)))
        and variant.unit == baseline.unit
    ]


def _parts(contrast: Contrast, part_of: Callable[[list[str]], str]) -> list[Part]:
    whole = sum(contrast.baseline.stacks.values())
    shares: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for side, profile in enumerate((contrast.baseline, contrast.variant) if whole else ()):
        for stack, amount in profile.stacks.items():
            shares[part_of(stack.split(";"))][side] += amount / whole
    return [Part(name, old, new, new - old) for name, (old, new) in shares.items()]


def breakdown(contrast: Contrast, kinds: Mapping[str, str]) -> list[Part]:
    """A stack is of the kind of its innermost function that has one."""
    patterns = {kind: re.compile(pattern) for kind, pattern in kinds.items()}
    known: dict[str, str | None] = {}

    def kind_of(stack: list[str]) -> str:
        for function in reversed(stack):
            if function not in known:
                name = function.partition(".")[0]  # As in f.part.0, which the compiler split off.
                known[function] = next((k for k, p in patterns.items() if p.fullmatch(name)), None)
            if kind := known[function]:
                return kind
        return OTHER

    parts = {part.name: part for part in _parts(contrast, kind_of)}
    return [parts.get(kind, Part(kind, 0, 0, 0)) for kind in dict.fromkeys([*kinds, OTHER])]


def attribute(contrast: Contrast, experiment: Experiment) -> Attribution:
    variant, functions = contrast.variant, _parts(contrast, lambda stack: stack[-1])
    kinds = experiment.systems[variant.system].breakdown
    return Attribution(
        system=variant.system,
        baseline=contrast.baseline.system,
        workload=variant.workload,
        params=variant.params,
        fidelity=contrast.fidelity,
        extra=sum(part.extra for part in functions),
        functions=sorted(functions, key=lambda part: -abs(part.extra))[:MOST_FUNCTIONS],
        breakdown=breakdown(contrast, kinds) if kinds else [],
    )
