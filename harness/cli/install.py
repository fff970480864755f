import argparse

from harness.config.load import load_one
from harness.runner.lifecycle import install
from harness.runner.plan import Plan
from harness.support.errors import HarnessError


def main(arguments: argparse.Namespace) -> int:
    request = load_one(arguments.overrides)
    if request.options.dry_run:
        raise HarnessError("install has no dry run. It only adds files, and --undo removes them.")
    print(install(Plan(request.experiment), arguments.undo) or "Nothing had to change.\n", end="")
    return 0
