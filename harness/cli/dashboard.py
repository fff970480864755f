import argparse
from pathlib import Path

from harness.cli import shared
from harness.support import progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", type=Path, metavar="RUNS_DIR", help="holds runs, at any depth")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    shared.add_percentage(parser, "--min-change", "the least step that is marked", 1.0)
    shared.add_json(parser)


def main(arguments: argparse.Namespace) -> int:
    from harness.report.dashboard import build_site
    from harness.report.markup import printable

    site = build_site(arguments.runs, arguments.out, arguments.min_change)
    for reason in site.left_out:
        progress.note(printable(f"Left out: {reason}"))
    if arguments.json:
        shared.print_json(site._asdict())
    else:
        print(f"Runs: {site.runs}. Change points: {len(site.changes)}.\nDashboard: {site.page}")
    return 0
