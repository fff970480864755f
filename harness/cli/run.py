import argparse
import functools
import json

from harness.cli import shared
from harness.config import load, showing
from harness.runner import describe, sweep
from harness.runner.cluster import launcher
from harness.store.scrubbing import Scrubber, callers_secrets
from harness.store.writer import directory_for
from harness.support.errors import HarnessError


def main(arguments: argparse.Namespace) -> int:
    overrides, for_launcher = launcher.split(arguments.overrides)
    if (arguments.resolve or arguments.package) and not arguments.cfg:
        raise HarnessError("--resolve and --package go with --cfg")
    if arguments.info:
        showing.print_info(overrides, arguments.info)
    if arguments.cfg or arguments.info in ("all", "config"):
        part = arguments.cfg or "job"
        config = showing.config(overrides, part, arguments.package, arguments.resolve)
        print(Scrubber(callers_secrets())(config), end="")
    if arguments.cfg or arguments.info:
        return 0
    if for_launcher:
        launcher.require_valid(for_launcher)

    plan = functools.partial(sweep.Sweep, checks_only=arguments.checks_only, launcher=for_launcher)
    conclude = functools.partial(shared.conclude, as_json=arguments.json)
    multirun = load.Multirun(overrides) if arguments.multirun else None
    if multirun and multirun.has_plugin and not multirun.first.options.dry_run:
        root = directory_for(multirun.first.file.stem, multirun.first.options.run_dir)
        status = sweep.search(multirun, root, plan, conclude)
        shared.merge(root, arguments.json)
        return status

    requests = multirun.requests() if multirun else [load.load_one(overrides)]
    planned = plan(requests)
    if planned.is_dry:
        plans = ["\n".join(describe.describe(one)) for one in planned.plans]
        print(json.dumps({"plans": plans}) if arguments.json else "\n\n".join(plans))
        return 0
    root = directory_for(requests[0].experiment.name, requests[0].options.run_dir)
    numbered = [root / str(number) for number in range(len(requests))]
    status = planned.run(root, numbered if multirun else [root], conclude)
    shared.merge(root, arguments.json)
    return status
