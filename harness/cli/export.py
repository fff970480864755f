import argparse
from pathlib import Path

from harness.support import progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN")
    parser.add_argument("-o", "--out", type=Path, help="a .tar.gz or a directory (RUN.tar.gz)")
    parser.add_argument("--results-only", action="store_true", help="leave out inputs and logs")


def main(arguments: argparse.Namespace) -> int:
    from harness.report.markup import printable
    from harness.runner.export import export
    from harness.store.archive import SUFFIX
    from harness.store.reader import Run

    run = Run(arguments.run)
    out = arguments.out or Path(f"{run.path.name}{SUFFIX}")
    for name, reason in export(run, out, arguments.results_only).items():
        progress.note(printable(f"Left out: {name}, since {reason}."))
    print(out)
    return 0
