"""Simulated experiments, through the same code that sizes and analyses a real run."""

import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harness.analysis import costs, means, series
from harness.analysis.claims import judge
from harness.analysis.statistics import Estimate, repetitions_needed, verdict
from harness.model.claim import Claim
from harness.model.experiment import Experiment
from harness.model.sample import Metric, Sample
from harness.runner.order import system_order
from harness.store.manifest import Manifest, SystemRecord

# The wanted interval is ±1%, so 2% wide. Noise goes from a fifth of the smaller to five times
# the larger.
NOISES = [0.002, 0.004, 0.01, 0.02, 0.05, 0.1]


def manifest_of(workloads, repeats=None, fidelity="hardware", deterministic=False, **more):
    experiment = Experiment(
        name="simulated",
        seed=0,
        target={"kind": "local"},
        kernel={"debian": "linux"},
        systems={"a": {}, "b": {}},
        workloads={name: {"command": "x", **extra} for name, extra in workloads.items()},
        repeats=repeats or {},
        **more,
    )
    record = SystemRecord(
        target="local", fidelity=fidelity, machine="", deterministic=deterministic, facts={}
    )
    return Manifest(
        started="",
        harness="",
        overrides=(),
        host={},
        experiment=experiment,
        systems={"a": record, "b": record},
    )


def sample(block, system, value, workload="w", better="lower", params=None):
    metrics = {"m": Metric(value, "s", better)}
    return Sample(block, system, workload, params or {}, 0, 1, None, metrics, None)


def pairs_of(samples, manifest):
    return series.pairs(series.collect(samples, manifest), manifest)


def simulate(manifest, true_cost, draw):
    def blocks(first, last):
        return [
            sample(block, system, cost * math.exp(draw()), workload)
            for block in range(first, last + 1)
            for workload in manifest.experiment.workloads
            for system, cost in (("a", 1), ("b", true_cost))
        ]

    first_stage = manifest.experiment.repeats.min
    samples = blocks(1, first_stage)
    samples += blocks(first_stage + 1, series.repetitions(samples, manifest))
    return costs.compare(pairs_of(samples, manifest), manifest)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("repeats", [{}, {"min": 3, "max": 60}, 5], ids=str)
@pytest.mark.parametrize("shape", ["normal", "skewed"])
def test_interval_covers_the_true_cost(noise, repeats, shape):
    rng = random.Random(f"{noise} {repeats} {shape}")
    draw = {"normal": lambda: rng.gauss(0, noise), "skewed": lambda: rng.expovariate(1 / noise)}
    manifest, trials = manifest_of({"w": {}}, repeats), 4000
    intervals = (simulate(manifest, 1.1, draw[shape])[0].interval for _ in range(trials))
    coverage = sum(low <= 1.1 <= high for low, high in intervals) / trials
    print(f"coverage {coverage:.2%}")
    assert 0.94 <= coverage < 0.995


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("workloads", "trials"), [(1, 5000), (10, 1500)])
def test_identical_systems_are_rarely_called_different(noise, workloads, trials):
    rng = random.Random(f"{noise} {workloads}")
    manifest = manifest_of({f"w{n}": {} for n in range(workloads)})
    experiments = (simulate(manifest, 1, lambda: rng.gauss(0, noise)) for _ in range(trials))
    alarms = sum(any(c.verdict in ("worse", "better") for c in found) for found in experiments)
    print(f"false alarms {alarms / trials:.2%}")
    assert alarms / trials <= 0.05


def test_a_real_difference_is_found_and_noise_buys_repetitions():
    rng = random.Random(1)
    manifest = manifest_of({"w": {}})
    quiet, noisy = (simulate(manifest, 1.2, lambda s=s: rng.gauss(0, s))[0] for s in (0.001, 0.05))
    assert (quiet.n, quiet.verdict, noisy.n, noisy.verdict) == (5, "worse", 20, "worse")


LOGS = st.lists(st.floats(-1, 1).map(lambda x: round(x, 6)), min_size=2, max_size=30)


@given(LOGS.filter(lambda logs: len(set(logs)) > 1))
def test_a_fixed_count_gives_students_interval(logs):
    expected = stats.ttest_1samp(logs, 0).confidence_interval(0.95)
    found = Estimate(logs, len(logs)).interval()
    assert [math.log(end) for end in found] == pytest.approx(list(expected), abs=1e-9)


