import argparse

from harness.cli import run

add_arguments = run.add_arguments


def main(arguments: argparse.Namespace) -> int:
    return run.main(arguments, checks_only=True)
