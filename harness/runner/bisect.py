"""Finds the commit that brought a regression. Git chooses the commits, in a clone of ours."""

import contextlib
import math
from collections.abc import Iterator
from typing import NamedTuple

from harness.analysis.across import Contrasted, Incomparable, Side, contrast
from harness.analysis.costs import Comparison, survivors_only
from harness.analysis.gate import findings, require_judged
from harness.analysis.power import is_regression, least_cost
from harness.build import tools
from harness.build.cache import Cache
from harness.config.load import Request
from harness.model.bisection import Outcome, Trial, Verdict
from harness.model.experiment import Repeats
from harness.runner import lifecycle
from harness.runner.checkout import Checkout
from harness.runner.plan import Plan, stored_experiment
from harness.runner.revision import followed_repository, revision_at
from harness.runner.rewind import Rewinder
from harness.store.reader import Run, runs_under
from harness.store.secrets import Redaction, without_secrets
from harness.store.writer import directory_for
from harness.support import progress
from harness.support.errors import HarnessError, ToolError
from harness.support.git import commit_in, git

# A commit whose interval holds the middle of the two ends is measured again, this much longer.
MORE_REPETITIONS = 4


class _Symptom(NamedTuple):
    name: str
    regression: Comparison | None  # Or else something fails, or is missing.
    outcome: str | None = None  # Of a check.


class _Unmeasurable(Exception):
    """The commit does not build, or lacks a file."""


@contextlib.contextmanager
def _or_unmeasurable() -> Iterator[None]:
    try:
        yield
    except (HarnessError, FileNotFoundError) as error:
        if lifecycle.is_full_disk(error):
            raise
        raise _Unmeasurable(str(error)) from None


def _symptom(ends: Contrasted, percent: float) -> _Symptom | None:
    """The surest regression, or else the first failure."""
    regressions = [c for c in ends.comparisons if is_regression(c, percent)]
    if regressions:
        surest = max(regressions, key=lambda c: (not c.only_explains, least_cost(c) or 0))
        return _Symptom(surest.label, surest)
    failed = next((f.name for f in findings(ends, percent) if f.problem), None)
    return _Symptom(failed, None, _outcomes(ends).get(failed)) if failed else None


def _outcomes(run: Contrasted) -> dict[str, str]:
    return {check.label: check.observed for check in run.checks}


