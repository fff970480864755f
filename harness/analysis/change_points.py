"""Where a figure's level steps, over a history of runs."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing

from harness.analysis.statistics import from_log

FloatArray = np.typing.NDArray[np.float64]

# A step must explain this many times the noise's variance, for each factor of e in the length.
PENALTY = 6
# The search takes quadratic time, so a long history is searched in parts that overlap.
WINDOW, OVERLAP = 400, 50
_MAD_TO_DEVIATION = 1.4826


class Step(NamedTuple):
    start: int  # The first run at the new level.
    ratio: float  # The new level over the old: 0 for a fall to zero, infinite for a rise from it.


def _noise(logs: FloatArray, errors: FloatArray) -> float:
    """The larger of what the runs say of themselves, and how neighbours differ."""
    # Over a few runs, the differences may all be real steps.
    between = np.median(np.abs(np.diff(logs))) if len(logs) >= 5 else 0
    return max(float(np.median(errors)), float(between) * _MAD_TO_DEVIATION / math.sqrt(2), 1e-7)


def best_cuts(values: FloatArray, penalty: float) -> list[int]:
    """Those with the least sum of squared errors and penalties, by optimal partitioning.

    The library ruptures does this too, but has no release for Python 3.14.
    """
    # Wider than a float, since a step may be ten million times the noise.
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.longdouble)])
    places = np.arange(len(sums))
    # The squares of the values are left out of each cost, as every partition has them all.
    least = np.zeros(len(sums), np.longdouble)
    last_cut = [0] * len(sums)
    for end in range(1, len(sums)):
        costs = least[:end] - (sums[end] - sums[:end]) ** 2 / (end - places[:end])
        last_cut[end] = int(costs.argmin())
        least[end] = costs[last_cut[end]] + penalty
    cuts = [last_cut[-1]]
    while cuts[-1]:
        cuts.append(last_cut[cuts[-1]])
    return sorted(cuts)[1:]


def _candidates(logs: FloatArray, errors: FloatArray) -> list[int]:
    penalty, found = PENALTY * math.log(max(len(logs), 20)), []
    for start in range(0, len(logs), WINDOW):
        first = max(start - OVERLAP, 0)
        part = slice(first, start + WINDOW + OVERLAP)
        scaled = (logs[part] - np.median(logs[part])) / _noise(logs[part], errors[part])
        ends = best_cuts(scaled, penalty)
        found += [first + end for end in ends if start <= first + end < start + WINDOW]
    return found


def _zero_crossings(values: FloatArray, resolutions: FloatArray) -> Iterator[Step]:
    """A rise to the least that the output can show may be a rise of next to nothing."""
    is_positive = values > 0
    for start in np.flatnonzero(is_positive[1:] != is_positive[:-1]) + 1:
        if not is_positive[start]:
            yield Step(int(start), 0)
        elif values[start] > resolutions[start]:
            yield Step(int(start), math.inf)


def _level_steps(
    values: FloatArray, errors: FloatArray, resolutions: FloatArray, least_percent: float
) -> Iterator[Step]:
    kept = np.flatnonzero(values > 0)  # The rest have no logarithm.
    logs, own, printed = np.log(values[kept]), errors[kept], resolutions[kept]
    least = math.log1p(least_percent / 100)
    if len(logs) < 2 or logs.max() - logs.min() < least:
        return
    bounds = [0, *_candidates(logs, own), len(logs)]
    for before, after in itertools.pairwise(map(slice, bounds, bounds[1:])):
        old, new = float(logs[before].mean()), float(logs[after].mean())
        # One run may be far noisier than the usual one, and then its own interval says so.
        error = math.hypot(*(np.linalg.norm(own[s]) / len(own[s]) for s in (before, after)))
        last_digit = float(min(np.median(printed[before]), np.median(printed[after])))
        is_over_a_digit = abs(from_log(new) - from_log(old)) > 1.001 * last_digit
        if is_over_a_digit and abs(new - old) > max(least, 4 * error):
            yield Step(int(kept[after.start]), from_log(new - old))


def steps(
    values: Sequence[float],
    errors: Sequence[float],
    least_percent: float,
    resolutions: Sequence[float] | None = None,
) -> list[Step]:
    """`errors` has each value's standard error, as a share of it, or 0 where that is unknown.

    `resolutions` has the step of each one's last printed digit.
    """
    levels = np.asarray(values, float)
    printed = np.zeros(len(values)) if resolutions is None else np.asarray(resolutions, float)
    found = _level_steps(levels, np.asarray(errors, float), printed, least_percent)
    return sorted([*found, *_zero_crossings(levels, printed)])
