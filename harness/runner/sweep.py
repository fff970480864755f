"""The runs of one command line. All are planned before the first one starts."""

from collections.abc import Callable, Sequence

from harness.build import tools
from harness.config.load import Request
from harness.runner import lifecycle
from harness.runner.plan import Plan
from harness.store.reader import Run
from harness.store.writer import new_directory, require_unused
from harness.support import progress
from harness.support.errors import HarnessError


class Sweep:
    def __init__(self, requests: Sequence[Request], checks_only: bool) -> None:
        self.requests = requests
        self.plans = [Plan(request.experiment, checks_only) for request in requests]
        self.is_dry_run = any(request.options.dry_run for request in requests)

    def run(self, numbered: bool, present: Callable[[Run], int]) -> int:
        """With `numbered`, the runs go in 0/, 1/ and so on. Returns the worst exit status."""
        tools.require(need for plan in self.plans for need in plan.needs())
        first = self.requests[0]
        root = first.options.run_dir or new_directory(first.experiment.name)
        if not numbered:
            require_unused(root)
            return present(lifecycle.start(self.plans[0], root, first.overrides))
        paths = [root / str(number) for number in range(len(self.plans))]
        for path in (root, *paths):
            require_unused(path)
        worst = 0
        for request, plan, path in zip(self.requests, self.plans, paths, strict=True):
            progress.note(f"\nRun {path.name} of the sweep: {' '.join(request.overrides)}")
            try:
                worst = max(worst, present(lifecycle.start(plan, path, request.overrides)))
            except HarnessError as error:  # One kernel that does not build leaves the others.
                progress.note(f"error: {error}")
                worst = 2
        return worst
