"""The `verilator` target. It boots Linux where the kernel is for RISC-V."""

from harness.targets import Assignment, Target
from harness.targets.on_core.guests import runs_linux
from harness.targets.verilator.bare import BareTarget
from harness.targets.verilator.linux import LinuxTarget


def verilator_target(assignment: Assignment) -> Target:
    return LinuxTarget(assignment) if runs_linux(assignment) else BareTarget(assignment)
