import argparse
import dataclasses
import json
import tempfile
from pathlib import Path

from harness.analysis.agreement import agreement
from harness.cli import shared
from harness.report.markup import printable
from harness.report.terminal import Screen
from harness.runner.describe import describe
from harness.runner.rerun import Rerun, opened
from harness.runner.sweep import finish_all
from harness.store.reader import Run
from harness.support import dry_run, progress


def main(arguments: argparse.Namespace) -> int:
    def conclude(repeat: Run) -> int:
        changes, agreed = rerun.changes(repeat), agreement(original.path, repeat.path)
        more = {"changes": changes, "agreement": dataclasses.asdict(agreed)}
        status = shared.conclude(repeat, arguments.json, more)
        if not arguments.json:
            screen = Screen()
            heading = "Changed since the original:" if changes else "No input has changed."
            screen.say(f"\n{heading}", "title")
            for change in changes:
                screen.say(f"  {change}")
            screen.say(agreed.summary, "good" if agreed.agrees else "unsure")
        return status

    with opened(arguments.run) as original:
        rerun = Rerun(original, arguments.overrides, arguments.current)
        for absence in rerun.absences():
            progress.note(printable(absence))
        if rerun.options.dry_run:
            with (
                dry_run.only_if(True),
                tempfile.TemporaryDirectory() as folder,
                rerun.planned(Path(folder, "run")) as plan,
            ):
                text = "\n".join([*describe(plan), *rerun.changed_files])
            print(json.dumps({"plans": [text]}) if arguments.json else printable(text))
            return 0
        if not rerun.in_place:
            progress.note("Some files have changed, so the run's own copies are used.")
        path, plan = rerun.start()
        return finish_all(path, {path: plan}, conclude)
