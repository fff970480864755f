"""Executes an experiment's notebook on its run, and keeps the outcome there."""

import os
import subprocess
import tempfile
from typing import Any

from harness.report.markup import printable
from harness.store.reader import Run
from harness.support import process, progress
from harness.support.errors import last_lines

CELL_SECONDS = 600
RUN_VARIABLE, SAVE_VARIABLE = "HARNESS_RUN", "HARNESS_SAVE_TO"


def execute(notebook: Any, folder: str, variables: dict[str, str]) -> None:
    """In this Python, whatever kernels the user has, and with no network port."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    process.watchdog_table()
    with tempfile.TemporaryDirectory(prefix="harness-", dir="/tmp") as private:  # A short path.
        kernel = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",
            ip=f"{private}/socket",
            connection_file=f"{private}/connection.json",
        )
        env = {**os.environ, **variables, **process.OWNER_MARK, "IPYTHONDIR": private}
        client = NotebookClient(notebook, kernel, timeout=CELL_SECONDS, startup_timeout=300)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        client.execute(cwd=folder, env=env, cleanup_kc=True, **quiet)


def execute_notebook(run: Run) -> None:
    """A notebook's failure is only a warning, since the run itself is whole."""
    file = run.manifest.experiment.notebook
    if not file or not any(sample.metrics for sample in run.samples()):
        return
    import nbformat

    formats: Any = nbformat  # It has no annotations.
    variables = dict.fromkeys((RUN_VARIABLE, SAVE_VARIABLE), str(run.path))
    try:
        notebook = formats.read(file, as_version=4)
        try:
            with progress.task(f"Executing {file.name}"):
                execute(notebook, str(file.parent), variables)
        finally:
            formats.write(notebook, run.path / "notebook.ipynb")
    except Exception as error:  # The notebook may be the user's, and raise anything.
        reason = printable(last_lines(str(error), 1)).strip()
        progress.note(f"Warning: {file} failed: {reason}. The run's notebook.ipynb has the rest.")
