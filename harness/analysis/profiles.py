"""Where a system's extra work goes: its profile less its baseline's."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.model.fields import Fidelity
from harness.model.sample import Params, Profile, describe
from harness.store.manifest import Manifest
from harness.store.outline import Outline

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
            return replace(profile, stacks=stacks)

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
    by_point: defaultdict[tuple[str, str], dict[str, Profile]] = defaultdict(dict)
    for profile in profiles:
        if sum(profile.stacks.values()) > 0:
            by_point[profile.workload, describe(profile.params)][profile.system] = profile
    if not by_point:  # The usual case, which need not go through every point.
        return []
    found = []
    for name, workload in experiment.workloads.items():
        for params in workload.points():
            by_system = by_point[name, describe(params)]
            for system, record in manifest.systems.items():
                variant = by_system.get(system)
                baseline = by_system.get(experiment.baseline_of(system) or "")
                if variant and baseline and variant.unit == baseline.unit:
                    found.append(Contrast(variant, baseline, record.fidelity))
    return found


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

    @functools.cache
    def own_kind(function: str) -> str | None:
        name = function.partition(".")[0]  # As in f.part.0, which the compiler split off.
        return next((kind for kind, pattern in patterns.items() if pattern.fullmatch(name)), None)

    def kind_of(stack: list[str]) -> str:
        return next(filter(None, map(own_kind, reversed(stack))), OTHER)

    parts = {part.name: part for part in _parts(contrast, kind_of)}
    return [parts.get(kind, Part(kind, 0, 0, 0)) for kind in dict.fromkeys([*kinds, OTHER])]


def attribute(contrast: Contrast, experiment: Outline) -> Attribution:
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
