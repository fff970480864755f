"""What several commands have in common. Heavy imports wait, so that `--help` is quick."""

from __future__ import annotations

import argparse
import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from harness.support import progress
from harness.support.errors import HarnessError

if TYPE_CHECKING:
    from harness.config.load import Request
    from harness.store.reader import Run

_OVERRIDES = """overrides:
  experiment=NAME_OR_FILE   what to run; `harness list` shows the names
  run_dir=DIR               where to store it (default: a new directory in results/runs)
  repeats=N                 exactly N repetitions
  target=NAME               where to run; `harness list target` shows them
  kernel=NAME               another kernel source, such as linux-6.1
  suite=NAME, scale=NAME    more workloads, or larger ones, where the experiment has them
  only=NAME                 one workload or check
  profile=true              also find the functions that the cost goes to
  repository=DIR            whose commit to record (default: the kernel's, or the experiment's)
  hydra/launcher=submitit_slurm   run as Slurm jobs; hydra.launcher.partition=NAME and so on
  dry_run=true              print the plan, and stop
  KEY.SUBKEY=VALUE          any key of the experiment; +KEY=VALUE adds one, ~KEY removes one"""


def add_overrides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("overrides", nargs="*", action="extend", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "-cd",
        "--config-dir",
        dest="overrides",
        action="append",
        type="config_dir={}".format,
        metavar="DIR",
        help="another folder of config groups, such as a mechanism's",
    )
    parser.epilog = _OVERRIDES


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON alone")


def load_requests(overrides: list[str], for_shell: bool = False) -> list[Request]:
    from harness.config.load import ONLY_FOR_SHELL, load

    requests = load(overrides)
    if not for_shell and requests[0].options.system:
        raise HarnessError(ONLY_FOR_SHELL)
    return requests


def refuse_secrets(for_launcher: list[str]) -> None:
    """A run records these whole, to hand them to Slurm again when it is resumed."""
    from harness.store.scrubbing import Scrubber, callers_secrets, is_ordinary

    scrub = Scrubber(value for value in callers_secrets() if not is_ordinary(value))
    holders = list(filter(scrub.find, for_launcher))
    if holders:
        raise HarnessError(
            f"{holders[0].partition('=')[0]} holds what looks like a secret, and a run records it. "
            "Export the secret instead: jobs get your environment."
        )


def percentage(text: str) -> float:
    with contextlib.suppress(ValueError):
        value = float(text.rstrip("% "))
        if 0 <= value <= 10**6:
            return value
    raise argparse.ArgumentTypeError(f"expected a percentage such as 1 or 0.5, but found '{text}'")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1), flush=True)


def conclude(run: Run, as_json: bool, more: Mapping[str, object] | None = None) -> int:
    """For a run just made. `report` executes no notebook, since a run may be a stranger's."""
    from harness.report.execution import execute_notebook

    execute_notebook(run)
    return present(run, as_json, more)


def present(run: Run, as_json: bool, more: Mapping[str, object] | None = None) -> int:
    """Prints the result, with `more` in its JSON, writes the page, and returns the exit status."""
    from harness.analysis.result import analyse
    from harness.report.page import write_page
    from harness.report.terminal import print_result
    from harness.store.published import PublishedRun

    run = PublishedRun(run.path)
    result = analyse(run)
    try:
        where = f"Report: {write_page(run, result)}"
    except OSError as error:
        where = f"Warning: the page was not written ({error}). `harness report` tries again."
    if as_json:
        print_json({**result.as_json(), **(more or {})})
        progress.note(where)
    else:
        print_result(result)
        print(where, flush=True)
    return 0 if result.all_well else 1


def merge(root: Path, as_json: bool) -> None:
    """One page for all the runs of a sweep."""
    from harness.report.sweep import write_sweep_page

    with contextlib.suppress(OSError):  # Each run's own page has said so.
        page = write_sweep_page(root)
        if page:
            (progress.note if as_json else print)(f"All runs together: {page}")
