"""Runs a job's programs on a system that must be booted, and that may crash under any of them."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from harness.model.job import Execution
from harness.model.program import Program

Booted = TypeVar("Booted")
Crash = TypeVar("Crash", bound=Exception)


def run_across_boots(
    programs: Sequence[Program],
    boot: Callable[[Sequence[Program]], AbstractContextManager[Booted]],
    execute: Callable[[Booted, Program], tuple[Execution, bool]],
    crashes: tuple[type[Crash], ...],
    after_crash: Callable[[Crash], Execution],
) -> Generator[Execution, None, None]:
    """`execute` also says whether the kernel is tainted, so that the rest need a fresh boot."""
    left = list(programs)
    while left:
        has_booted = is_tainted = False
        try:
            with boot(left) as booted:
                has_booted = True
                while left and not is_tainted:
                    execution, is_tainted = execute(booted, left[0])
                    left = left[1:]
                    yield execution
        except crashes as crash:
            failure = after_crash(crash)
            # A crash fails the program that was running. A system that does not boot fails all.
            failed = left[:1] if has_booted else left
            left = left[len(failed) :]
            yield from [failure] * len(failed)
