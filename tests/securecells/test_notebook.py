"""The notebook's plumbing, on runs whose programs only print figures."""

import sys

import nbclient
import nbformat
from helpers import REPOSITORY, harness

STUDIES = {
    "securecells-kvstore": """
        systems: {baseline: {}, cheri: {model: {of: baseline, metrics: {cpi: cpi + 1}}}}
        workloads:
          kvstore:
            command: "printf 'metric: %s 2 ratio\\\\n' cycles_per_request cpi"
            parser: metrics
            params: {pattern: [published, zipf], size: [8KiB, 32MiB]}
    """,
    "securecells-area": """
        systems: {baseline: {}}
        workloads:
          area:
            command: "printf 'metric: %s 4321 count\\\\n' luts flip_flops block_ram"
            parser: metrics
    """,
    "securecells-instructions": """
        systems: {securecells: {description: A stand-in}}
        workloads:
          instructions: &timed
            command: "echo metric: cycles 777 cycles"
            parser: metrics
            params: {instruction: [switch, prot]}
          walk: {<<: *timed, params: {cells: [64, 128]}}
    """,
}


def test_it_draws_what_has_a_run_and_names_what_has_none(project, monkeypatch):
    for name, study in STUDIES.items():
        file = project.write(f"{study}    target: static\n        repeats: 1\n", f"{name}.yaml")
        harness("run", f"experiment={file}", f"run_dir={project.folder / 'runs' / name}")
    monkeypatch.setenv("HARNESS_RUN", str(project.folder / "runs"))
    monkeypatch.setenv("JUPYTER_PATH", f"{sys.prefix}/share/jupyter")
    notebook = nbformat.read(REPOSITORY / "notebooks/securecells.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300, cwd=REPOSITORY / "notebooks")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    for shown in ("4,321", "9,528", "1,554", ">777<", "EXPERIMENT=securecells-nfv"):
        assert shown in str(outputs)
