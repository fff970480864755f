"""Runs as pandas frames: `harness.load` and `harness.compare`."""

import dataclasses
import math
import warnings
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.analysis.costs import Comparison
from harness.analysis.gate import compare_runs
from harness.analysis.result import analyse
from harness.model.sample import Params
from harness.store.lines import MetricLine, SampleLine
from harness.store.reader import Run
from harness.support.errors import HarnessError

_SAMPLE_COLUMNS = (
    *("run", "experiment", "system", "workload", "metric", "value", "unit", "better"),
    *("block", "seed", "position", "status", "failure", "idle_share", "target", "fidelity"),
)
_COMPARISON_COLUMNS = (
    *("run", "experiment", "system", "baseline", "workload", "metric", "cost", "low", "high"),
    *("verdict", "value", "baseline_value", "unit", "better", "n", "headline", "exact"),
    *("target", "fidelity"),
)
_COUNTS = ("block", "seed", "position")
_NO_METRIC = {"": MetricLine(math.nan, "", "neither")}

Row = tuple[dict[str, Any], Params]


def _frame(rows: Iterable[Row], columns: tuple[str, ...]) -> pd.DataFrame:
    """Each parameter gets a column, named `param_NAME` if its own name is taken."""
    records = [
        row | {f"param_{k}" if k in columns else k: value for k, value in params.items()}
        for row, params in rows
    ]
    names = dict.fromkeys(name for record in records for name in record if name not in columns)
    position = columns.index("workload") + 1
    return pd.DataFrame(records, columns=[*columns[:position], *names, *columns[position:]])


class _Samples:
    """Most columns are the same throughout a series, so a row holds only its series' number."""

    def __init__(self, run: Run, failures: bool) -> None:
        self.series: list[Row] = []
        self.integers, self.reals = array("q"), array("d")
        numbers: dict[object, int] = {}
        for batch in run.sample_lines():
            integers: list[int] = []
            reals: list[float] = []
            for line in batch:
                point = (line.system, line.workload, line.failure, *line.params.items())
                idle_share = math.nan if line.idle_share is None else line.idle_share
                metrics = _NO_METRIC if failures and line.failure is not None else line.metrics
                for name, metric in metrics.items():
                    key = (point, name, metric.unit, metric.better)
                    number = numbers.get(key)
                    if number is None:
                        number = numbers[key] = len(self.series)
                        self.series.append((_constants(run, line, name, metric), line.params))
                    integers += (number, line.block, line.seed, line.position)
                    reals += (metric.value, idle_share)
            self.integers.fromlist(integers)
            self.reals.fromlist(reals)


def _constants(run: Run, line: SampleLine, name: str, metric: MetricLine) -> dict[str, Any]:
    record = run.manifest.systems[line.system]
    row = {"status": "ok", "metric": name, "unit": metric.unit, "better": metric.better}
    if line.failure is not None:
        row = {"status": "failed"}
    return row | {
        "run": str(run.path),
        "experiment": run.manifest.experiment.name,
        "system": line.system,
        "workload": line.workload,
        "failure": line.failure,
        "target": record.target,
        "fidelity": run.manifest.fidelity_of(line.system, line.workload, name),
    }


def _readable(paths: Sequence[str | Path], failures: bool) -> list[_Samples]:
    found, errors = [], []
    for path in paths:
        try:
            found.append(_Samples(Run(path), failures))
        except HarnessError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    for problem in errors:
        warnings.warn(f"Left out: {problem}", stacklevel=3)
    return found


def load(run: str | Path, *more_runs: str | Path, failures: bool = False) -> pd.DataFrame:
    """One row for each metric of each sample.

    With `failures`, each failed sample has a row too, with its reason and no value. A damaged
    run among several is left out, with a warning.
    """
    runs = _readable([run, *more_runs], failures)
    integers = [np.frombuffer(one.integers, np.int64).reshape(-1, 4) for one in runs]
    reals = np.concatenate([np.frombuffer(one.reals).reshape(-1, 2) for one in runs])
    firsts = np.cumsum([0, *(len(one.series) for one in runs[:-1])])
    numbers = np.concatenate([own[:, 0] + n for own, n in zip(integers, firsts, strict=True)])
    series = _frame((row for one in runs for row in one.series), _SAMPLE_COLUMNS)
    counts = {
        name: np.concatenate([own[:, column] for own in integers])
        for column, name in enumerate(_COUNTS, 1)
    }
    varying = {"value": reals[:, 0], "idle_share": reals[:, 1], **counts}
    columns = {
        name: varying[name] if name in varying else series[name].array.take(numbers)
        for name in series.columns
    }
    return pd.DataFrame(columns, copy=False)


def _comparison_row(comparison: Comparison, run: Run) -> Row:
    low, high = comparison.interval or (math.nan, math.nan)
    row = dataclasses.asdict(comparison) | {"low": low, "high": high, "run": str(run.path)}
    row["experiment"] = run.manifest.experiment.name
    return {name: row[name] for name in _COMPARISON_COLUMNS}, comparison.params


def compare(run: str | Path, *later_runs: str | Path, baseline: str | None = None) -> pd.DataFrame:
    """One row for each cost in a run, against its own baseline or against the system named.

    With more runs, one row for each figure of each of those, against the same in the first.
    """
    if not later_runs:
        opened = Run(run)
        rows = [_comparison_row(one, opened) for one in analyse(opened, baseline).comparisons]
        return _frame(rows, _COMPARISON_COLUMNS)
    if baseline:
        raise HarnessError("with several runs the first is the baseline, so leave out `baseline`")
    gate = compare_runs([run, *later_runs])
    for problem in gate.left_out:
        warnings.warn(f"Left out: {problem}", stacklevel=2)
    runs = [(Run(later.run), later.comparisons) for later in gate.runs]
    rows = [_comparison_row(one, opened) for opened, found in runs for one in found]
    return _frame(rows, _COMPARISON_COLUMNS)
