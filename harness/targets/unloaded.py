"""Stands in a dry run for a user's own target, whose code may not be loaded."""

from harness.build.tools import Need
from harness.targets import Assignment, Traits


class UnloadedTarget:
    def __init__(self, assignment: Assignment) -> None:
        self.traits = Traits(
            "unknown", "unknown", boots_kernel=True, simulates_core=True, profiles=True
        )

    def needs(self) -> set[Need]:
        return set()
