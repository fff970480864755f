import argparse

from harness.cli import shared
from harness.report.dashboard import build_site
from harness.report.markup import printable
from harness.support import progress


def main(arguments: argparse.Namespace) -> int:
    site = build_site(arguments.runs, arguments.out, arguments.min_change)
    for reason in site.left_out:
        progress.note(printable(f"Left out: {reason}"))
    if arguments.json:
        shared.print_json(site._asdict())
    else:
        print(f"Runs: {site.runs}. Change points: {len(site.changes)}.\nDashboard: {site.page}")
    return 0
