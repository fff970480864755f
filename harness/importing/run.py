"""Stores measurements as a run."""

import datetime
import math
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness import __version__
from harness.importing import Measured
from harness.importing.secret_labels import without_secrets
from harness.model.experiment import Experiment
from harness.model.fields import Fidelity, ParamValue
from harness.model.job import Execution
from harness.model.sample import Sample, point_label
from harness.model.validation import validate
from harness.store.manifest import Manifest, SystemRecord
from harness.store.writer import RunWriter, directory_for, require_unused
from harness.support.errors import HarnessError, suggest

MOST_POINTS = 20_000


class Labels(NamedTuple):
    name: str
    fidelity: Fidelity
    baseline: str | None


def _names(kind: str, texts: Iterable[str]) -> dict[str, str]:
    """A valid name for each text, since names become parts of file names."""
    names: dict[str, str] = {}
    for text in dict.fromkeys(texts):
        name = re.sub(r"[^\w.+-]+", "-", text).strip("-").lstrip(".+-")[:60] or kind
        other = names.setdefault(name, text)
        if other != text:
            raise HarnessError(
                f"the {kind}s '{other}' and '{text}' would both be {name}. Rename one."
            )
    return {text: name for name, text in names.items()}


def _renamed(measured: Sequence[Measured]) -> list[Measured]:
    systems = _names("system", (one.system for one in measured))
    workloads = _names("workload", (one.workload for one in measured))
    return [m._replace(system=systems[m.system], workload=workloads[m.workload]) for m in measured]


def _require_one_unit(measured: Sequence[Measured]) -> None:
    first: dict[object, tuple[str, str]] = {}
    for one in measured:
        for name, metric in one.metrics.items():
            kind = f"in {metric.unit} with {metric.better} better"
            key = one.workload, frozenset(one.params.items()), name
            first_kind, origin = first.setdefault(key, (kind, one.origin))
            if first_kind != kind:
                raise HarnessError(
                    f"{name} of {point_label(one.workload, one.params)} is {first_kind} at "
                    f"{origin}, but {kind} at {one.origin}. Make them agree, or rename one."
                )


def _matrices(measured: Sequence[Measured]) -> dict[str, dict[str, list[ParamValue]]]:
    found: defaultdict[str, dict[str, dict[ParamValue, None]]] = defaultdict(dict)
    for one in measured:
        matrix = found[one.workload]
        for name, value in one.params.items():
            matrix.setdefault(name, {})[value] = None
    if sum(math.prod(map(len, matrix.values())) for matrix in found.values()) > MOST_POINTS:
        names = ", ".join(dict.fromkeys(name for matrix in found.values() for name in matrix))
        raise HarnessError(
            f"the workloads and their parameters ({names}) make more than {MOST_POINTS:,} "
            "combinations. If a column is no parameter, leave it out with --ignore."
        )
    return {workload: {k: list(v) for k, v in matrix.items()} for workload, matrix in found.items()}


def _systems(measured: Sequence[Measured], baseline: str | None) -> list[str]:
    """The baseline first."""
    systems = list(dict.fromkeys(one.system for one in measured))
    wanted = _names("system", [baseline or "baseline"]).popitem()[1].casefold()
    if baseline and wanted not in map(str.casefold, systems):
        raise HarnessError(f"there is no system '{baseline}'. {suggest(baseline, systems)}")
    return sorted(systems, key=lambda system: system.casefold() != wanted)


def _require_a_result(measured: Sequence[Measured], systems: list[str]) -> None:
    points: defaultdict[object, set[str]] = defaultdict(set)
    for one in measured:
        if not one.failure:
            points[one.workload, frozenset(one.params.items())].add(one.system)
    if not points:
        raise HarnessError(f"nothing is valid. {measured[0].origin}: {measured[0].failure}")
    examples = {
        one.system: point_label(one.workload, one.params) for one in measured if one.metrics
    }
    if len(examples) > 1 and all(len(sharing) == 1 for sharing in points.values()):
        shown = "; ".join([f"{s} has {examples[s]}" for s in systems if s in examples][:2])
        raise HarnessError(
            f"no two systems have a benchmark in common, so nothing can be compared: {shown}. "
            "If they differ in what is no parameter, leave that out with --ignore."
        )


def store(
    measured: Sequence[Measured], files: Sequence[Path], labels: Labels, path: Path | None
) -> Path:
    measured, scrub = without_secrets(measured)
    measured = _renamed(measured)
    systems, matrices = _systems(measured, labels.baseline), _matrices(measured)
    _require_a_result(measured, systems)
    _require_one_unit(measured)
    blocks: Counter[object] = Counter()
    samples = []
    for system, workload, given, failure, metrics, origin in measured:
        params = {name: given[name] for name in matrices[workload] if name in given}
        key = (system, workload, tuple(params.items()))
        blocks[key] += 1
        reason = failure and f"{origin}: {failure}"
        sample = Sample(blocks[key], system, workload, params, 0, 0, reason, metrics, None)
        samples.append((sample, Execution(None, stderr=f"Imported from {origin}")))
    tree: dict[str, Any] = {
        "name": labels.name,
        "target": {"kind": "imported"},
        "kernel": {"image": "unknown"},
        "seed": 0,
        "repeats": max(blocks.values()),
        "systems": dict.fromkeys(systems, {}),  # noqa: RUF024 - they are only read
        "workloads": {name: {"command": "unknown", "params": m} for name, m in matrices.items()},
    }
    record = SystemRecord(
        target="imported",
        fidelity=labels.fidelity,
        machine="unknown",
        deterministic=False,
        facts={},
    )
    manifest = Manifest(
        status="failed" if any(one.failure for one in measured) else "complete",
        sample_count=len(measured),
        imported=True,
        started=datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        harness=__version__,
        overrides=(),
        host={},
        experiment=validate(Experiment, tree),  # So that `export` can take it.
        systems=dict.fromkeys(systems, record),
    )
    path = directory_for(labels.name, path)
    writer = RunWriter(path, scrub)
    with writer.exclusive():
        require_unused(path)
        try:
            for folder in ("blocks", "logs"):
                (path / folder).mkdir()
            for number, file in enumerate(filter(Path.is_file, files), 1):
                shutil.copyfile(file, path / "logs" / f"{number:03}-{file.name[-200:]}")
            for sample, execution in samples:
                writer.add_sample(sample, execution)
            writer.write_manifest(manifest)  # Last, so that half an import is never a run.
        except BaseException:
            writer.discard()
            raise
    return path
