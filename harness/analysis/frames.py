"""Runs as pandas frames: `harness.load` and `harness.compare`."""

import dataclasses
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from harness.analysis.result import analyse
from harness.model.workload import Params
from harness.store.reader import Run

_SAMPLE_COLUMNS = (
    *("run", "experiment", "system", "workload", "metric", "value", "unit", "better"),
    *("block", "seed", "position", "status", "failure", "idle_share", "target", "fidelity"),
)
_COMPARISON_COLUMNS = (
    *("run", "experiment", "system", "baseline", "workload", "metric", "cost", "low", "high"),
    *("verdict", "value", "baseline_value", "unit", "better", "n", "headline", "exact"),
    *("target", "fidelity"),
)


def _frame(rows: Iterable[tuple[dict[str, Any], Params]], columns: tuple[str, ...]) -> pd.DataFrame:
    """Each parameter gets a column, named `param_NAME` if its own name is taken."""
    records = [
        row | {f"param_{k}" if k in columns else k: value for k, value in params.items()}
        for row, params in rows
    ]
    names = dict.fromkeys(name for record in records for name in record if name not in columns)
    position = columns.index("workload") + 1
    return pd.DataFrame(records, columns=[*columns[:position], *names, *columns[position:]])


def load(run: str | Path, *more_runs: str | Path, failures: bool = False) -> pd.DataFrame:
    """One row for each metric of each sample.

    With `failures`, each failed sample has a row too, with its reason and no value.
    """
    rows = []
    for opened in map(Run, (run, *more_runs)):
        for sample in opened.samples():
            record = opened.manifest.systems[sample.system]
            row = {
                name: value for name, value in sample._asdict().items() if name in _SAMPLE_COLUMNS
            }
            row |= {
                "run": str(opened.path),
                "experiment": opened.manifest.experiment.name,
                "status": "ok" if sample.failure is None else "failed",
                "target": record.target,
                "fidelity": record.fidelity,
            }
            if sample.failure is not None and failures:
                rows.append((row, sample.params))
            for name, metric in sample.metrics.items():
                rows.append((row | {"metric": name, **metric._asdict()}, sample.params))
    return _frame(rows, _SAMPLE_COLUMNS)


def compare(run: str | Path, *, baseline: str | None = None) -> pd.DataFrame:
    """One row for each cost in a run, against its own baseline or against the system named."""
    opened = Run(run)
    rows = []
    for comparison in analyse(opened, baseline).comparisons:
        low, high = comparison.interval or (math.nan, math.nan)
        row = dataclasses.asdict(comparison) | {"low": low, "high": high, "run": str(opened.path)}
        row["experiment"] = opened.manifest.experiment.name
        rows.append(({name: row[name] for name in _COMPARISON_COLUMNS}, comparison.params))
    return _frame(rows, _COMPARISON_COLUMNS)
