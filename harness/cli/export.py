import argparse
from pathlib import Path

from harness.report.markup import printable
from harness.runner.export import export
from harness.store.archive import SUFFIX
from harness.store.reader import Run
from harness.support import progress


def main(arguments: argparse.Namespace) -> int:
    run = Run(arguments.run)
    out = arguments.out or Path(f"{run.path.name}{SUFFIX}")
    for name, reason in export(run, out, arguments.results_only).items():
        progress.note(printable(f"Left out: {name}, since {reason}."))
    print(out)
    return 0
