"""Where a kernel's source comes from."""

import contextlib
import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness.build import debian
from harness.build.cache import Cache, Entry, Facts, key_of
from harness.build.kernel import git_source
from harness.build.kernel.tarball import fetch_verified, unpack_source
from harness.build.kernel.tree_index import Index, index_tree
from harness.build.tools import Need, tools
from harness.model.architecture import X86_64
from harness.model.kernel import Kernel, Tarball
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import file_digest


class Source(NamedTuple):
    content: str  # Changes whenever any file does.
    place: str  # Stays the same across edits and commits, so that they share a workspace.
    facts: Facts
    is_ours: bool  # Never written in place, so a workspace may link to its files.
    open: Callable[[], contextlib.AbstractContextManager[Path]]
    snapshot: Index | None = None  # For a tree that may change: its files when `content` was taken.


def needs(kernel: Kernel) -> set[Need]:
    if kernel.debian:
        return debian.NEEDS
    if kernel.git:
        return tools("git")
    return tools("tar", "xz") if kernel.tarball else set()


def find_source(cache: Cache, kernel: Kernel) -> Source:
    tree = kernel.tree
    if tree:
        if not (tree / "Kconfig").is_file():
            raise HarnessError(f"{tree} is not a Linux source tree: it has no Kconfig")
        index = index_tree(cache, tree, is_ours=False)
        content = key_of(index)
        facts = {"source": f"the tree {tree.name}", "source hash": content}
        return Source(content, str(tree), facts, False, lambda: contextlib.nullcontext(tree), index)
    if kernel.git:
        commit = git_source.resolve_commit(cache, kernel.git, str(kernel.revision))
        facts = {"source": f"git {kernel.git} at {kernel.revision}", "source hash": commit}
        opener = functools.partial(git_source.checkout, cache, kernel.git, commit)
        return Source(commit, kernel.git, facts, True, opener)
    if kernel.tarball:
        location, sha256 = kernel.tarball, str(kernel.sha256)
        make = functools.partial(_from_tarball, location, sha256)
        return _unpacked(cache.entry("sources", {"sha256": sha256}, make))
    request = kernel.model_dump(include={"debian", "suite", "version", "upstream"})
    return _unpacked(cache.entry("sources", request, lambda out: _from_debian(cache, kernel, out)))


def _unpacked(entry: Entry) -> Source:
    content = entry.facts["source hash"]
    tree = entry.path / "tree"
    return Source(content, content, entry.facts, True, lambda: contextlib.nullcontext(tree))


def _from_tarball(location: str, sha256: str, out: Path) -> Facts:
    name = location.rpartition("/")[2]
    tarball = fetch_verified(location, sha256, out / "download")
    with progress.task(f"Unpacking {name}"):
        unpack_source(tarball, out / "tree")
    (out / "download").unlink(missing_ok=True)
    return {"source": f"the tarball {name}", "source hash": sha256}


def _stand_in(kernel: Kernel) -> Tarball | None:
    """An override may have chosen another release than the one that `upstream` came with."""
    offered = kernel.upstream and re.search(r"linux-([\d.]+)\.tar[^/]*$", kernel.upstream.tarball)
    wanted = re.search(r"\d+(\.\d+)+", kernel.version or str(kernel.debian))
    if offered and wanted and not f"{offered[1]}.".startswith(f"{wanted[0]}."):
        return None
    return kernel.upstream


def _from_debian(cache: Cache, kernel: Kernel, out: Path) -> Facts:
    try:
        mirror = debian.host_mirror()
        if not mirror:
            raise debian.NotServed("neither apt's sources nor HARNESS_DEBIAN_MIRROR name a mirror")
        return _from_package(cache, kernel, mirror, out)
    except debian.NotServed as error:
        upstream = _stand_in(kernel)
        if not upstream:
            raise
        progress.note(f"The upstream tarball stands in for {kernel.debian}: {error}")
        facts = _from_tarball(upstream.tarball, upstream.sha256, out)
        return facts | {"stands in for": f"Debian's {kernel.debian} {kernel.version or ''}".strip()}


def _from_package(cache: Cache, kernel: Kernel, mirror: debian.Mirror, out: Path) -> Facts:
    package = str(kernel.debian)
    # One source serves every architecture, and amd64 is the last to lose its updates.
    with debian.archive(cache, f"Debian's {package}", mirror, kernel.suite, X86_64) as archive:
        deb = archive.download(package, kernel.version)
        tarballs = sorted(deb.contents.glob("usr/src/linux-source-*.tar*"))
        if not tarballs:
            raise HarnessError(f"{package} holds no kernel source. Name a linux-source-X.Y.")
        unpack_source(tarballs[0], out / "tree")
        return {"source": f"Debian's {package} {deb.version}", "source hash": file_digest(deb.file)}
