"""What several commands have in common."""

import contextlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path

from harness.analysis.result import analyse
from harness.report.execution import execute_notebook
from harness.report.page import write_page
from harness.report.sweep import write_sweep_page
from harness.report.terminal import print_result
from harness.store.published import PublishedRun
from harness.store.reader import Run
from harness.support import progress


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1), flush=True)


def conclude(run: Run, as_json: bool, more: Mapping[str, object] | None = None) -> int:
    """For a run just made. `report` executes no notebook, since a run may be a stranger's."""
    execute_notebook(run)
    return present(run, as_json, more)


def present(
    run: Run, as_json: bool, more: Mapping[str, object] | None = None, metrics: Collection[str] = ()
) -> int:
    """Prints the result, with `more` in its JSON, writes the page, and returns the exit status."""
    run = PublishedRun(run.path)
    result = analyse(run)
    try:
        where = f"Report: {write_page(run, result, metrics)}"
    except OSError as error:
        where = f"Warning: the page was not written ({error}). `harness report` tries again."
    if as_json:
        print_json({**result.as_json(), **(more or {})})
        progress.note(where)
    else:
        print_result(run.manifest, result)
        print(where, flush=True)
    return 0 if result.all_well else 1


def merge(root: Path, as_json: bool, metrics: Collection[str] = ()) -> None:
    """One page for all the runs of a sweep."""
    with contextlib.suppress(OSError):  # Each run's own page has said so.
        page = write_sweep_page(root, metrics)
        if page:
            (progress.note if as_json else print)(f"All runs together: {page}")
