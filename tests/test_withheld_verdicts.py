"""Survivors, coarse output and extreme values, in a run and between runs."""

import json
import math
import random
import sys

import pytest
from helpers import harness, one
from made_up import make_run

from harness.analysis.agreement import agreement
from harness.analysis.gate import compare_runs
from harness.analysis.result import analyse
from harness.report import gate as report
from harness.report import page, tables
from harness.report.dashboard import build_site
from harness.store.reader import Run

CLAIM = {"source": "s", "fidelity": "instruction-count", "system": "new", "workload": "calls"}


def by_system(old, new):
    return lambda _, system: old if system == "old" else new


def failing_on(failing_system, old=1.0, new=0.8):
    def level(block, system):
        is_failing = system == failing_system and block % 2 == 0
        return "it timed out" if is_failing else by_system(old, new)(block, system)

    return level


def result_of(path, level, claim=None, **options):
    claims = {"c": CLAIM | claim} if claim else {}
    return analyse(Run(make_run(path, {"t": level}, experiment={"claims": claims}, **options)))


@pytest.mark.parametrize(
    ("system", "cost"), [("old", 0.8), ("old", 1), ("old", 1.3), ("new", 0.8), ("new", 1)]
)
def test_survivors_give_no_verdict(tmp_path, system, cost):
    claim = {"published": cost, "tolerance": 5}
    result = result_of(tmp_path, failing_on(system, new=cost), claim)
    assert (result.comparisons[0].verdict, result.claims[0].verdict) == (
        "inconclusive",
        "not-comparable",
    )
    for reason in (result.comparisons[0].withheld, result.claims[0].why, " ".join(result.warnings)):
        assert "2 samples failed" in reason


def test_a_variant_that_is_slower_and_fails_too_is_worse(tmp_path):
    result = result_of(tmp_path, failing_on("new", new=1.3), {"published": 1.3, "tolerance": 5})
    assert (result.comparisons[0].verdict, result.claims[0].verdict) == ("worse", "not-comparable")


@pytest.mark.parametrize(("of", "published"), [("value", 0.8), ("difference", -0.2)])
def test_survivors_reproduce_no_kind_of_claim(tmp_path, of, published):
    claim = {"of": of, "published": published, "tolerance": 5}
    whole = result_of(tmp_path / "whole", failing_on(None), claim)
    half = result_of(tmp_path / "half", failing_on("new"), claim)
    assert (whole.claims[0].verdict, half.claims[0].verdict) == ("reproduced", "not-comparable")


def test_a_metric_that_some_samples_lack_has_only_survivors(tmp_path):
    block = make_run(tmp_path, {"t": 1}) / "blocks/0000002.jsonl"
    block.write_text(block.read_text().replace('"time"', '"unsupported"'))
    assert one(analyse(Run(tmp_path)).as_json()["comparisons"], metric="time")["lost"] == 2


def test_a_mean_leaves_out_survivors_and_says_so(tmp_path):
    run = make_run(tmp_path, {"a": 1, "b": 2, "c": failing_on("new", new=0.1)})
    (mean,) = analyse(Run(run)).means
    assert (mean.count, mean.of, mean.cost) == (2, 3, pytest.approx(1.1, abs=0.01))


def test_survivors_in_the_first_run_neither_pass_nor_agree(tmp_path):
    before = make_run(tmp_path / "before", {"t": failing_on("new")})
    after = make_run(tmp_path / "after", {"t": failing_on(None)}, seed=2)
    gate = compare_runs([before, after], 1)
    assert [c.verdict for c in gate.runs[0].comparisons] == ["same", "inconclusive"]
    assert (gate.passed, gate.problems) == (False, [])
    assert "failed in the original" in agreement(before, after).summary


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize("resolution", [0.01, 0], ids=["stated", "unknown"])
@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (0.01, 0.01, "inconclusive"),
        (0.01, 0.02, "inconclusive"),
        (0.30, 0.31, "inconclusive"),
        (0.01, 0.03, "worse"),
        (12.34, 12.34, "same"),
    ],
)
def test_coarse_output(tmp_path, repeats, resolution, old, new, verdict):
    options = {"noise": 0, "resolution": resolution, "repeats": repeats}
    claim = {"published": new / old, "tolerance": 2}
    result = result_of(tmp_path / "one", by_system(old, new), claim, **options)
    (cost,) = result.comparisons
    assert (cost.verdict, "too coarse" in str(cost.withheld)) == (verdict, verdict[0] == "i")
    assert result.claims[0].verdict == ("reproduced" if verdict == "same" else "not-comparable")
    runs = [
        make_run(tmp_path / name, {"t": by_system(value, value)}, **options)
        for name, value in (("before", old), ("after", new))
    ]
    gate = compare_runs(runs, 1)
    assert (gate.passed, bool(gate.problems)) == (verdict == "same", verdict == "worse")
    assert agreement(*runs).agrees == (verdict == "same")


