import argparse
import functools
import json

from harness.cli import shared
from harness.support import dry_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_overrides(parser)
    shared.add_json(parser)
    parser.add_argument("-m", "--multirun", action="store_true", help="one run for each of KEY=A,B")


def main(arguments: argparse.Namespace, checks_only: bool = False) -> int:
    from harness.config import launcher
    from harness.runner.describe import describe
    from harness.runner.sweep import Sweep

    overrides, for_launcher = launcher.split(arguments.overrides)
    if for_launcher:
        launcher.require_valid(for_launcher)
        shared.refuse_secrets(for_launcher)
    requests = shared.load_requests(overrides, arguments.multirun)
    with dry_run.only_if(any(request.options.dry_run for request in requests)):
        sweep = Sweep(requests, checks_only, for_launcher)
    if sweep.is_dry_run:
        plans = ["\n".join(describe(plan)) for plan in sweep.plans]
        print(json.dumps({"plans": plans}) if arguments.json else "\n\n".join(plans))
        return 0
    conclude = functools.partial(shared.conclude, as_json=arguments.json)
    status = sweep.run(arguments.multirun, conclude)
    shared.merge(sweep.root, arguments.json)
    return status
