"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

from helpers import REPOSITORY
from notebook_helpers import executed, saved


def test_midas_draws_its_three_figures(tmp_path):
    shown = executed("midas", tmp_path)
    assert saved(tmp_path, "figures/*.pdf") == {"figure-2.10", "figure-2.11", "figure-2.12"}
    assert all(text in shown for text in ("TLB flush", ">86.7<", "midas_protect"))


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
