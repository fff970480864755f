"""Every way in which a system differs from its baseline."""

import re
from dataclasses import dataclass

from harness.model.experiment import Experiment
from harness.store.reader import Run


@dataclass(frozen=True)
class Difference:
    system: str
    baseline: str
    what: str
    value: str
    baseline_value: str


def _description(run: Run, name: str) -> dict[str, str]:
    record = run.manifest.systems[name]
    facts = {key: text for key, text in record.facts.items() if key != "banner"}
    env = {f"${key}": text for key, text in run.manifest.experiment.systems[name].env.items()}
    return {"target": record.target, **facts, **env}


def differences(run: Run, experiment: Experiment) -> list[Difference]:
    found = []
    for system in run.manifest.systems:
        baseline = experiment.baseline_of(system)
        if baseline is None or baseline not in run.manifest.systems:
            continue
        ours, theirs = _description(run, system), _description(run, baseline)
        if (config := run.kernel_config(system)) and (base := run.kernel_config(baseline)):
            for description, text in ((ours, config), (theirs, base)):
                description.update(re.findall(r"^(CONFIG_\w+)=(.*)$", text, re.MULTILINE))
        for what in ours | theirs:
            if (value := ours.get(what, "")) != (baseline_value := theirs.get(what, "")):
                found.append(Difference(system, baseline, what, value, baseline_value))
    return found
