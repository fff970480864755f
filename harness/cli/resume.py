import argparse

from harness.cli import shared
from harness.runner.cluster import launcher
from harness.runner.sweep import resume
from harness.store.reader import Run, runs_at
from harness.support.errors import HarnessError


def main(arguments: argparse.Namespace) -> int:
    others, added = launcher.split(arguments.overrides)
    if others or (added and arguments.here):
        raise HarnessError(f"resume takes no {[*others, *added][0]}. To change a run, use rerun.")
    stored = () if arguments.here else Run(runs_at(arguments.run)[0]).manifest.launcher
    # The later of two values wins.
    by_key = {text.partition("=")[0]: text for text in (*stored, *added)}
    chosen = list(by_key.values())
    if chosen:
        launcher.require_valid(chosen)
    status = resume(arguments.run, lambda run: shared.conclude(run, arguments.json), chosen)
    shared.merge(arguments.run, arguments.json)
    return status
