"""What the cache holds, and removing parts of it."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache, remove_tree
from harness.support.errors import HarnessError, suggest

KINDS = ("sources", "kernels", "roots", "toolchains", "recipes", "workspaces", "ccache", "logs")


def _items(cache: Cache) -> Iterator[tuple[str, Path]]:
    for kind in KINDS:
        # ccache limits its own size, and goes as a whole.
        pattern = {"ccache": "ccache", "logs": "logs/*"}.get(kind, f"entries/{kind}/*")
        found = cache.workspaces.glob("*") if kind == "workspaces" else cache.root.glob(pattern)
        yield from ((kind, path) for path in sorted(found))


def usage(cache: Cache) -> dict[str, tuple[int, int]]:
    """Items and bytes by kind. A file with several links counts once."""
    counts: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    seen: set[int] = set()
    for kind, item in _items(cache):
        counts[kind] += 1
        files = (Path(folder, name) for folder, _, names in os.walk(item) for name in names)
        for file in files if item.is_dir() else [item]:
            try:
                status = file.lstat()
            except FileNotFoundError:  # A build is running.
                continue
            if status.st_ino not in seen:
                seen.add(status.st_ino)
                sizes[kind] += status.st_blocks * 512
    return {kind: (counts[kind], sizes[kind]) for kind in KINDS}


def remove(cache: Cache, kinds: list[str], unused_days: float | None = None) -> int:
    """Removes the items of those kinds, or only the ones unused for so long. Returns how many."""
    for kind in kinds:
        if kind not in KINDS:
            raise HarnessError(f"unknown kind '{kind}'. {suggest(kind, KINDS)}")
    if not cache.exists:
        return 0  # Not a cache, so nothing here is ours to delete.
    removed = 0
    with cache.in_use(alone=True):
        for kind, item in list(_items(cache)):
            unused = time.time() - item.stat().st_mtime
            is_stale = unused_days is None or unused >= unused_days * 86_400
            if kind in kinds and (is_stale or item.suffix == ".draft"):
                # Renamed first, so that an interruption leaves no half of it under its own name.
                remove_tree(item.rename(item.with_name(f"{os.urandom(6).hex()}.draft")))
                removed += 1
    return removed
