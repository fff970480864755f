"""Opens a stored run."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from msgspec.structs import astuple

from harness.model.sample import Metric, Observation, Profile, Sample
from harness.model.validation import validate
from harness.store import lines, links
from harness.store.damage import SALVAGE, Damaged
from harness.store.lines import SampleLine
from harness.store.manifest import FORMAT, Inputs, Manifest
from harness.support import progress
from harness.support.errors import HarnessError

T = TypeVar("T")


def _directory(path: Path | str) -> Path:
    path = Path(path).expanduser()
    return (path.parent if path.name in ("run.json", "report.html") else path).resolve()


def runs_at(path: Path) -> list[Path]:
    """The run itself, or the numbered runs of a sweep."""
    path = _directory(path)
    numbered = [file.parent for file in path.glob("*/run.json") if file.parent.name.isdecimal()]
    if (path / "run.json").exists() or not numbered:
        return [path]
    return [links.unlinked(path, run.name) for run in sorted(numbered, key=lambda r: int(r.name))]


def _looks_like_remains(folder: Path) -> bool:
    return (folder / "logs").is_dir() or any(folder.glob("blocks/*.jsonl"))


def runs_under(path: Path | str) -> list[Path]:
    """Every run at any depth, and whatever looks like the remains of one."""
    found = []
    for folder, folders, files in os.walk(_directory(path)):
        if "run.json" in files or ("blocks" in folders and _looks_like_remains(Path(folder))):
            found.append(Path(folder))
            folders.clear()
        folders[:] = sorted(name for name in folders if not name.startswith("."))
    return found


def newest_runs(places: Path | str | Iterable[Path | str]) -> dict[str, Path]:
    """The latest run with samples of each experiment. A place is a run, or a folder of runs."""
    found: list[Run] = []
    for place in [places] if isinstance(places, Path | str) else places:
        for path in runs_under(place):
            try:
                run = Run(path)
                # All of it is read, so that any damage shows.
                if sum(bool(line.metrics) for line in chain.from_iterable(run.sample_lines())):
                    found.append(run)
            except HarnessError as error:
                progress.note(f"Left out: {error}")
    found.sort(key=lambda run: run.manifest.started)
    return {run.manifest.experiment.name: run.path for run in found}


def _require_sound_names(manifest: Manifest) -> None:
    """Each becomes part of a path, which must not lead out of the run."""
    unknown = manifest.systems.keys() - manifest.experiment.systems.keys()
    if unknown:
        raise HarnessError(f"the experiment has no system {min(unknown)!r}")
    inputs = manifest.inputs or Inputs()
    for name in (*inputs.folders, *inputs.files):
        steps = name.split("/")
        if steps[0] not in inputs.roots or ".." in steps or "" in steps or "\0" in name:
            raise HarnessError(f"it lists the input {name!r}")


def _block_files(folder: Path) -> list[str]:
    """A run may have a million, and `scandir` knows a link without another system call."""
    if not folder.is_dir():
        return []
    with os.scandir(folder) as scan:
        files = {entry.name: entry.is_symlink() for entry in scan if entry.name.endswith(".jsonl")}
    if any(files.values()):
        raise links.refusal(folder / min(name for name, is_link in files.items() if is_link))
    return sorted(files)


class Run:
    def __init__(self, path: Path | str) -> None:
        self.path = _directory(path)
        file = links.unlinked(self.path, "run.json")
        if not file.is_file():
            inside = sorted(self.path.glob("*/run.json"))
            hint = f" It holds runs, such as {inside[-1].parent}." if inside else ""
            if self.path.is_file() and self.path.name.endswith(".tar.gz"):
                hint = " Unpack it first, with tar -xf."
            raise HarnessError(f"{self.path} is not a run: it has no run.json.{hint}")
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise HarnessError(
                    f"{self.path} has format {stored['format']}, and this harness reads up to "
                    f"{FORMAT}. Upgrade the harness."
                )
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise Damaged(f"{file} is damaged: {error!r}.") from None
        try:
            self.manifest = validate(Manifest, stored)
            _require_sound_names(self.manifest)
        except HarnessError as error:
            raise Damaged(f"{file} is damaged: {str(error).rstrip('.')}.") from None

    def sample_lines(self) -> Iterator[list[SampleLine]]:
        """Samples as they are stored, in batches, for a reader of very many."""
        systems, workloads = self.manifest.systems, self.manifest.experiment.workloads
        folder, count = links.unlinked(self.path, "blocks"), 0
        for name in _block_files(folder):
            for batch in lines.read(SampleLine, f"{folder}/{name}"):
                for line in batch:
                    if line.system not in systems or line.workload not in workloads:
                        raise Damaged(
                            f"{folder}/{name} is damaged: the run has no {line.workload} on "
                            f"{line.system}.",
                            f"Delete those lines. {SALVAGE}",
                        )
                count += len(batch)
                yield batch
        self._require_all("samples", count, self.manifest.sample_count)

    def _require_all(self, what: str, found: int, stored: int | None) -> None:
        if self.manifest.status != "partial" and found < (stored or 0):
            raise Damaged(
                f"{self.path} is damaged: it has {found} of its {stored} {what}.", SALVAGE
            )

    def samples(self) -> Iterator[Sample]:
        for line in chain.from_iterable(self.sample_lines()):
            *head, metrics, idle_share = astuple(line)  # Both have their fields in one order.
            metrics = {name: Metric(*astuple(metric)) for name, metric in metrics.items()}
            yield Sample._make([*head, metrics, idle_share])

    def observations(self) -> list[Observation]:
        """In the experiment's order. The file has them as they finished, which varies."""
        found = self._lines("checks.jsonl", Observation)
        self._require_all("checks", len(found), self.manifest.check_count)
        experiment = self.manifest.experiment
        checks = {name: place for place, name in enumerate(experiment.checks)}
        systems = {name: place for place, name in enumerate(experiment.systems)}
        return sorted(found, key=lambda one: (checks.get(one.name, 0), systems.get(one.system, 0)))

    def profiles(self) -> list[Profile]:
        return self._lines("profiles.jsonl", Profile)

    def kernel_config(self, system: str) -> str | None:
        file = links.unlinked(self.path, f"systems/{system}/kernel.config")
        return file.read_text(errors="replace") if file.is_file() else None

    def _lines(self, name: str, record: type[T]) -> list[T]:
        file = links.unlinked(self.path, name)
        return list(chain.from_iterable(lines.read(record, str(file)))) if file.exists() else []
