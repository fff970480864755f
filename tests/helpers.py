import contextlib
import functools
import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from unittest import mock

import pytest

from harness.build.recipes import toolchain_of
from harness.config.load import Multirun, load_one

REPOSITORY = Path(__file__).resolve().parent.parent
REFERENCE = REPOSITORY / "results/reference"
FIXTURES = REPOSITORY / "tests/fixtures"
HARNESS = [sys.executable, "-m", "harness"]


def skip_unless_perf_samples():
    """By default, Debian's and Ubuntu's kernels let only root do so."""
    probe = '"$(sh guest/machine/perf.sh)" record -o /dev/null true'
    if subprocess.run(probe, shell=True, cwd=REPOSITORY, capture_output=True).returncode:
        pytest.skip("this machine does not let perf sample")


def harness(*arguments, status=0, timeout=900, **options):
    done = subprocess.run(
        [*HARNESS, *map(str, arguments)], capture_output=True, text=True, timeout=timeout, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Project:
    """A user's directory."""

    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "study.yaml"
        self.run_dir = folder / "run"

    def write(self, text, name="study.yaml", executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        if executable:
            path.chmod(0o755)
        return path

    def load(self, *overrides):
        request = load_one([f"experiment={self.file}", *overrides])
        return request.experiment

    def arguments(self, *overrides, command="run"):
        return [command, f"experiment={self.file}", f"run_dir={self.run_dir}", *overrides]

    def run(self, *overrides, command="run", **options):
        arguments = self.arguments(*overrides, command=command)
        return json.loads(harness(*arguments, "--json", **options).stdout)

    @contextlib.contextmanager
    def started(self, *overrides, command="run"):
        argv = [*HARNESS, *self.arguments(*overrides, command=command)]
        # A shell's background job, which these tests may be, ignores Ctrl-C.
        heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
        with subprocess.Popen(argv, preexec_fn=heed, **options) as child:
            try:
                yield child
            finally:
                child.kill()

    def stored(self):
        files = sorted(self.run_dir.glob("blocks/*.jsonl"))
        lines = [line for file in files for line in file.read_text().splitlines(keepends=True)]
        return [json.loads(line) for line in lines if line.endswith("\n")]


@contextlib.contextmanager
def with_toolchain(cache, recipe, arch):
    """Puts a recipe's toolchain on the PATH, for tests that call its commands."""
    folders = toolchain_of(cache, recipe, arch).folders
    with mock.patch.dict(os.environ, PATH=":".join([*folders, os.environ["PATH"]])):
        yield


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


def processes_with(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if os.fsencode(text) in path.read_bytes().replace(b"\0", b" "):
                found.append(int(path.parent.name))
    return found


def processes_in(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if path.readlink().is_relative_to(folder.resolve()):
                found.append(int(path.parent.name))
    return found


def one(rows, **wanted):
    (row,) = [row for row in rows if wanted.items() <= row.items()]
    return row


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    argv = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.check_output(argv, text=True, timeout=900).strip()


def requests_of(arguments, sweep):
    return Multirun(arguments).requests() if sweep else [load_one(arguments)]
