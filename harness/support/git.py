"""Runs git on a repository that the caller names, and on no other."""

import os
import subprocess
from pathlib import Path
from typing import IO

from harness.support.errors import HarnessError
from harness.support.process import capture

# While a hook runs, these would point git at the hook's repository.
_LOCAL = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_SETTINGS = ("core.autocrlf=false", "core.fsmonitor=false", "gc.auto=0", "log.showSignature=false")


def git(folder: Path | str, *arguments: str, timeout: float = 3600) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _LOCAL}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    argv = ["git", "-C", str(folder), *settings, *arguments]
    return capture(argv, f"git {arguments[0]}", timeout, env=environment).strip()


def answer(folder: Path | str, *arguments: str) -> str | None:
    """For a question that git may fail on."""
    try:
        return git(folder, *arguments)
    except HarnessError:
        return None


def listed_files(folder: Path, command: str, *arguments: str) -> set[Path]:
    return {Path(name) for name in git(folder, command, "-z", *arguments).split("\0") if name}


def plain_git(folder: Path, *arguments: str, stdin: IO[bytes] | int = subprocess.DEVNULL) -> str:
    """For a command on plain files: it sees no repository, and none of the user's settings."""
    environment = {"GIT_DIR": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    argv = ["git", *arguments]
    return capture(argv, f"git {arguments[0]}", 600, cwd=folder, env=environment, stdin=stdin)


def commit_in(folder: Path | str, revision: str) -> str | None:
    name = f"{revision}^{{commit}}"
    return answer(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", name)


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree that holds a folder, or a bare repository itself."""
    top = answer(folder, "rev-parse", "--show-toplevel")
    top = top or answer(folder, "rev-parse", "--absolute-git-dir")
    return Path(top) if top else None
