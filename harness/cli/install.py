import argparse

from harness.config.load import load_installation
from harness.runner.install import install


def main(arguments: argparse.Namespace) -> int:
    changes = install(load_installation(arguments.overrides), arguments.undo)
    print(changes or "Nothing had to change.\n", end="")
    return 0