@given(LOGS, st.sampled_from([0.25, 4.0]))
def test_the_number_of_repetitions_ignores_the_mean(logs, shift):
    moved = repetitions_needed([value + shift for value in logs], 1)
    assert abs(repetitions_needed(logs, 1) - moved) <= 1


@pytest.mark.parametrize(
    ("interval", "corrected", "expected"),
    [
        ((1.002, 1.008), (1.001, 1.009), "same"),
        ((1.005, 1.02), (1.001, 1.03), "worse"),
        ((1.005, 1.02), (0.999, 1.03), "inconclusive"),
        ((0.8, 0.9), (0.7, 0.95), "better"),
        (None, None, "inconclusive"),
    ],
)
def test_verdicts(interval, corrected, expected):
    assert verdict(interval, corrected, 1) == expected


@pytest.mark.parametrize(("better", "cost"), [("lower", 2), ("higher", 0.5)])
@pytest.mark.parametrize(("deterministic", "exact"), [(False, False), (True, True)])
def test_direction_and_a_single_repetition(better, cost, deterministic, exact):
    manifest = manifest_of({"w": {}}, 1, deterministic=deterministic)
    samples = [sample(1, "a", 10, better=better), sample(1, "b", 20, better=better)]
    (found,) = costs.compare(pairs_of(samples, manifest), manifest)
    assert (found.cost, found.interval, found.exact) == (pytest.approx(cost), None, exact)
    assert (found.verdict == "inconclusive") != exact


def test_emulated_times_are_never_compared():
    manifest = manifest_of({"w": {}}, fidelity="emulated")
    assert pairs_of([sample(1, "a", 1), sample(1, "b", 2)], manifest) == []


def test_means_are_geometric_keep_categories_apart_and_admit_gaps():
    kinds = {"m1": "micro", "m2": "micro", "m3": "micro", "a1": "application"}
    manifest = manifest_of({name: {"category": kind} for name, kind in kinds.items()}, 1)
    samples = [
        sample(1, system, value, name)
        for name, cost in {"m1": 2, "m2": 8, "a1": 100}.items()
        for system, value in (("a", 1), ("b", cost))
    ]
    (mean,) = means.means(pairs_of(samples, manifest), manifest)
    assert (mean.over, mean.count, mean.of) == ("all microbenchmarks", 2, 3)
    assert mean.cost == pytest.approx(4)


@pytest.mark.parametrize(
    ("published", "fidelity", "points", "expected"),
    [
        (2.05, "hardware", 1, "reproduced"),
        (2.5, "hardware", 1, "differs"),
        (2.0, "cycle-accurate", 1, "not-comparable"),
        (2.0, "hardware", 2, "not-comparable"),
    ],
)
def test_claims(published, fidelity, points, expected):
    claim = Claim(
        source="x", published=published, tolerance=5, fidelity=fidelity, system="b", workload="w"
    )
    manifest = manifest_of({"w": {"params": {"n": list(range(points))}}}, 2, claims={"c": claim})
    samples = [sample(n, *side) for n in (1, 2) for side in (("a", 1000), ("b", 2000))]
    found = costs.compare(pairs_of(samples, manifest), manifest)
    judged = judge("c", manifest, [], found)
    assert (judged.verdict, judged.measured) == (expected, pytest.approx(2))


def test_order_is_seeded_even_and_balanced():
    orders = [tuple(system_order(7, block, "abc")) for block in range(1, 601)]
    assert orders == [tuple(system_order(7, block, "cba")) for block in range(1, 601)]
    assert all(70 < orders.count(order) < 130 for order in itertools.permutations("abc"))
    for start in range(0, 600, 3):
        assert {order[0] for order in orders[start : start + 3]} == set("abc")


@pytest.mark.parametrize("repeats", [2, 3, 5])
def test_a_penalty_for_going_first_is_not_called_a_difference(repeats):
    manifest = manifest_of({"w": {}}, repeats)
    for seed in range(200):
        samples = [
            sample(block, system, value)
            for block in range(1, repeats + 1)
            for system, value in zip(system_order(seed, block, "ab"), (1.05, 1), strict=True)
        ]
        assert costs.compare(pairs_of(samples, manifest), manifest)[0].verdict == "inconclusive"


def test_a_counter_is_not_the_headline():
    metrics = {"items": Metric(5, "count", "neither"), "t": Metric(1, "s", "lower")}
    found = series.collect([sample(1, "a", 1)._replace(metrics=metrics)], manifest_of({"w": {}}))
    assert [one.metric for one in found if one.headline] == ["t"]
