"""Executes an experiment's notebook on its run, and keeps the outcome there."""

import os
import subprocess
import tempfile
from typing import Any

from harness.report.markup import printable
from harness.store.published import PublishedRun
from harness.store.reader import Run
from harness.store.texts import rewritten
from harness.support import process, progress
from harness.support.errors import last_lines
from harness.support.files import own_folder, write_atomically

CELL_SECONDS = 600
RUN_VARIABLE, SAVE_VARIABLE = "HARNESS_RUN", "HARNESS_SAVE_TO"
_ENCODED = ("image/png", "image/jpeg", "application/pdf")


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


def _remove_links(run: Run) -> None:
    """From where the notebook saves, since it would write through them."""
    for folder in (own_folder(run.path / name) for name in ("figures", "tables")):
        for file in list(folder.iterdir()):
            if file.is_symlink() or (file.is_file() and file.stat().st_nlink > 1):
                file.unlink()


def _shown(notebook: Any, run: PublishedRun) -> Any:
    """Its outputs and tracebacks name files, and it may print anything."""
    return rewritten(notebook, lambda text, at: text if at.name in _ENCODED else run.shown(text))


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
        _remove_links(run)
        try:
            with progress.task(f"Executing {file.name}"):
                execute(notebook, str(file.parent), variables)
        finally:
            shown = formats.from_dict(_shown(notebook, PublishedRun(run.path)))
            write_atomically(run.path / "notebook.ipynb", formats.writes(shown) + "\n")
    except Exception as error:  # The notebook may be the user's, and raise anything.
        reason = printable(last_lines(str(error), 1)).strip()
        progress.note(f"Warning: {file} failed: {reason}. The run's notebook.ipynb has the rest.")
