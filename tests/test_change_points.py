"""Change points, on seeded histories whose truth is known."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.analysis.change_points import WINDOW, best_cuts, steps


def history(levels, noise, seed):
    """Each run's value and standard error, from five repetitions."""
    logs = np.log(levels) + np.random.default_rng(seed).normal(0, noise, (5, len(levels)))
    return np.exp(logs.mean(axis=0)), logs.std(axis=0, ddof=1) / np.sqrt(5)


@pytest.mark.parametrize("noise", [0.002, 0.03])
@pytest.mark.parametrize("length", [3, 20, 1000])
def test_a_steady_history_is_rarely_marked(length, noise):
    marked = sum(bool(steps(*history([1] * length, noise, seed), 1)) for seed in range(200))
    assert marked <= (0 if noise < 0.01 else 4)


@pytest.mark.parametrize(
    ("length", "at"), [(2, 1), (22, 1), (22, 13), (22, 21), (900, WINDOW - 1), (900, WINDOW)]
)
def test_a_step_of_two_percent_is_placed_exactly(length, at):
    for seed in range(50):
        (step,) = steps(*history([1] * at + [1.02] * (length - at), 0.002, seed), 1)
        assert (step.start, step.ratio) == (at, pytest.approx(1.02, abs=0.005))


def test_a_regression_and_its_mending_are_both_marked():
    found = steps([5] * 9 + [6] + [5] * 9, [0] * 19, 1)
    assert [(step.start, round(step.ratio, 3)) for step in found] == [(9, 1.2), (10, 0.833)]


def test_neither_a_small_step_nor_one_noisy_run_is_marked():
    assert steps([1] * 9 + [1.005] * 9, [0] * 18, 1) == []
    assert steps([1] * 9 + [1.2] + [1] * 9, [0.001] * 9 + [0.1] + [0.001] * 9, 1) == []


@given(st.lists(st.floats(-1, 1e308), max_size=30), st.floats(0, 100))
def test_any_history_gives_steps_in_order_and_over_the_least(values, least):
    found = steps(values, [0] * len(values), least)
    assert found == sorted(set(found))
    assert all(0 < step.start < len(values) for step in found)
    assert not any(
        1 / (1 + least / 100) * 1.001 < s.ratio < (1 + least / 100) / 1.001 for s in found
    )


def test_a_zero_is_marked_and_hides_no_step():
    values = [1.0, 0.0, 1.0, 1.0, 1.05, 1.05, 0.0, 0.0]
    found = [(step.start, round(step.ratio, 2)) for step in steps(values, [0.001] * 8, 1)]
    assert found == [(1, 0), (2, np.inf), (4, 1.05), (6, 0)]


@pytest.mark.parametrize(("old", "new", "marks"), [(1, 2, 0), (1, 3, 1), (0, 1, 0), (0, 2, 1)])
def test_one_step_of_the_last_digit_is_not_marked(old, new, marks):
    values = [old / 100] * 9 + [new / 100] * 9
    assert len(steps(values, [0] * 18, 1, [0.01] * 18)) == marks


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=8), st.integers(1, 100))
def test_no_other_cuts_cost_less(numbers, penalty):
    values = np.array(numbers, float)

    def cost(cuts):
        return sum(part.var() * len(part) + penalty for part in np.split(values, cuts))

    places = range(1, len(values))
    every = (cuts for count in range(len(values)) for cuts in itertools.combinations(places, count))
    assert cost(best_cuts(values, penalty)) == pytest.approx(min(map(cost, every)))
