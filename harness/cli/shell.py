import argparse

from harness.config.load import load_one
from harness.runner.describe import describe
from harness.runner.lifecycle import built
from harness.runner.plan import Plan
from harness.support import dry_run
from harness.support.errors import HarnessError, suggest
from harness.targets import NO_PROMPT


def main(arguments: argparse.Namespace) -> int:
    request = load_one(arguments.overrides, for_shell=True)
    systems = request.experiment.systems
    name = request.options.system or next(iter(systems))
    if name not in systems:
        raise HarnessError(f"unknown system '{name}'. {suggest(name, systems)}")
    with dry_run.only_if(request.options.dry_run):
        plan = Plan(request.experiment.but(systems={name: systems[name]}))
    if request.options.dry_run:
        print(*describe(plan), sep="\n")
        return 0
    if not plan.placements:
        raise HarnessError(f"no workload or check runs on {name}, so there is nothing to boot")
    if plan.placements[0].target.traits.simulates_core:  # Before minutes of building.
        raise HarnessError(NO_PROMPT)
    with built(plan):
        return plan.placements[0].target.shell(name, systems[name].env, arguments.gdb)
