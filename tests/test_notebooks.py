"""The notebooks, on the reference runs that a clone has."""

import json
import os
import re

import nbformat
import pytest
from helpers import REPOSITORY, harness
from made_up import HOSTILE, make_run

from harness.analysis.result import analyse
from harness.config.search_path import options
from harness.notebooks import Study
from harness.report.execution import execute
from harness.store.reader import Run
from harness.support.errors import HarnessError

REFERENCE = REPOSITORY / "results/reference"


def executed(name, folder, **parameters):
    """What it shows. Its files go in `folder`."""
    notebook = nbformat.read(REPOSITORY / f"notebooks/{name}.ipynb", as_version=4)
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    cell.source += "".join(f"\n{key} = {value!r}" for key, value in parameters.items())
    (folder / "empty").mkdir()
    execute(notebook, str(folder / "empty"), {"HARNESS_SAVE_TO": str(folder)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return str(outputs)


def saved(folder, pattern):
    return {file.stem.removeprefix("notebook-") for file in folder.glob(pattern)}


@pytest.mark.parametrize("name", sorted(run.parent.name for run in REFERENCE.glob("*/run.json")))
def test_each_reference_run_is_whole_and_names_no_path(name):
    assert name in options("experiment")
    result = analyse(Run(REFERENCE / name))
    assert (result.experiment, result.status, result.all_well) == (name, "complete", True)
    for file in filter(lambda path: path.is_file(), (REFERENCE / name).rglob("*")):
        assert not re.search(r'[" =]/(home|root|work|tmp/[\w-]+/experiments)\b', file.read_text())


def test_midas_draws_its_three_figures(tmp_path):
    shown = executed("midas", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"figure-2.10", "figure-2.11", "figure-2.12"}
    assert all(text in shown for text in ("TLB flush", ">86.7<", "midas_protect"))


def test_securecells_draws_its_figures_and_tables(tmp_path):
    shown = executed("securecells", tmp_path)
    assert {name[:10] for name in saved(tmp_path, "figures/*.pdf")} == {
        "figure-3.6",
        "figure-3.7",
        "growth-wit",
    }
    assert saved(tmp_path, "tables/*.tex") == {"table-3.4", "table-3.5", "table-3.6"}
    assert "9,528" in shown
    assert "Left out" not in shown


def test_utiles_draws_its_figures(tmp_path):
    shown = executed("utiles", tmp_path)
    figures = {"operations", "figure-3", "figure-5", "figures-6-and-7"}
    assert saved(tmp_path, "figures/*.pdf") == figures
    assert "Left out" not in shown


def test_hakc_draws_its_figures_and_tables(tmp_path):
    shown = executed("hakc", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"figure-7", "figure-8", "figure-9"}
    assert saved(tmp_path, "tables/*.csv") == {"requests", "coverage"}
    assert "Left out" not in shown


def test_mechanisms_draws_its_figures_and_names_a_disagreement(tmp_path):
    shown = executed("mechanisms", tmp_path)
    figures = {"matrix", "objectives", "protection", "primitives", "handover", "growth"}
    figures.add("creation")
    assert saved(tmp_path, "figures/*.pdf") == figures
    assert "MPK,O1c,no,yes" in (tmp_path / "tables/notebook-disagreements.csv").read_text()
    columns = (tmp_path / "tables/notebook-outcomes.csv").read_text().splitlines()[0]
    assert columns.endswith("none,processes,pkeys,utiles,capacity,securecells")
    assert "Left out" not in shown


def test_capacity_draws_its_figures_and_tables(tmp_path):
    shown = executed("capacity", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"table-2", "figure-6", "figure-7"}
    assert saved(tmp_path, "tables/*.csv") == {"calls", "clients", "monitor", "pointers"}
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


def test_an_experiment_executes_its_notebook_and_keeps_the_figures(project):
    project.write(f"""
        target: static
        repeats: 1
        notebook: "{REPOSITORY}/notebooks/midas.ipynb"
        systems: [baseline, mine]
        workloads:
          osbench: {{command: "echo metric: time 2 s", parser: metrics, params: {{test: files}}}}
    """)
    project.run()
    assert saved(project.run_dir, "figures/notebook-*.pdf") == {"figure-2.10"}
    assert "notebook-figure-2.10" in (project.run_dir / "report.html").read_text()
    assert "Left out, for lack of a profile" in (project.run_dir / "notebook.ipynb").read_text()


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