@pytest.mark.parametrize(("time", "verdict"), [(0.01, "inconclusive"), (0.010317, "same")])
def test_a_coarse_clock_shows_through_many_digits(tmp_path, time, verdict):
    options = {"noise": 0, "resolution": 1e-6, "record": {"fidelity": "hardware"}}
    (cost,) = result_of(tmp_path, by_system(time, time), **options).comparisons
    assert cost.verdict == verdict


def test_noise_dithers_a_step_and_a_few_outliers_do_not(tmp_path):
    generator, options = random.Random(1), {"noise": 0, "resolution": 1, "repeats": 300}
    noisy = result_of(tmp_path / "a", lambda *_: round(generator.gauss(50, 1)), **options)
    spiky = result_of(tmp_path / "b", lambda block, _: 50 if block % 30 else 60, **options)
    assert [result.comparisons[0].verdict for result in (noisy, spiky)] == ["same", "inconclusive"]


def test_the_interval_holds_the_true_cost_however_it_was_rounded(tmp_path):
    generator = random.Random(1)
    truths = {f"t{n}": [generator.uniform(1, 30) for _ in range(2)] for n in range(300)}
    levels = {name: by_system(*map(round, pair)) for name, pair in truths.items()}
    for cost in analyse(Run(make_run(tmp_path, levels, noise=0, resolution=1))).comparisons:
        old, new = truths[cost.params["test"]]
        assert cost.interval[0] <= new / old <= cost.interval[1]


EXTREMES = [5e-324, 1e-300, 1, 1e300, sys.float_info.max, 0, -sys.float_info.max]


def extreme_run(path, seed):
    generator = random.Random(seed)
    levels = {f"steady-{n}": by_system(*generator.choices(EXTREMES, k=2)) for n in range(12)}
    levels["apart"] = by_system(1e-300, 1e300)
    levels["wild"] = lambda *_: generator.choice(EXTREMES[:5])
    levels["signed"] = lambda *_: generator.choice(EXTREMES)
    claims = {
        of: CLAIM | {"of": of, "published": 1, "tolerance": 1}
        for of in ("cost", "value", "difference")
    }
    options = {"resolution": generator.choice([0, 5e-324, 1e300]), "commit": seed, "seed": seed % 2}
    return make_run(path, levels, noise=0, experiment={"claims": claims}, **options)


def test_extreme_values_give_finite_figures_everywhere(tmp_path):
    runs = [extreme_run(tmp_path / f"runs/{seed}", seed) for seed in range(12)]
    for number, path in enumerate(runs):
        result = analyse(Run(path))
        assert one(result.as_json()["comparisons"], params={"test": "apart"})["cost"] > 1e300
        assert list(tables.costs(result)) and page.render(Run(path).manifest, result)
        json.dumps(result.as_json(), allow_nan=False)
        for earlier in (runs[number - 1], runs[number - 2]):
            gate = compare_runs([earlier, path], 1)
            assert not gate.passed and report.markdown(gate) and report.junit(gate)
            json.dumps(gate.as_json(), allow_nan=False)
            assert not agreement(earlier, path).agrees
    changes = build_site(tmp_path / "runs", tmp_path / "site", 1).changes
    assert changes and all(math.isfinite(change["ratio"] or 0) for change in changes)
    assert "Warning:" not in harness("report", runs[0]).stderr
    assert (runs[0] / "figures/costs.png").exists()
