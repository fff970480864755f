"""A stored run that is not as it was written."""

from harness.support.errors import HarnessError

SALVAGE = "To use the rest, or to resume, set the status in its run.json to partial."
RESTORE = "Restore the run from a copy, or measure it again."


class Damaged(HarnessError):
    """The problem is apart from the advice, since a part of a run is of no use to every reader."""

    def __init__(self, problem: str, advice: str = RESTORE) -> None:
        super().__init__(problem, advice)
        self.problem = problem

    def __str__(self) -> str:
        return " ".join(self.args)
