"""Where a figure's level steps, over a history of runs."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing
from ruptures import KernelCPD

FloatArray = np.typing.NDArray[np.float64]

# A step must explain this many times the noise's variance, for each factor of e in the length.
PENALTY = 6
# PELT takes quadratic time over a steady history, so a long one is searched in parts that overlap.
WINDOW, OVERLAP = 400, 50
_MAD_TO_DEVIATION = 1.4826


class Step(NamedTuple):
    start: int  # The first run at the new level.
    ratio: float  # The new level over the old.


def _noise(logs: FloatArray, errors: FloatArray) -> float:
    """The larger of what the runs say of themselves, and how neighbours differ."""
    # Over a few runs, the differences may all be real steps.
    between = np.median(np.abs(np.diff(logs))) if len(logs) >= 5 else 0
    return max(float(np.median(errors)), float(between) * _MAD_TO_DEVIATION / math.sqrt(2), 1e-7)


def _candidates(logs: FloatArray, errors: FloatArray) -> list[int]:
    penalty, found = PENALTY * math.log(max(len(logs), 20)), []
    for start in range(0, len(logs), WINDOW):
        first = max(start - OVERLAP, 0)
        part = slice(first, start + WINDOW + OVERLAP)
        scaled = (logs[part] - np.median(logs[part])) / _noise(logs[part], errors[part])
        ends = KernelCPD("linear", min_size=1).fit(scaled).predict(pen=penalty)[:-1]
        found += [first + int(end) for end in ends if start <= first + end < start + WINDOW]
    return found


def steps(values: Sequence[float], errors: Sequence[float], least_percent: float) -> list[Step]:
    """`errors` has each value's standard error, as a share of it, or 0 where that is unknown."""
    kept = np.flatnonzero(np.asarray(values) > 0)  # The rest have no logarithm.
    logs, own = np.log(np.asarray(values)[kept]), np.asarray(errors)[kept]
    if len(logs) < 2 or logs.max() - logs.min() < math.log1p(least_percent / 100):
        return []
    found = []
    bounds = [0, *_candidates(logs, own), len(logs)]
    for before, after in itertools.pairwise(map(slice, bounds, bounds[1:])):
        change = float(logs[after].mean() - logs[before].mean())
        # One run may be far noisier than the usual one, and then its own interval says so.
        error = math.hypot(*(np.linalg.norm(own[s]) / len(own[s]) for s in (before, after)))
        if abs(change) > max(math.log1p(least_percent / 100), 4 * error):
            found.append(Step(int(kept[after.start]), math.exp(min(change, 600))))
    return found
