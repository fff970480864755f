"""Submits a batch of jobs, and waits until Slurm has none of them left."""

import contextlib
import json
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import harness
from harness.build.tools import Need
from harness.runner.cluster import launcher
from harness.support import process, progress
from harness.support.errors import HarnessError, NoAnswer, ToolError

NEEDS = {Need(tool, "slurm-client") for tool in ("sbatch", "squeue", "scancel")}
SUBMIT_SECONDS = 600
# For a controller that does not answer, and for the jobs that it has been told to cancel.
PATIENCE_SECONDS = 1800
QUEUE_SECONDS = 14 * 86_400
LONGEST_PAUSE_SECONDS = 30


class Queue:
    def __init__(self, name: str, overrides: Sequence[str], env: Mapping[str, str]) -> None:
        """Every job gets the name, so a later harness can find those that a killed one left."""
        self.name = name
        self.overrides = overrides
        places = [str(Path(harness.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
        self.env = {**os.environ, **env, "PYTHONPATH": ":".join(filter(None, places))}
        self._mine = [f"--name={name}", f"--user={os.getuid()}"]

    def run(self, commands: Sequence[Sequence[str]], folder: Path, is_exclusive: bool) -> None:
        (folder / launcher.COMMANDS).write_text(json.dumps(commands))
        argv = launcher.command(self.name, len(commands), is_exclusive, self.overrides)
        try:
            self._submit(argv, folder, len(commands))
            self._await_empty(len(commands), QUEUE_SECONDS)
        except BaseException:
            with contextlib.suppress(HarnessError):
                process.capture(["scancel", *self._mine], "scancel", 60)
            raise

    def clear(self) -> None:
        left = len(self._jobs())
        if left:
            progress.note(f"Cancelling {left} jobs that an earlier harness left in the queue.")
            process.capture(["scancel", *self._mine], "scancel")
            self._await_empty(left, PATIENCE_SECONDS)

    def _submit(self, argv: list[str], folder: Path, count: int) -> None:
        log, deadline = folder / "launcher.log", time.monotonic() + SUBMIT_SECONDS
        # With no mark, which sbatch would pass on, and the watchdog find in a job on this machine.
        unmarked = ["env", *(f"--unset={name}" for name in process.OWNER_MARK), *argv]
        with process.spawn_logged(unmarked, log, env=self.env, cwd=folder) as child:
            while len(list(folder.glob("[0-9]*_submitted.pkl"))) < count:
                if child.returncode is not None or time.monotonic() > deadline:
                    said = log.read_text(errors="replace").splitlines()
                    telling = [line for line in said if line.startswith("sbatch:")] or said
                    raise ToolError("Slurm did not take the jobs:", "\n".join(telling), log)
                process.has_ended(child)

    def _jobs(self) -> list[str]:
        argv = ["squeue", "--noheader", "--array", "--format=%T %r", *self._mine]
        return process.capture(argv, "squeue", 300).splitlines()

    def _await_empty(self, count: int, timeout: float) -> None:
        last_answer, said = time.monotonic(), set[str]()
        with progress.task(f"Waiting for {count} Slurm jobs named {self.name}", count) as task:
            while task.elapsed < timeout:
                try:
                    jobs = self._jobs()
                    if not jobs:
                        return
                    task.done, last_answer = count - len(jobs), time.monotonic()
                    for reason in {job for job in jobs if _may_never_start(job)} - said:
                        progress.note(f"Some jobs may never start: {reason}")
                        said.add(reason)
                except (NoAnswer, ToolError):
                    if time.monotonic() - last_answer > PATIENCE_SECONDS:
                        raise
                time.sleep(min(0.5 + task.elapsed / 20, LONGEST_PAUSE_SECONDS))
        raise HarnessError(f"Slurm still has jobs after {progress.duration(timeout)}")


def _may_never_start(job: str) -> bool:
    return any(word in job for word in ("Partition", "Held", "BadConstraints", "PerJob"))
