import argparse

from harness.cli import shared
from harness.support.errors import HarnessError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_overrides(parser)
    parser.add_argument("--undo", action="store_true", help="take out all that was added")


def main(arguments: argparse.Namespace) -> int:
    from harness.config.load import load_one
    from harness.runner.lifecycle import install
    from harness.runner.plan import Plan

    request = load_one(arguments.overrides)
    if request.options.dry_run:
        raise HarnessError("install has no dry run. It only adds files, and --undo removes them.")
    print(install(Plan(request.experiment), arguments.undo) or "Nothing had to change.\n", end="")
    return 0
