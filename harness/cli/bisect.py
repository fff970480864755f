import argparse
import dataclasses

from harness.cli import shared
from harness.config.load import load_one
from harness.report.bisection import print_outcome
from harness.runner.bisect import Bisection
from harness.support.errors import HarnessError


def main(arguments: argparse.Namespace) -> int:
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
