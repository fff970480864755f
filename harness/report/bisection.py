"""A bisection's outcome in the terminal."""

from harness.model.bisection import Outcome
from harness.report import formats
from harness.report.table import Table
from harness.report.terminal import Screen


def print_outcome(outcome: Outcome, percent: float) -> None:
    screen = Screen()
    if not outcome.symptom:
        screen.say(
            f"The bad end is not surely more than {percent:g}% worse than the good one, so there "
            "is nothing to look for. Try more repetitions, a lower --fail-above, or other commits."
        )
    else:
        rows = []
        for trial in outcome.trials:
            cost = f"{formats.ratio(trial.cost)}×" if trial.cost else ""
            why = trial.why.partition("\n")[0][:100] if trial.verdict == "skip" else ""
            rows.append((trial.commit[:12], cost, trial.verdict, trial.subject[:60], why))
        screen.tables([Table(outcome.symptom, ("Commit", "Cost", "Verdict", "Subject", ""), rows)])
        hidden = "Skipped commits hide the first bad one. It is one of these:"
        screen.say(f"\n{'The first bad commit is:' if outcome.culprit else hidden}", "title")
        subjects = {trial.commit: trial.subject for trial in outcome.trials}
        for commit in outcome.suspects:
            screen.say(f"  {commit} {subjects.get(commit, '')}")
    screen.say(f"The runs are in {outcome.runs}")
