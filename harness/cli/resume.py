import argparse
from pathlib import Path

from harness.cli import shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="the run's directory")
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.runner.lifecycle import resume

    return shared.present(resume(arguments.run), arguments.json)
