import argparse

from harness.cli import shared
from harness.support import dry_run

add_arguments = shared.add_overrides


def main(arguments: argparse.Namespace) -> int:
    from harness.runner.describe import describe
    from harness.runner.lifecycle import built
    from harness.runner.plan import Plan

    (request,) = shared.load_requests(arguments.overrides)
    with dry_run.only_if(request.options.dry_run):
        plan = Plan(request.experiment)
    if request.options.dry_run:
        print("\n".join(describe(plan)))
        return 0
    with built(plan) as systems:
        for placement, system in systems:
            print(f"{placement.system}, on {placement.kind}:")
            for name, path in system.products.items():
                print(f"  {name}: {path}")
            if not system.products:
                print("  no product in the cache")
    return 0
