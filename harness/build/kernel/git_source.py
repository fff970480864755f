"""A kernel source from a git revision, checked out in the cache. The repository is only read."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache
from harness.build.debian import DOWNLOAD_SECONDS
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.process import ToolError, capture


def _git(folder: Path | str, *arguments: str) -> str:
    # Variables such as GIT_DIR, set while a hook runs, would point git at another repository.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in local}
    argv = ["git", "-C", str(folder), "-c", "core.autocrlf=false", "-c", "gc.auto=0", *arguments]
    environment["GIT_TERMINAL_PROMPT"] = "0"
    return capture(argv, f"git {arguments[0]}", DOWNLOAD_SECONDS, env=environment).strip()


def _commit_in(folder: Path | str, revision: str) -> str | None:
    try:
        return _git(folder, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    except ToolError:
        return None


@contextlib.contextmanager
def _clone(cache: Cache, url: str) -> Iterator[Path]:
    with cache.workspace("git", {"url": url}) as folder:
        for stale in folder.glob(".git/*.lock"):  # We hold the lock, so their git was killed.
            stale.unlink()
        _git(folder, "init", "--quiet")
        yield folder


def _fetch(folder: Path, url: str, revision: str) -> str | None:
    with progress.task(f"Fetching {revision} from {url}"):
        with contextlib.suppress(ToolError):
            _git(folder, "fetch", "--quiet", "--no-tags", "--depth=1", "--", url, revision)
            return _commit_in(folder, "FETCH_HEAD")
        if not re.fullmatch(r"[0-9a-f]{4,40}", revision):
            _git(folder, "ls-remote", "--", url, "HEAD")  # Says why, if it cannot be reached.
            return None
        # A server finds no commit from a short hash, so that takes the whole history.
        deepen = ["--unshallow"] if (folder / ".git/shallow").exists() else []
        _git(folder, "fetch", "--quiet", "--tags", *deepen, "--", url, "+refs/heads/*:refs/all/*")
        return _commit_in(folder, revision)


def resolve_commit(cache: Cache, url: str, revision: str) -> str:
    if re.fullmatch(r"[0-9a-f]{40}", revision):
        return revision
    if url.startswith("/"):
        _git(url, "rev-parse", "--git-dir")
        commit = _commit_in(url, revision)
    else:
        with _clone(cache, url) as folder:
            is_hash = re.fullmatch(r"[0-9a-f]{7,}", revision)
            commit = (is_hash and _commit_in(folder, revision)) or _fetch(folder, url, revision)
    if not commit:
        raise HarnessError(f"{url} has no commit, tag or branch '{revision}'")
    return commit


@contextlib.contextmanager
def checkout(cache: Cache, url: str, commit: str) -> Iterator[Path]:
    with _clone(cache, url) as folder:
        if not _commit_in(folder, commit) and not _fetch(folder, url, commit):
            raise HarnessError(f"{url} has no commit {commit}")
        _git(folder, "checkout", "--quiet", "--force", "--detach", commit)
        _git(folder, "clean", "--quiet", "--force", "-dx")
        yield folder
