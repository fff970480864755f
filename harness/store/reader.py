"""Opens a stored run."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from harness.model.sample import Metric, Observation, Sample
from harness.model.validation import validate
from harness.store.manifest import FORMAT, Manifest
from harness.support.errors import HarnessError

T = TypeVar("T")


def _directory(path: Path | str) -> Path:
    path = Path(path).expanduser().resolve()
    return path.parent if path.name in ("run.json", "report.html") else path


def runs_at(path: Path) -> list[Path]:
    """The run itself, or the numbered runs of a sweep."""
    path = _directory(path)
    numbered = [file.parent for file in path.glob("*/run.json") if file.parent.name.isdecimal()]
    if (path / "run.json").exists() or not numbered:
        return [path]
    return sorted(numbered, key=lambda run: int(run.name))


def newest_runs(places: Path | str | Iterable[Path | str]) -> dict[str, Path]:
    """The latest run with samples of each experiment. A place is a run, or a folder of runs."""
    found: list[Run] = []
    for place in map(_directory, [places] if isinstance(places, Path | str) else places):
        found += map(Run, [*place.glob("run.json"), *place.glob("*/run.json")])
    found.sort(key=lambda run: run.manifest.started)
    with_samples = (run for run in found if any(sample.metrics for sample in run.samples()))
    return {run.manifest.experiment.name: run.path for run in with_samples}


class Run:
    def __init__(self, path: Path | str) -> None:
        self.path = _directory(path)
        file = self.path / "run.json"
        if not file.is_file():
            inside = sorted(self.path.glob("*/run.json"))
            hint = f" It holds runs, such as {inside[-1].parent}." if inside else ""
            raise HarnessError(f"{self.path} is not a run: it has no run.json.{hint}")
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise HarnessError(
                    f"{self.path} has format {stored['format']}, and this harness reads up to "
                    f"{FORMAT}. Upgrade the harness."
                )
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise HarnessError(f"{file} is damaged: {error!r}") from None
        try:
            self.manifest = validate(Manifest, stored)
        except HarnessError as error:
            raise HarnessError(f"{file} is damaged: {error}") from None

    def samples(self) -> Iterator[Sample]:
        for file in sorted((self.path / "blocks").glob("*.jsonl")):
            yield from _records(file, self._sample)

    def observations(self) -> list[Observation]:
        file = self.path / "checks.jsonl"
        return list(_records(file, _observation)) if file.exists() else []

    def kernel_config(self, system: str) -> str | None:
        file = self.path / "systems" / system / "kernel.config"
        return file.read_text(errors="replace") if file.exists() else None

    def _sample(self, line: dict[str, Any]) -> Sample:
        if line["system"] not in self.manifest.systems:
            raise KeyError(line["system"])
        if line["workload"] not in self.manifest.experiment.workloads:
            raise KeyError(line["workload"])
        metrics = {
            name: Metric(_finite(metric["value"]), metric["unit"], metric["better"])
            for name, metric in line["metrics"].items()
        }
        return Sample(
            int(line["block"]),
            line["system"],
            line["workload"],
            dict(line["params"]),
            line["seed"],
            line["position"],
            line["failure"],
            metrics,
            line["idle_share"],
        )


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return value


def _observation(line: dict[str, Any]) -> Observation:
    return Observation(*(line[field] for field in Observation._fields))


def _records(file: Path, convert: Callable[[dict[str, Any]], T]) -> Iterator[T]:
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield convert(json.loads(line))
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                if not line.endswith(b"\n"):
                    return  # The harness was killed as it wrote this, or is writing it now.
                raise HarnessError(
                    f"{file}:{number} is damaged ({error!r}). Delete that line to use the rest."
                ) from None