class Bisection:
    def __init__(self, request: Request, good: str, bad: str, percent: float) -> None:
        self.request, self.percent = request, percent
        self.experiment, options = request.experiment, request.options
        self.plan = Plan(self.experiment)
        tools.require(self.plan.needs() | tools.tools("git"))
        repository = followed_repository(self.plan, options.repository, options.experiment)
        if not repository:
            raise HarnessError(
                "neither the kernel nor the experiment's file is in a git repository. Name one "
                "with repository=DIR, or use kernel={git: DIR, revision: HEAD}."
            )
        self.repository = repository
        self.good, self.bad = map(self._commit, (good, bad))
        if self.good == self.bad or git(repository, "rev-list", "-1", f"{self.bad}..{self.good}"):
            raise HarnessError(f"{good} is not an ancestor of {bad}. Name the older commit first.")
        self.trials: list[Trial] = []

    def _commit(self, name: str) -> str:
        commit = commit_in(self.repository, name)
        if not commit:
            raise HarnessError(f"{self.repository} has no commit, tag or branch '{name}'")
        return commit

    def run(self) -> Outcome:
        self.root = directory_for(f"{self.experiment.name}-bisect", self.request.options.run_dir)
        self._adopt_seed()
        cache, identity = Cache(), {"repository": self.repository, "runs": self.root}
        with cache.in_use(), cache.workspace("bisect", identity, keep=False) as folder:
            self.clone = folder / "clone"
            source = str(self.repository)
            git(folder, "clone", "--quiet", "--shared", "--no-checkout", "--", source, "clone")
            return self._search()

    def _search(self) -> Outcome:
        checkout = Checkout(self.repository, self.good, self.bad)
        self.rewinder = Rewinder(self.plan, checkout, self.clone)
        progress.note(f"The runs are in {self.root}")
        start, end = self._end("good", self.good), self._end("bad", self.bad)
        ends = contrast(start, end)
        symptom = _symptom(ends, self.percent)
        if not symptom:
            self.rewinder.require_a_difference()
            require_judged(findings(ends, self.percent))
            return Outcome(None, [], self.trials, str(self.root))
        progress.note(f"Following {symptom.name}.")
        usual_cost = 1.0 if symptom.regression else None
        self._record(self.good, "good", "the good end", usual_cost, start)
        self._record(self.bad, *self._judged(ends, symptom), end)
        git(self.clone, "bisect", "start", "--no-checkout", self.bad, self.good, "--")
        while self._untried():
            commit = git(self.clone, "rev-parse", "BISECT_HEAD")
            verdict = self._try(commit, start, symptom)
            # It fails once only skipped commits are left, having noted the verdict.
            with contextlib.suppress(ToolError):
                git(self.clone, "bisect", verdict, commit)
            if commit in self._untried():
                raise HarnessError(f"git bisect did not take the verdict on {commit}")
        return Outcome(symptom.name, self._suspects(), self.trials, str(self.root))

    def _adopt_seed(self) -> None:
        """The same command with the same `run_dir` goes on from the runs that are there."""
        for path in runs_under(self.root)[:1]:
            manifest = Run(path).manifest
            overrides = map(Redaction(self.experiment).override, self.request.overrides)
            if manifest.overrides != tuple(overrides):
                raise HarnessError(f"{self.root} holds runs of another command. Choose another.")
            self.experiment = self.experiment.but(seed=manifest.experiment.seed)

    def _suspects(self) -> list[str]:
        good = "--glob=refs/bisect/good-*"
        return git(self.clone, "rev-list", "refs/bisect/bad", "--not", good).split()

    def _untried(self) -> set[str]:
        refs = ("refs/bisect/bad", "refs/bisect/skip-*")
        judged = git(self.clone, "for-each-ref", "--format=%(objectname)", *refs).split()
        return set(self._suspects()) - set(judged)

    def _measure(self, commit: str, repeats: Repeats | None = None) -> Side:
        revision = revision_at(self.repository, commit)
        progress.note(f"\n{commit[:12]} {revision.subject}")
        path = self.root / f"{commit[:12]}{'-longer' * bool(repeats)}"
        is_stored = (path / "run.json").exists()
        experiment = self.rewinder.at(self.experiment, commit)
        experiment = experiment.but(repeats=repeats or experiment.repeats)
        if is_stored:
            stored = Run(path).manifest
            # As text, since the order of the systems counts.
            then = stored_experiment(stored).model_dump_json()
            if then != without_secrets(experiment).model_dump_json():
                raise HarnessError(f"the experiment has changed since {path}. Use a new run_dir.")
        with _or_unmeasurable():
            plan = Plan(experiment)
        self.rewinder.require_own_files(plan)
        if is_stored and stored.status != "partial":
            return Side(path)
        with _or_unmeasurable():
            if not is_stored:
                lifecycle.create(plan, path, self.request.overrides, revision)
            lifecycle.finish(path, plan)
        return Side(path)

    def _end(self, which: str, commit: str) -> Side:
        try:
            side = self._measure(commit)
        except _Unmeasurable as error:
            problem = f"the {which} end cannot be measured. Name another.\n{error}"
            if self.rewinder.left_out:
                problem += f"\n{self.rewinder.hint()}"
            raise HarnessError(problem) from None
        if which == "good" and side.manifest.status == "failed":
            raise HarnessError(
                f"a workload or check already fails at the good end, as `harness report "
                f"{side.run.path}` shows. Name another commit, or leave that out with only=. "
                + self.rewinder.hint()
            )
        return side

    def _judged(self, found: Contrasted, symptom: _Symptom) -> tuple[Verdict, str, float | None]:
        problems = {f.name: f.problem for f in findings(found, self.percent) if f.problem}
        if not symptom.regression:
            if symptom.name in found.doubts and symptom.name not in problems:
                return "skip", found.doubts[symptom.name], None
            if symptom.name not in problems:
                return "good", "it passes", None
            # A commit that is broken in another way says nothing of this fault.
            is_alike = _outcomes(found).get(symptom.name) == symptom.outcome
            is_hidden = symptom.name in found.missing and found.failures
            if is_alike and not is_hidden:
                return "bad", problems[symptom.name], None
            return "skip", problems[symptom.name], None
        c = next((c for c in found.comparisons if c.label == symptom.name), None)
        if not c:
            return "skip", next(iter(problems.values()), "it gave no such figure"), None
        if c.lost:
            return "skip", survivors_only(c.lost), None
        middle = math.sqrt(symptom.regression.cost)
        low, high = c.bounds() or (0, math.inf)
        if low <= middle < high:
            return "skip", "its interval holds the middle of the two ends", c.cost
        verdict: Verdict = "bad" if low > middle else "good"
        return verdict, f"it costs {c.cost:.3f}×, like the {verdict} end", c.cost

    def _try(self, commit: str, start: Side, symptom: _Symptom) -> Verdict:
        try:
            side = self._measure(commit)
            verdict, why, cost = self._judged(contrast(start, side), symptom)
            if verdict == "skip" and cost:
                count = MORE_REPETITIONS * self.experiment.repeats.min
                side = self._measure(commit, Repeats(min=count, max=count))
                verdict, why, cost = self._judged(contrast(start, side), symptom)
        except _Unmeasurable as error:
            return self._record(commit, "skip", f"it does not build: {error}", None, None)
        except Incomparable as error:
            return self._record(commit, "skip", str(error), None, None)
        return self._record(commit, verdict, why, cost, side)

    def _record(
        self, commit: str, verdict: Verdict, why: str, cost: float | None, side: Side | None
    ) -> Verdict:
        run = str(side.run.path) if side else None
        subject = revision_at(self.repository, commit).subject
        self.trials.append(Trial(commit, subject, verdict, why, cost, run))
        progress.note(f"{commit[:12]}: {verdict}, {why}")
        return verdict
