"""The runs of one command line. All are planned before the first one starts."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from harness.build import tools
from harness.config.load import Request
from harness.runner import lifecycle
from harness.runner.plan import Plan
from harness.runner.revision import measured_revision
from harness.store.reader import Run, runs_at
from harness.store.secrets import without_secrets
from harness.store.writer import new_directory, require_unused
from harness.support import progress
from harness.support.errors import HarnessError

Present = Callable[[Run], int]


class Sweep:
    def __init__(self, requests: Sequence[Request], checks_only: bool) -> None:
        self.requests = requests
        self.plans = [Plan(request.experiment, checks_only) for request in requests]
        self.is_dry_run = any(request.options.dry_run for request in requests)
        for request, plan in zip(requests, self.plans, strict=True):
            without_secrets(plan.experiment)  # Refuses what a run could not record.
            boots = any(target.traits.boots_kernel for target in plan.targets)
            if not boots and any(text.startswith("kernel") for text in request.overrides):
                raise HarnessError("kernel= needs a target that boots one. Add target=qemu.")
        self.revisions = [
            measured_revision(plan, request.options.repository, request.options.experiment)
            for request, plan in zip(requests, self.plans, strict=True)
        ]

    def run(self, numbered: bool, present: Present) -> int:
        """With `numbered`, the runs go in 0/, 1/ and so on. Returns the worst exit status."""
        tools.require(need for plan in self.plans for need in plan.needs())
        first = self.requests[0]
        root = first.options.run_dir or new_directory(first.experiment.name)
        paths = [root / str(n) for n in range(len(self.plans))] if numbered else [root]
        for path in (root, *paths):
            require_unused(path)
        # All are stored first, so that `resume` can finish an interrupted sweep.
        runs = zip(self.requests, self.plans, paths, self.revisions, strict=True)
        for request, plan, path, revision in runs:
            lifecycle.create(plan, path, request.overrides, revision)
        return finish_all(root, dict(zip(paths, self.plans, strict=True)), present)


def resume(root: Path, present: Present) -> int:
    return finish_all(root.resolve(), dict.fromkeys(runs_at(root)), present)


def finish_all(root: Path, plans: Mapping[Path, Plan | None], present: Present) -> int:
    worst = 0
    for path, plan in plans.items():
        try:
            if len(plans) > 1:
                overrides = " ".join(Run(path).manifest.overrides)
                progress.note(f"\nRun {path.name} of the sweep: {overrides}")
            worst = max(worst, present(lifecycle.finish(path, plan)))
        except BaseException as error:
            if not isinstance(error, HarnessError) or lifecycle.is_full_disk(error):
                command = shlex.join(["harness", "resume", str(root)])
                error.add_note(f"Every sample so far is stored. To finish: {command}")
                raise
            if len(plans) == 1:
                raise
            progress.note(f"error: {error}")  # One kernel that does not build leaves the others.
            worst = 2
    return worst
