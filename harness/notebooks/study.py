"""One run's systems, or several runs, against a baseline, and narrowed to what is wanted."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from harness.analysis import costs, series
from harness.analysis.gate import compare_runs
from harness.analysis.result import analyse
from harness.model.fields import ParamValue
from harness.notebooks.runs import REFERENCE, own_runs
from harness.report import formats
from harness.report.distributions import distributions
from harness.report.execution import RUN_VARIABLE
from harness.report.figures import figures
from harness.store.published import PublishedRun
from harness.store.reader import Run
from harness.support.errors import HarnessError, suggest

S = TypeVar("S", bound=series.Subject)

Wanted = ParamValue | Sequence[ParamValue]


def _default_run() -> Path | str:
    newest = sorted(own_runs().values(), key=lambda path: Run(path).manifest.started)[-1:]
    return os.environ.get(RUN_VARIABLE) or next(iter(newest), REFERENCE / "quickstart")


def _attributes(subject: series.Subject) -> dict[str, ParamValue]:
    own = {"system": subject.system, "workload": subject.workload, "metric": subject.metric}
    return {**subject.params, **own}


def _in_run(records: Sequence[Any], run: str) -> list[Any]:
    """Each with its system renamed, so that several runs can stand side by side."""
    return [replace(one, system=f"{one.system} in {run}") for one in records]


class Study:
    def __init__(
        self,
        runs: Path | str | Sequence[Path | str] | None = None,
        baseline: str | None = None,
        only: Mapping[str, Wanted] | None = None,
    ) -> None:
        """`baseline` is a system of one run, or one of several runs. It is the first by default.

        `only` gives the values to keep of `system`, `workload`, `metric` or any parameter.
        """
        paths = [runs] if isinstance(runs, Path | str) else list(runs or [_default_run()])
        self.only = {
            key: [values] if isinstance(values, ParamValue) else list(values)
            for key, values in (only or {}).items()
        }
        self.series: list[series.Series] = []
        if len(paths) == 1:
            self._open_one(PublishedRun(paths[0]), baseline)
        else:
            self._open_several(paths, baseline)

    def _kept(self, subjects: Sequence[S]) -> list[S]:
        """A metric that is asked for is a headline."""
        kept = []
        for one in subjects:
            if all(_attributes(one).get(key) in values for key, values in self.only.items()):
                kept.append(replace(one, headline=one.headline or "metric" in self.only))
        return kept

    def _require_known(self, measured: Sequence[costs.Measurement]) -> None:
        every = list(map(_attributes, measured))
        for key, values in self.only.items():
            known = [one[key] for one in every if key in one]
            if not known:
                keys = (name for one in every for name in one)
                raise HarnessError(f"there is no '{key}' to filter by. {suggest(key, keys)}")
            for value in (value for value in values if value not in known):
                hint = suggest(str(value), map(str, known))
                raise HarnessError(f"no figure has the {key} {value!r}. {hint}")

    def _open_one(self, run: Run, baseline: str | None) -> None:
        whole = analyse(run, baseline)
        self._require_known(whole.measurements)
        self.series = self._kept(series.collect(run.samples(), run.manifest))
        self.result = replace(
            whole,
            measurements=self._kept(whole.measurements),
            comparisons=self._kept(whole.comparisons),
            means=[] if self.only else whole.means,
            overall=[] if self.only else whole.overall,
        )

    def _open_several(self, paths: list[Path | str], baseline: str | None) -> None:
        resolved = [Path(path).expanduser().resolve() for path in paths]
        names = formats.short_names(resolved)
        if baseline:
            as_path = Path(baseline).resolve()
            matching = [path for path in resolved if baseline == names[path] or as_path == path]
            if not matching:
                raise HarnessError(f"unknown run '{baseline}'. {suggest(baseline, names.values())}")
            resolved.sort(key=lambda path: path != matching[0])
        gate = compare_runs(resolved)
        first = names[Path(gate.baseline)]
        warnings = [f"Left out: {reason}" for reason in gate.left_out]
        comparisons = []
        for later in gate.runs:
            warnings += later.warnings
            own = _in_run(self._kept(later.comparisons), names[Path(later.run)])
            comparisons += [replace(comparison, baseline=first) for comparison in own]
        results, measured, failures, checks, machines = [], [], [], [], {}
        for path in (gate.baseline, *(later.run for later in gate.runs)):
            run, name = PublishedRun(path), names[Path(path)]
            result = analyse(run)
            results.append(result)
            self.series += _in_run(self._kept(series.collect(run.samples(), run.manifest)), name)
            measured += _in_run(self._kept(result.measurements), name)
            failures += _in_run(result.failures, name)
            checks += _in_run(result.checks, name)
            warnings += (f"{name}: {text}" for text in result.warnings)
            for system, machine in result.machines.items():
                machines[f"{system} in {name}"] = machine
        self._require_known([m for result in results for m in result.measurements])
        self.result = replace(
            results[0],
            measurements=measured,
            comparisons=comparisons,
            means=[],
            overall=[],
            failures=failures,
            checks=checks,
            warnings=warnings,
            machines=machines,
            baselines={},
        )

    def costs(self) -> pd.DataFrame:
        columns = ["workload", "metric", "system", "baseline", "cost", "low", "high", "verdict"]
        rows = []
        for c in (one for one in self.result.comparisons if not one.only_explains):
            cost = (c.cost, *(c.interval or (None, None)), c.verdict)
            rows.append((c.point, c.name, c.system, c.baseline, *cost, c.fidelity))
        return pd.DataFrame(rows, columns=[*columns, "fidelity"])

    def cost_figures(self) -> Iterator[tuple[str, Figure]]:
        return figures(self.result, with_values=False)

    def value_figures(self) -> Iterator[tuple[str, Figure]]:
        """A workload with one numeric parameter that varies is drawn as a sweep."""
        return figures(replace(self.result, comparisons=[]))

    def distributions(self) -> Iterator[tuple[str, Figure]]:
        return distributions(self.series, self.result.machines)
