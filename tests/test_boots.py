"""The loop that the `qemu` and `ssh` targets share: which programs a crash costs."""

import contextlib

import pytest

from harness.model.job import Execution
from harness.targets.boots import run_across_boots


@pytest.mark.parametrize(
    ("programs", "good_boots", "faults", "boots"),
    [
        ("ab", 9, [None, None], ["ab"]),
        ("aCb", 9, [None, "crash", None], ["aCb", "b"]),
        ("Wab", 9, ["warning", None, None], ["Wab", "ab"]),
        ("Cab", 1, ["crash", "no boot", "no boot"], ["Cab", "ab"]),
    ],
)
def test_each_program_gets_one_execution(programs, good_boots, faults, boots):
    booted = []

    def boot(left):
        booted.append("".join(left))
        if len(booted) > good_boots:
            raise OSError("no boot")
        return contextlib.nullcontext()

    def execute(_, program):
        if program == "C":
            raise OSError("crash")
        return Execution("warning" if program == "W" else None), program == "W"

    done = run_across_boots(programs, boot, execute, (OSError,), lambda e: Execution(str(e)))
    assert [execution.fault for execution in done] == faults
    assert booted == boots
