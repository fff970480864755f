"""What several commands have in common. Heavy imports wait, so that `--help` is quick."""

from __future__ import annotations

import argparse
import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from harness.support import dry_run, progress

if TYPE_CHECKING:
    from harness.model.experiment import Experiment
    from harness.runner.plan import Plan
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


def planned(experiment: Experiment, is_dry: bool) -> Plan | None:
    """A dry run only prints it."""
    from harness.runner import describe, plan

    with dry_run.only_if(is_dry):
        found = plan.Plan(experiment)
    if is_dry:
        print("\n".join(describe.describe(found)))
        return None
    return found


def add_percentage(
    parser: argparse.ArgumentParser, flag: str, meaning: str, default: float | None
) -> None:
    if default:
        meaning += f" (default: {default:g})"
    parser.add_argument(flag, type=_percentage, default=default, metavar="PERCENT", help=meaning)


def _percentage(text: str) -> float:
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
