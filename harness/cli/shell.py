import argparse

from harness.cli import shared
from harness.support.errors import HarnessError, suggest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_overrides(parser)
    system = "  system=NAME               which system (default: the first)"
    parser.epilog = f"{parser.epilog}\n{system}"
    parser.add_argument("--gdb", action="store_true", help="wait for a debugger, without KASLR")


def main(arguments: argparse.Namespace) -> int:
    from harness.config.load import load_one
    from harness.runner.lifecycle import built

    request = load_one(arguments.overrides, for_shell=True)
    systems = request.experiment.systems
    name = request.options.system or next(iter(systems))
    if name not in systems:
        raise HarnessError(f"unknown system '{name}'. {suggest(name, systems)}")
    alone = request.experiment.but(systems={name: systems[name]})
    plan = shared.planned(alone, request.options.dry_run)
    if not plan:
        return 0
    if not plan.placements:
        raise HarnessError(f"no workload or check runs on {name}, so there is nothing to boot")
    with built(plan):
        return plan.placements[0].target.shell(name, systems[name].env, arguments.gdb)
