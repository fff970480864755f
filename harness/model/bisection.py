"""What a bisection tried, and what it found."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["good", "bad", "skip"]


@dataclass(frozen=True)
class Trial:
    commit: str
    subject: str
    verdict: Verdict
    why: str
    cost: float | None  # Against the good end.
    run: str | None


@dataclass(frozen=True)
class Outcome:
    symptom: str | None  # None if the two ends do not differ.
    suspects: list[str]  # The first bad commit, or several if skipped ones hide it.
    trials: list[Trial]
    runs: str

    @property
    def culprit(self) -> str | None:
        return self.suspects[0] if len(self.suspects) == 1 else None
