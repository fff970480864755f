"""Each block's seed and the order of its systems, both fixed by the run's seed."""

import hashlib
from collections.abc import Iterable


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def block_seed(run_seed: int, block: int) -> int:
    return _hash(f"{run_seed} {block}") % 2**31


def system_order(seed: int, systems: Iterable[str]) -> list[str]:
    return sorted(systems, key=lambda system: _hash(f"{seed} {system}"))
