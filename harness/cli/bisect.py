import argparse
import dataclasses

from harness.cli import shared
from harness.support.errors import HarnessError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("good", metavar="GOOD", help="a commit before the regression")
    parser.add_argument("bad", metavar="BAD", help="a later one that has it")
    shared.add_overrides(parser)
    shared.add_percentage(parser, "--fail-above", "the least cost that is a regression", 1.0)
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.config.load import load_one
    from harness.report.bisection import print_outcome
    from harness.runner.bisect import Bisection

    if "=" in arguments.good + arguments.bad:
        raise HarnessError("name two commits first: harness bisect GOOD BAD experiment=...")
    request = load_one(arguments.overrides)
    if request.options.dry_run:
        raise HarnessError("bisect has no dry run. `harness run` with dry_run=true shows its plan.")
    outcome = Bisection(request, arguments.good, arguments.bad, arguments.fail_above).run()
    if arguments.json:
        shared.print_json({"commit": outcome.culprit, **dataclasses.asdict(outcome)})
    else:
        print_outcome(outcome, arguments.fail_above)
    return 0 if outcome.culprit else 1
