"""Every way in which a system differs from its baseline, or a run from an earlier one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness.analysis import settings
from harness.store.manifest import Manifest, SystemRecord
from harness.store.outline import Outline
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


def _facts(record: SystemRecord) -> dict[str, str]:
    facts = {key: text for key, text in record.facts.items() if key != "banner"}
    return {"target": record.target, "machine": record.machine, **facts}


def _between(ours: tuple[Run, str], theirs: tuple[Run, str]) -> Iterator[Difference]:
    configs = [run.kernel_config(system) or "" for run, system in (ours, theirs)]
    descriptions = []
    for (run, system), config in zip((ours, theirs), configs, strict=True):
        description = _facts(run.manifest.systems[system])
        for name, text in run.manifest.experiment.systems[system].env.items():
            description[f"${name}"] = text
        if all(configs):
            description.update(re.findall(r"^(CONFIG_\w+)=(.*)$", config, re.MULTILINE))
        descriptions.append(description)
    return _differing(ours[1], theirs[1], *descriptions)


def _differing(
    system: str, baseline: str, ours: Mapping[str, str], theirs: Mapping[str, str]
) -> Iterator[Difference]:
    for what in {**ours, **theirs}:
        value, baseline_value = ours.get(what, ""), theirs.get(what, "")
        if what == "guest packages":  # Dozens, of which few move.
            new, old = value.split(", "), baseline_value.split(", ")
            value = ", ".join(package for package in new if package not in old)
            baseline_value = ", ".join(package for package in old if package not in new)
        if value != baseline_value:
            yield Difference(system, baseline, what, value, baseline_value)


def differences(run: Run, experiment: Outline) -> Iterator[Difference]:
    for system in run.manifest.systems:
        baseline = experiment.baseline_of(system)
        if baseline and baseline in run.manifest.systems:
            yield from _between((run, system), (run, baseline))


def counterparts(old: Manifest, new: Manifest) -> dict[str, str]:
    """For each of the old run's systems, the new run's: its namesake, or the only one."""
    if len(old.systems) == len(new.systems) == 1:
        return dict(zip(old.systems, new.systems, strict=True))
    return {name: name for name in old.systems if name in new.systems}


def _in_systems(old: Run, new: Run) -> list[Difference]:
    """What several systems share is given once, under all their names."""
    found: list[Difference] = []
    for theirs, ours in counterparts(old.manifest, new.manifest).items():
        found += _between((new, ours), (old, theirs))
    for name, record in new.manifest.check_systems.items():
        earlier = old.manifest.check_systems.get(name)
        if earlier:
            found += _differing(name, name, _facts(record), _facts(earlier))
    sharing: dict[tuple[str, str, str], list[str]] = {}
    for one in found:
        sharing.setdefault((one.what, one.value, one.baseline_value), []).append(one.system)
    return [Difference(", ".join(names), "", *values) for values, names in sharing.items()]


def between_runs(old: Run, new: Run) -> list[Difference]:
    """All that the two manifests record, but for paths that have merely moved."""
    then, now = settings.Settings(old.manifest), settings.Settings(new.manifest)
    of_systems = []
    for one in _in_systems(old, new):
        if then.without_places(one.baseline_value) != now.without_places(one.value):
            of_systems.append(one)
    renamed = counterparts(old.manifest, new.manifest)
    files = [one.what.removeprefix("file ") for one in of_systems if one.what.startswith("file ")]
    changes = list(settings.changed_settings(then, now, renamed))
    changes += settings.changed_inputs(old.manifest.inputs, new.manifest.inputs, but_for=files)
    return [*(Difference("", "", what, value, was) for what, was, value in changes), *of_systems]
