"""What a gate with a limit makes of one cost, and how large a regression could hide in it."""

import math

from harness.analysis import placement
from harness.analysis.costs import Comparison, survivors_only, too_coarse
from harness.analysis.statistics import from_log

# A cost passes only if it is surely less than this many percentage points over the limit.
MOST_POINTS_UNSEEN = 4
# And only if a regression of this many times that ceiling would have failed the gate.
MOST_CEILINGS_TO_FAIL = 3


def ceiling(limit_percent: float) -> float:
    return limit_percent + MOST_POINTS_UNSEEN


def more(cost: float) -> str:
    return f"{cost - 1:.2%}" if cost < 100 else f"{cost:.3g}×"


def least_cost(comparison: Comparison) -> float | None:
    """What the cost is at the least, beyond the noise and the rounding."""
    bounds = comparison.bounds(corrected=True)
    return bounds[0] if bounds else None


def _is_over(cost: float, percent: float) -> bool:
    # A float's last place must not take an exact 1% over a limit of 1%.
    return cost > (1 + percent / 100) * (1 + 1e-12)


def is_regression(comparison: Comparison, limit_percent: float) -> bool:
    # An event must also grow by enough to be worth the limit, beside the instructions.
    worth = 100 * comparison.negligible * max(limit_percent, 1)
    return _is_over(least_cost(comparison) or 0, max(limit_percent, worth))


def looks_worse(comparison: Comparison, limit_percent: float) -> bool:
    """It would be a regression, were it the only figure."""
    bounds = comparison.bounds()
    return bool(bounds and _is_over(bounds[0], limit_percent))


def smallest_visible(comparison: Comparison, limit_percent: float) -> float | None:
    """The true regression, in percent, that at this noise fails at least 95 times in 100.

    A measured cost fails once it is over the limit by half of its corrected interval, and seldom
    falls short of the true one by more than half of its plain interval.
    """
    plain, corrected = comparison.bounds(), comparison.bounds(corrected=True)
    if not plain or not corrected:
        return None
    halves = sum((math.log(high) - math.log(low)) / 2 for low, high in (plain, corrected))
    return 100 * (from_log(math.log1p(limit_percent / 100) + halves) - 1)


def why_blind(comparison: Comparison, limit_percent: float) -> str | None:
    """For a cost that is no regression: why that says too little, if it does."""
    if comparison.lost:
        return survivors_only(comparison.lost)
    plain, corrected = comparison.bounds(), comparison.bounds(corrected=True)
    visible = smallest_visible(comparison, limit_percent)
    if not plain or not corrected or visible is None:
        return (
            "its noise is unknown, since a run has one repetition. Use repeats=5, or on a "
            "deterministic target give both runs the same seed"
        )
    if not _is_over(corrected[1], limit_percent):
        return None
    if _is_over(comparison.rounding, max(limit_percent, 1)):
        if comparison.placement**2 > comparison.rounding:
            return f"{placement.could_hide(comparison.placement)}. Raise the limit"
        return f"{too_coarse(comparison.rounding)}. Print more digits, or do more work"
    remedy = "Use more repetitions, or a quieter machine"
    if _is_over(plain[1], ceiling(limit_percent)):
        return f"its interval allows up to {more(plain[1])} more. {remedy}"
    if visible > MOST_CEILINGS_TO_FAIL * ceiling(limit_percent):
        size = more(1 + visible / 100)
        return f"with so few repetitions, only {size} more would surely fail. {remedy}"
    return None
