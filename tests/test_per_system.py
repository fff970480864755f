"""What a system adds to recipes and to checks."""

import pytest

from harness.config.load import load_one
from harness.runner.plan import Plan
from harness.support.errors import HarnessError

STUDY = """
    target: local
    repeats: 1
    systems:
      plain: {}
      mine:
        build_with:
          inputs: factor
          uses: {name: helper, command: echo 5 >more, products: more}
          first: N=$(($(cat factor) * $(cat more)))
        expect: {probe: blocked}
    workloads:
      own: &own
        build:
          per_system: true
          command: 'printf "#!/bin/sh\\\\necho metric: n ${N-1} s" >made && chmod +x made'
          products: made
        command: made
        parser: metrics
      common:
        <<: *own
        build:
          command: 'printf "#!/bin/sh\\\\necho metric: n ${N-1} s" >made && chmod +x made'
          products: made
    checks:
      probe: {command: "echo outcome: allowed", expect: {plain: allowed}}
"""


@pytest.fixture
def study(project):
    project.write(STUDY)
    (project.folder / "factor").write_text("3")
    return project


def test_a_system_adds_to_its_own_recipes_and_checks(study):
    report = study.run(status=1)
    costs = {one["workload"]: one["cost"] for one in report["comparisons"]}
    assert costs == pytest.approx({"own": 15, "common": 1})
    results = {one["system"]: (one["expected"], one["ok"]) for one in report["checks"]}
    assert results == {"plain": ("allowed", True), "mine": ("blocked", False)}


def test_an_expectation_of_no_check_is_refused(study):
    with pytest.raises(HarnessError, match=r"systems\.mine\.expect: unknown check 'prob'.*probe"):
        load_one([f"experiment={study.folder / 'study.yaml'}", "+systems.mine.expect.prob=allowed"])


def test_each_architecture_gets_a_target_of_its_own(project):
    project.write("""
        target: {accel: icount}
        workloads: {w: {command: "true"}}
        systems:
          x86: {}
          arm: {baseline: arm, kernel: {arch: armv7l}}
          arm-too: {baseline: arm, kernel: {arch: armv7l}}
          arm64: {baseline: arm64, kernel: {arch: aarch64}}
    """)
    targets = {one.system: one.target for one in Plan(project.load()).placements}
    assert targets["arm"] is targets["arm-too"]
    assert len({target.traits.machine for target in targets.values()}) == 3


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("{probe: blocked}", "{prob: blocked}", 10),
        ("{probe: blocked}", "{own: blocked}", 10),
        ("{plain: allowed}", "{plai: allowed}", 25),
    ],
)
def test_a_wrong_key_of_an_expectation_is_blamed_on_its_line(study, right, wrong, line):
    study.write(STUDY.replace(right, wrong))
    with pytest.raises(HarnessError, match=rf"study\.yaml:{line}\b"):
        load_one([f"experiment={study.folder / 'study.yaml'}"])


def test_a_system_is_built_with_the_variables_that_a_recipe_reads(study):
    study.write(STUDY.replace("plain: {}", "plain: {env: {N: 3}}"))
    costs = {one["workload"]: one["cost"] for one in study.run(status=1)["comparisons"]}
    assert costs == pytest.approx({"own": 5, "common": 1 / 3})
