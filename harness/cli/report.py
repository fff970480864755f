import argparse

from harness.cli import resume, shared

add_arguments = resume.add_arguments


def main(arguments: argparse.Namespace) -> int:
    from harness.store.reader import Run

    return shared.present(Run(arguments.run), arguments.json)
