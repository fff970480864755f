import argparse

from harness.build import pruning
from harness.build.cache import Cache
from harness.support.errors import HarnessError


def main(arguments: argparse.Namespace) -> int:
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
