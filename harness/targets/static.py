"""Commands on this machine that print figures which nothing timed, such as an area or a size."""

from harness.targets import Assignment, Traits
from harness.targets.local import LocalTarget


class StaticTarget(LocalTarget):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self.traits = Traits("static", "any machine", deterministic=True)
