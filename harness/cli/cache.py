import argparse

from harness.support.errors import HarnessError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`prune` removes what has not been used lately, and `clear` everything."
    parser.add_argument("action", nargs="?", default="size", choices=("size", "prune", "clear"))
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="only these, as `size` names them")
    parser.add_argument("--days", type=float, default=30, help="to prune: unused for so long (30)")


def main(arguments: argparse.Namespace) -> int:
    from harness.build import pruning
    from harness.build.cache import Cache

    if not arguments.days >= 0:
        raise HarnessError("--days must be 0 or more")
    cache = Cache()
    if arguments.action != "size":
        days = arguments.days if arguments.action == "prune" else None
        removed = pruning.remove(cache, arguments.kinds or list(pruning.KINDS), days)
        print(f"Removed {removed} items.")
    usage = pruning.usage(cache)
    print(cache.root)
    for kind, (count, size) in usage.items():
        print(f"  {kind:12}{count:6}{size / 1e6:12,.0f} MB")
    print(f"  {'total':18}{sum(size for _, size in usage.values()) / 1e6:12,.0f} MB")
    return 0
