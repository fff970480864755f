import argparse

from harness.cli import shared

add_arguments = shared.add_overrides


def main(arguments: argparse.Namespace) -> int:
    from harness.config.load import load_one
    from harness.runner.lifecycle import built

    request = load_one(arguments.overrides)
    plan = shared.planned(request.experiment, request.options.dry_run)
    if not plan:
        return 0
    with built(plan) as systems:
        for placement, system in systems:
            print(f"{placement.system}, on {placement.kind}:")
            for name, path in system.products.items():
                print(f"  {name}: {path}")
            if not system.products:
                print("  no product in the cache")
    return 0
