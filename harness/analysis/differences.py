"""Every way in which a system differs from its baseline, or a run from an earlier one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness.model.experiment import Experiment
from harness.store.manifest import Manifest
from harness.store.reader import Run


@dataclass(frozen=True)
class Difference:
    system: str
    baseline: str
    what: str
    value: str
    baseline_value: str

    @property
    def sentence(self) -> str:
        old, new = self.baseline_value or "absent", self.value or "absent"
        return f"{f'{self.system}: ' if self.system else ''}{self.what} was {old}, and is {new}."


def _description(run: Run, name: str) -> dict[str, str]:
    record = run.manifest.systems[name]
    facts = {key: text for key, text in record.facts.items() if key != "banner"}
    env = {f"${key}": text for key, text in run.manifest.experiment.systems[name].env.items()}
    return {"target": record.target, **facts, **env}


def _between(ours: tuple[Run, str], theirs: tuple[Run, str]) -> Iterator[Difference]:
    descriptions = [_description(*side) for side in (ours, theirs)]
    configs = [run.kernel_config(system) for run, system in (ours, theirs)]
    for description, text in zip(descriptions, configs, strict=True) if all(configs) else ():
        description.update(re.findall(r"^(CONFIG_\w+)=(.*)$", text or "", re.MULTILINE))
    return _differing(ours[1], theirs[1], *descriptions)


def _differing(
    system: str, baseline: str, ours: Mapping[str, str], theirs: Mapping[str, str]
) -> Iterator[Difference]:
    for what in {**ours, **theirs}:
        values = [ours.get(what, ""), theirs.get(what, "")]
        if what == "guest packages":  # Dozens, of which few move.
            new, old = (text.split(", ") for text in values)
            values = [", ".join(p for p in a if p not in b) for a, b in ((new, old), (old, new))]
        if values[0] != values[1]:
            yield Difference(system, baseline, what, *values)


def differences(run: Run, experiment: Experiment) -> list[Difference]:
    baselines = {system: experiment.baseline_of(system) for system in run.manifest.systems}
    return [
        difference
        for system, baseline in baselines.items()
        if baseline and baseline in run.manifest.systems
        for difference in _between((run, system), (run, baseline))
    ]


def counterparts(old: Manifest, new: Manifest) -> dict[str, str]:
    """For each of the old run's systems, the new run's: its namesake, or the only one."""
    if len(old.systems) == len(new.systems) == 1:
        return dict(zip(old.systems, new.systems, strict=True))
    return {name: name for name in old.systems if name in new.systems}


def _setting(manifest: Manifest) -> dict[str, str]:
    host = {f"host's {k}": text for k, text in manifest.host.items() if k != "load at start"}
    workloads = manifest.experiment.workloads
    commands = {f"command of {name}": workload.command for name, workload in workloads.items()}
    return {"harness": manifest.harness, **host, **commands}


def between_runs(old: Run, new: Run) -> list[Difference]:
    """What several systems share is given once, under all their names."""
    sharing: dict[tuple[str, str, str], list[str]] = {}
    for theirs, ours in counterparts(old.manifest, new.manifest).items():
        for found in _between((new, ours), (old, theirs)):
            sharing.setdefault((found.what, found.value, found.baseline_value), []).append(ours)
    return [
        *_differing("", "", _setting(new.manifest), _setting(old.manifest)),
        *(Difference(", ".join(names), "", *values) for values, names in sharing.items()),
    ]
