"""The notebooks, on the reference runs that a clone has."""

import json
import os
import re

import nbformat
import pytest
from helpers import REFERENCE, harness
from made_up import HOSTILE, make_run
from notebook_helpers import executed, saved

from harness.analysis.result import analyse
from harness.config.search_path import options
from harness.notebooks import Study
from harness.store.reader import Run
from harness.support.errors import HarnessError


@pytest.mark.parametrize("name", sorted(run.parent.name for run in REFERENCE.glob("*/run.json")))
def test_each_reference_run_is_whole_and_names_no_path(name):
    experiment = name.removesuffix("-counted")
    assert experiment in options("experiment")
    result = analyse(Run(REFERENCE / name))
    assert (result.experiment, result.status, result.all_well) == (experiment, "complete", True)
    for file in filter(lambda path: path.is_file(), (REFERENCE / name).rglob("*")):
        assert not re.search(r'[" =]/(home|root|work|tmp/[\w-]+/experiments)\b', file.read_text())


def test_mechanisms_draws_its_figures_and_names_a_disagreement(tmp_path):
    shown = executed("mechanisms", tmp_path)
    figures = {"matrix", "objectives", "protection", "primitives", "handover", "growth"}
    figures.add("creation")
    assert saved(tmp_path, "figures/*.pdf") == figures
    assert "MPK,O1c,no,yes" in (tmp_path / "tables/notebook-disagreements.csv").read_text()
    columns = (tmp_path / "tables/notebook-outcomes.csv").read_text().splitlines()[0]
    assert columns.endswith("none,processes,pkeys,utiles,capacity,securecells")
    assert "Left out" not in shown


def test_compare_works_with_no_parameters(tmp_path):
    assert "worse" in executed("compare", tmp_path)
    kinds = {name.partition("-")[0] for name in saved(tmp_path, "figures/*.pdf")}
    assert kinds == {"costs", "samples", "values"}


def test_compare_takes_runs_a_baseline_and_a_filter(tmp_path):
    levels = {"a": {HOSTILE: 2, "other": 1}, "b": {HOSTILE: 1, "other": 1}}
    runs = [str(make_run(tmp_path / name, own, noise=0)) for name, own in levels.items()]
    only = {"test": HOSTILE, "system": ["new"]}
    assert "<img src=x" not in executed("compare", tmp_path, RUN=runs, BASELINE="b", ONLY=only)
    _, row = (tmp_path / "tables/notebook-costs.csv").read_text().splitlines()
    assert row.startswith(f"calls test={HOSTILE},time,new in a,b,2.0")
    with pytest.raises(HarnessError, match="Did you mean 'other'"):
        Study(runs, only={"test": "othre"})


def test_a_notebook_that_fails_costs_no_result(project):
    cells = [nbformat.v4.new_code_cell("import os; print(os.environ['HOME']); 1 / 0")]
    project.write(nbformat.writes(nbformat.v4.new_notebook(cells=cells)), "mine.ipynb")
    project.write(
        "target: local\nnotebook: mine.ipynb\nsystems: [a]\nworkloads: {w: {command: ls}}"
    )
    env = os.environ | {"HOME": str(project.folder.parent / "made-up-user")}
    done = harness(*project.arguments("repeats=1"), "--json", env=env)
    executed = nbformat.read(project.run_dir / "notebook.ipynb", as_version=4)
    assert executed.cells[0].outputs[0].text == "~\n"
    assert json.loads(done.stdout)["status"] == "complete"
    assert "ZeroDivisionError" in done.stderr
