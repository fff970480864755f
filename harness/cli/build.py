import argparse

from harness.config.load import load_one
from harness.runner.describe import describe
from harness.runner.lifecycle import built
from harness.runner.plan import Plan
from harness.support import dry_run


def main(arguments: argparse.Namespace) -> int:
    request = load_one(arguments.overrides)
    with dry_run.only_if(request.options.dry_run):
        plan = Plan(request.experiment)
    if request.options.dry_run:
        print(*describe(plan), sep="\n")
        return 0
    with built(plan) as systems:
        for placement, system in systems:
            print(f"{placement.system}, on {placement.kind}:")
            for name, path in system.products.items():
                print(f"  {name}: {path}")
            if not system.products:
                print("  no product in the cache")
    return 0
