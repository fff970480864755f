import argparse
from pathlib import Path

from harness.cli import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run's or a sweep's directory")
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.runner.sweep import resume

    return resume(arguments.run, lambda run: shared.conclude(run, arguments.json))
