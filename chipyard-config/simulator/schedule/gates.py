"""How often the training met each condition, and so which are worth testing ahead of a block."""

from .activity import Activity
from .demand import Condition, Conditions

COMMON = 0.7  # A condition that holds more often than this is not worth testing.


class Gates:
    """Numbers those conditions, rarest first, so that a set of them is a mask."""

    def __init__(self, activity: Activity, conditions: Conditions) -> None:
        self.activity = activity
        counts = {condition: self._holding(condition).bit_count() for condition in conditions}
        useful = [each for each in sorted(counts) if counts[each] < COMMON * activity.samples]
        self.conditions = sorted(useful, key=counts.__getitem__)
        self.bits = {condition: 1 << number for number, condition in enumerate(self.conditions)}
        self.holding = [self._holding(condition) for condition in self.conditions]
        self.opening = [
            holding & activity.changes[condition.signal]
            for condition, holding in zip(self.conditions, self.holding, strict=True)
        ]
        self.openings = [cycles.bit_count() for cycles in self.opening]

    def mask(self, conditions: Conditions) -> int:
        return sum(self.bits.get(condition, 0) for condition in conditions)

    def best(self, mask: int) -> Condition:
        return self.conditions[_lowest(mask)]

    def let_through(self, mask: int, cycles: int) -> int:
        """What was held back while the gate was shut comes through when it opens."""
        if not mask:
            return cycles
        number = _lowest(mask)
        through = cycles & self.holding[number]
        is_waiting = cycles.bit_count() > self.openings[number]
        return through | self.opening[number] if is_waiting else through

    def _holding(self, condition: Condition) -> int:
        truths = self.activity.truths[condition.signal]
        return truths if condition.value else truths ^ (1 << self.activity.samples) - 1


def _lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1
