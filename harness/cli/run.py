from __future__ import annotations

import argparse
import functools
import json
import math
import statistics
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import shared
from harness.support import dry_run
from harness.support.errors import HarnessError

if TYPE_CHECKING:
    from harness.config.load import Multirun, Request
    from harness.runner.sweep import Sweep

_INFO = ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_overrides(parser)
    shared.add_json(parser)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("-m", "--multirun", action="store_true", help="one run for each of KEY=A,B")
    mode.add_argument("-c", "--cfg", choices=("job", "hydra", "all"), help="print the config")
    mode.add_argument(
        "-i", "--info", nargs="?", const="all", choices=_INFO, help="print how Hydra composed it"
    )
    parser.add_argument("--resolve", action="store_true", help="with --cfg: resolve interpolations")
    parser.add_argument("-p", "--package", metavar="KEY", help="with --cfg: this part alone")


def main(arguments: argparse.Namespace, checks_only: bool = False) -> int:
    from harness.config import showing
    from harness.config.load import Multirun, load
    from harness.runner.cluster import launcher
    from harness.store.scrubbing import Scrubber, callers_secrets

    overrides, for_launcher = launcher.split(arguments.overrides)
    if arguments.cfg:
        config = showing.config(overrides, arguments.cfg, arguments.package, arguments.resolve)
        print(Scrubber(callers_secrets())(config), end="")
        return 0
    if arguments.resolve or arguments.package:
        raise HarnessError("--resolve and --package go with --cfg")
    if arguments.info:
        showing.print_info(overrides, arguments.info)
        return 0
    if for_launcher:
        launcher.require_valid(for_launcher)
        shared.refuse_secrets(for_launcher)
    runs = _Runs(arguments, checks_only, for_launcher)
    if not arguments.multirun:
        return runs.make(load(overrides))
    multirun = Multirun(overrides)
    if multirun.has_plugin and not multirun.first.options.dry_run:
        return runs.search(multirun)
    return runs.make(multirun.requests())


class _Runs:
    def __init__(
        self, arguments: argparse.Namespace, checks_only: bool, launcher: list[str]
    ) -> None:
        self.arguments, self.checks_only, self.launcher = arguments, checks_only, launcher
        self.conclude = functools.partial(shared.conclude, as_json=arguments.json)

    def _planned(self, requests: list[Request]) -> Sweep:
        from harness.runner.sweep import Sweep

        with dry_run.only_if(requests[0].options.dry_run):
            return Sweep(requests, self.checks_only, self.launcher)

    def make(self, requests: list[Request]) -> int:
        from harness.runner.describe import describe

        sweep, first = self._planned(requests), requests[0]
        if first.options.dry_run:
            plans = ["\n".join(describe(plan)) for plan in sweep.plans]
            print(json.dumps({"plans": plans}) if self.arguments.json else "\n\n".join(plans))
            return 0
        sweep.require_tools()
        root = _unused(first.options.run_dir, first.experiment.name)
        paths = [root]
        if self.arguments.multirun:
            paths = [root / str(number) for number in range(len(requests))]
        status = sweep.run(root, paths, self.conclude)
        shared.merge(root, self.arguments.json)
        return status

    def search(self, multirun: Multirun) -> int:
        """A sweeper plug-in may choose each batch by the costs of those before."""
        root = _unused(multirun.first.options.run_dir, multirun.first.file.stem)
        made: list[Path] = []
        statuses = [0]

        def costs_of(requests: list[Request]) -> list[float]:
            sweep = self._planned(requests)
            sweep.require_tools()
            paths = [root / str(len(made) + number) for number in range(len(requests))]
            made.extend(paths)
            statuses.append(sweep.run(root, paths, self.conclude))
            return [_mean_cost(path) for path in paths]

        multirun.sweep(root, costs_of)
        shared.merge(root, self.arguments.json)
        return max(statuses)


def _unused(chosen: Path | None, name: str) -> Path:
    from harness.store.writer import new_directory, require_unused

    root = chosen or new_directory(name)
    require_unused(root)
    return root


def _mean_cost(path: Path) -> float:
    """Of a run's headline figures. One that failed in any way has none."""
    from harness.analysis.result import analyse
    from harness.store.reader import Run

    result = analyse(Run(path))
    costs = [one.cost for one in result.comparisons if one.headline]
    if not costs or not result.all_well or result.status != "complete":
        return math.nan
    return statistics.geometric_mean(costs)
