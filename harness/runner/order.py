"""Each block's seed and the order of its systems, both fixed by the run's seed."""

import hashlib
from collections.abc import Collection


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big")


def block_seed(run_seed: int, block: int) -> int:
    return _hash(f"{run_seed} {block}") % 2**31


def system_order(run_seed: int, block: int, systems: Collection[str]) -> list[str]:
    """A random order, rotated until each system has had each place, and then drawn anew.

    Independent draws would often put one system first throughout a short run, and whatever
    going first costs would then look like a precise difference.
    """
    draw, turn = divmod(block - 1, len(systems))
    order = sorted(systems, key=lambda system: _hash(f"{run_seed} {draw} {system}"))
    return order[turn:] + order[:turn]
