import argparse

from harness.cli import resume, shared

add_arguments = resume.add_arguments


def main(arguments: argparse.Namespace) -> int:
    from harness.store.reader import Run, runs_at

    return max(shared.present(Run(path), arguments.json) for path in runs_at(arguments.run))
