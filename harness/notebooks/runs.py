"""The runs and the published figures that a notebook draws."""

import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from harness.analysis.result import analyse
from harness.report.execution import RUN_VARIABLE
from harness.store.published import PublishedRun
from harness.store.reader import newest_runs
from harness.support.errors import HarnessError
from harness.support.paths import DATA, shipped_folders
from harness.support.published import table_of

REFERENCE = DATA / "results/reference"

Places = Path | str | Iterable[Path | str]


def own_runs() -> dict[str, Path]:
    """The newest of each experiment in `results/runs`, from here or from `notebooks/`."""
    return newest_runs([Path("results/runs"), Path("../results/runs")])


def find_runs(places: Places | None = None) -> dict[str, Path]:
    """The newest run of each experiment in `places`, or else in $HARNESS_RUN.

    With neither, it is the user's own, or else the reference run.
    """
    places = places or os.environ.get(RUN_VARIABLE)
    if not places:
        # By their folders, since an experiment may have a run of a few points beside its whole one.
        shipped = {file.parent.name: file.parent for file in sorted(REFERENCE.glob("*/run.json"))}
        return shipped | own_runs()
    found = newest_runs(places)
    if not found:
        raise HarnessError(f"there is no run with a figure in {places}")
    return found


def measurements(run: Path | str) -> pd.DataFrame:
    """A row for each metric of each point on each system, with its 95% interval if it has one."""
    rows = []
    for m in analyse(PublishedRun(run)).measurements:
        low, high = m.interval or (m.value, m.value)
        row = {**m.params, **dataclasses.asdict(m), "low": low, "high": high}
        rows.append({key: row[key] for key in row if key not in ("params", "interval")})
    return pd.DataFrame(rows)


def outcomes(run: Path | str) -> pd.DataFrame:
    """A row for each check on each system, in the experiment's order."""
    columns = ["name", "system", "expected", "observed", "ok", "detail", "target", "fidelity"]
    return pd.DataFrame(map(dataclasses.asdict, PublishedRun(run).observations()), columns=columns)


def published(paper: str) -> pd.DataFrame:
    return pd.read_csv(table_of(paper, shipped_folders()), comment="#")
