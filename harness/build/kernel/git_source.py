"""A kernel source from a git revision, checked out in the cache. The repository is only read."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache
from harness.support import progress
from harness.support.errors import HarnessError, ToolError
from harness.support.git import commit_in, git


@contextlib.contextmanager
def _clone(cache: Cache, url: str) -> Iterator[Path]:
    with cache.workspace("git", {"url": url}) as folder:
        for stale in folder.glob(".git/*.lock"):  # We hold the lock, so their git was killed.
            stale.unlink()
        git(folder, "init", "--quiet")
        yield folder


def _fetch(folder: Path, url: str, revision: str) -> str | None:
    with progress.task(f"Fetching {revision} from {url}"):
        with contextlib.suppress(ToolError):
            git(folder, "fetch", "--quiet", "--no-tags", "--depth=1", "--", url, revision)
            # A fetch offers only what a ref names. With none, each commit brings the whole tree.
            git(folder, "update-ref", "refs/fetched", "FETCH_HEAD")
            return commit_in(folder, "FETCH_HEAD")
        if not re.fullmatch(r"[0-9a-f]{4,40}", revision):
            git(folder, "ls-remote", "--", url, "HEAD")  # Says why, if it cannot be reached.
            return None
        # A server finds no commit from a short hash, so that takes the whole history.
        deepen = ["--unshallow"] if (folder / ".git/shallow").exists() else []
        git(folder, "fetch", "--quiet", "--tags", *deepen, "--", url, "+refs/heads/*:refs/all/*")
        return commit_in(folder, revision)


def resolve_commit(cache: Cache, url: str, revision: str) -> str:
    if re.fullmatch(r"[0-9a-f]{40}", revision):
        return revision
    if url.startswith("/"):
        git(url, "rev-parse", "--git-dir")
        commit = commit_in(url, revision)
    else:
        with _clone(cache, url) as folder:
            is_hash = re.fullmatch(r"[0-9a-f]{7,}", revision)
            commit = (is_hash and commit_in(folder, revision)) or _fetch(folder, url, revision)
    if not commit:
        raise HarnessError(f"{url} has no commit, tag or branch '{revision}'")
    return commit


@contextlib.contextmanager
def checkout(cache: Cache, url: str, commit: str) -> Iterator[Path]:
    with _clone(cache, url) as folder:
        if not commit_in(folder, commit) and not _fetch(folder, url, commit):
            raise HarnessError(f"{url} has no commit {commit}")
        git(folder, "checkout", "--quiet", "--force", "--detach", commit)
        git(folder, "clean", "--quiet", "--force", "-dx")
        yield folder
