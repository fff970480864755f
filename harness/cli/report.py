import argparse

from harness.cli import shared
from harness.store.reader import Run, runs_at


def main(arguments: argparse.Namespace) -> int:
    status = max(shared.present(Run(path), arguments.json) for path in runs_at(arguments.run))
    shared.merge(arguments.run, arguments.json)
    return status
