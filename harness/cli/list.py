import argparse

from harness.support.errors import HarnessError, suggest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("group", nargs="?", help="one group alone, such as `kernel`")


def main(arguments: argparse.Namespace) -> int:
    from harness.config.groups import GROUPS, options
    from harness.config.reader import read_yaml

    if arguments.group and arguments.group.removesuffix("s") not in GROUPS:
        raise HarnessError(f"unknown group '{arguments.group}'. {suggest(arguments.group, GROUPS)}")
    for group in [arguments.group.removesuffix("s")] if arguments.group else GROUPS:
        if files := options(group):
            print(f"{group}: ({next(iter(files.values())).parent})")
        width = max(map(len, files), default=0)
        for name, file in files.items():
            print(f"  {name:{width}}  {read_yaml(file).get('description', '')}")
    return 0
