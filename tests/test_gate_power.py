"""Simulated runs of one system, through the code that sizes a real run and the real gate."""

import random
from collections import Counter
from pathlib import Path
from statistics import median

import pytest

from harness.analysis import series
from harness.analysis.across import Side, contrast
from harness.analysis.gate import Gate, findings
from harness.model.experiment import Experiment
from harness.model.sample import Metric, Sample
from harness.store.manifest import Manifest, SystemRecord

FIGURES, LIMIT = 25, 1


class SimulatedRun(Side):
    """It stands in for its own stored run, so that no file is written."""

    def __init__(self, manifest, generator, noise, slowdown=1):
        def blocks(first, last):
            for block in range(first, last + 1):
                for number, workload in enumerate(manifest.experiment.workloads):
                    level = slowdown if number == 0 else 1
                    metrics = {
                        "t": Metric(level * generator.lognormvariate(0, noise), "s", "lower")
                    }
                    yield Sample(block, "main", workload, {}, 0, 1, None, metrics, None)

        first_stage = manifest.experiment.repeats.min
        samples = list(blocks(1, first_stage))
        self.repetitions = series.repetitions(samples, manifest)
        samples += blocks(first_stage + 1, self.repetitions)
        self.series = series.collect(samples, manifest)
        self.manifest, self.failures, self.checks = manifest, [], []
        self.run, self.path = self, Path(str(id(self)))

    def kernel_config(self, _system):
        return None


def one_system(figures=FIGURES, **settings):
    experiment = Experiment(
        name="simulated",
        seed=0,
        target={"kind": "local"},
        kernel={"debian": "linux"},
        systems={"main": {}},
        workloads={f"w{number}": {"command": "x"} for number in range(figures)},
        **settings,
    )
    record = SystemRecord(
        target="local", fidelity="hardware", machine="", deterministic=False, facts={}
    )
    described = {"started": "", "harness": "", "overrides": (), "host": {}}
    return Manifest(**described, status="complete", experiment=experiment, systems={"main": record})


def gate_between(before, after):
    run = contrast(before, after)
    return Gate("before", LIMIT, [run], [], list(findings(run, LIMIT)))


def outcome(gate):
    return "fails" if gate.problems else "passes" if gate.passed else "cannot judge"


def shares(noise, slowdown, trials, **settings):
    """One figure of the later run is slower. Each trial has two runs of its own."""
    manifest, generator = one_system(**settings), random.Random(f"{noise} {slowdown} {settings}")
    outcomes, stated = Counter(), []
    for _ in range(trials):
        before = SimulatedRun(manifest, generator, noise)
        gate = gate_between(before, SimulatedRun(manifest, generator, noise, slowdown))
        outcomes[outcome(gate)] += 1
        stated.append(gate.smallest_visible[0])
    print(f"{noise=} {slowdown=} {settings}: {dict(outcomes)}, states {median(stated):.1f}%")
    return Counter({name: count / trials for name, count in outcomes.items()})


def test_by_default_it_catches_five_percent_at_one_percent_of_noise():
    assert shares(0.01, 1.05, 200)["fails"] >= 0.95


def test_by_default_identical_code_passes():
    assert shares(0.01, 1, 200)["passes"] > 0.95


@pytest.mark.parametrize(("noise", "repeats"), [(0.01, 2), (0.01, 5), (0.03, 5), (0.1, 5)])
def test_five_percent_does_not_pass_however_weak_the_runs(noise, repeats):
    assert shares(noise, 1.05, 50, repeats=repeats)["passes"] <= 0.04


def test_a_regression_of_the_size_that_it_states_is_caught():
    manifest, generator, caught = one_system(figures=1, repeats=8), random.Random(1), 0
    for _ in range(300):
        before, same = (SimulatedRun(manifest, generator, 0.01) for _ in range(2))
        percent, _ = gate_between(before, same).smallest_visible
        slower = SimulatedRun(manifest, generator, 0.01, 1 + percent / 100)
        caught += outcome(gate_between(before, slower)) == "fails"
    assert 0.95 <= caught / 300 < 1


@pytest.mark.parametrize(("noise", "repetitions"), [(0.001, 5), (0.2, 20)])
def test_one_system_sizes_itself(noise, repetitions):
    assert SimulatedRun(one_system(1), random.Random(1), noise).repetitions == repetitions


if __name__ == "__main__":  # The table in docs/method.md.
    for noise, settings in ((0.01, {}), (0.03, {}), (0.01, {"repeats": 5}), (0.01, {"repeats": 2})):
        for slowdown in (1, 1.05):
            shares(noise, slowdown, 1000, **settings)
