"""How far the last printed digit of a tool's output can have moved a figure."""

import math
from collections import Counter
from collections.abc import Collection
from decimal import Decimal

from harness.analysis.statistics import average

# These come in wholes, so a whole number of them has not been rounded.
_COUNTED_UNITS = ("count", "B", "cycles")
# A number with more digits than this was not rounded enough to matter.
_MOST_DIGITS_OF_A_SHORT_NUMBER = 6
# Where more of the samples than this read alike, the rest are outliers and not noise.
_MOST_SHARE_OF_ONE_READING = 0.8


def apparent_step(values: Collection[float], unit: str) -> float:
    """For a parser that gave no resolution: the finest last digit, if every number is short."""
    if unit in _COUNTED_UNITS and all(value % 1 == 0 for value in values):
        return 0
    finest = math.inf
    for value in set(values):
        # A change of unit leaves dust in the last places of a float.
        _, digits, exponent = Decimal(f"{value:.12g}").as_tuple()
        if len(digits) > _MOST_DIGITS_OF_A_SHORT_NUMBER:
            return 0
        finest = min(finest, 10.0 ** int(exponent))
    return finest


def undithered_step(values: Collection[float], step: float) -> float:
    """The step, or 0 where noise spreads the samples so far that their rounding averages out."""
    if not step:
        return 0
    middle = average(values)
    deviation = math.hypot(*(value - middle for value in values)) / math.sqrt(len(values))
    # Two neighbouring readings alone deviate by half a step at the most.
    is_spread = deviation > 0.501 * step
    commonest = max(Counter(values).values())
    is_dithered = is_spread and commonest <= _MOST_SHARE_OF_ONE_READING * len(values)
    return 0 if is_dithered else step


def rounding_factor(value: float, step: float) -> float:
    """What a positive value may be out by, either way. It is 2 for a value of one step."""
    return 1 / (1 - min(step / value, 1) / 2)
