import argparse
from pathlib import Path

from harness.cli import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run's or a sweep's directory")
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.store.reader import Run, runs_at

    status = max(shared.present(Run(path), arguments.json) for path in runs_at(arguments.run))
    shared.merge(arguments.run, arguments.json)
    return status
