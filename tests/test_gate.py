"""`harness compare`."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from helpers import harness, one
from made_up import HOSTILE, make_run

import harness as api
from harness.analysis.agreement import agreement
from harness.analysis.gate import compare_runs
from harness.report import gate as report
from harness.support.errors import HarnessError

LEVELS = {"read": 1.0, "write": 2.0}
HOLDS = {"guard": "blocked"}


@pytest.fixture
def before(tmp_path):
    return make_run(tmp_path / "before", LEVELS, checks=HOLDS)


def problems(before, levels=LEVELS, limit=1, **options):
    after = make_run(before.parent / "after", levels, **({"seed": 2, "checks": HOLDS} | options))
    return {(found.kind, found.name) for found in compare_runs([before, after], limit).problems}


def test_a_regression_fails_with_its_name_in_every_format(before, tmp_path):
    after = make_run(tmp_path / "after", LEVELS | {"write": 2.04}, seed=2, checks=HOLDS)
    files = ("--markdown", tmp_path / "new/pr.md", "--junit", tmp_path / "junit.xml")
    done = harness("compare", before, after, "--fail-above", "1%", "--json", *files, status=1)
    found = json.loads(done.stdout)
    cost = one(found["comparisons"], system="old", params={"test": "write"})
    assert (cost["cost"], cost["verdict"]) == (pytest.approx(1.02, abs=0.002), "worse")
    names = ["time of calls test=write on old", "time of calls test=write on new"]
    assert [problem["name"] for problem in found["problems"]] == names
    assert f"- {names[0]}: it costs" in (tmp_path / "new/pr.md").read_text()
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (suites.get("tests"), suites.get("failures")) == ("5", "2")
    assert [case.get("name") for case in suites.iterfind(".//testcase[failure]")] == names
    assert "Passed" in harness("compare", before, after, "--fail-above", "3").stdout
    assert "worse" in harness("compare", before, after).stdout
    assert api.compare(before, after).cost.max() == pytest.approx(1.02, abs=0.002)


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({}, set()),
        ({"levels": {"read": 0.5, "write": 2.01, "more": 9}}, set()),
        ({"levels": {"read": 1.05, "write": 2}, "noise": 0.1}, set()),
        ({"levels": {"read": 1}}, {"missing"}),
        ({"levels": {"read": 1, "write": "it crashed"}}, {"workload", "missing"}),
        ({"checks": {"guard": "allowed"}}, {"check"}),
        ({"checks": {}}, {"missing"}),
        ({"experiment": {"systems": {"new": {}}}}, {"missing"}),
        ({"status": "partial"}, {"run"}),
    ],
)
def test_what_fails_the_gate(before, options, kinds):
    assert {kind for kind, _ in problems(before, **options)} == kinds


def test_a_rate_that_falls_is_a_regression(tmp_path):
    before = make_run(tmp_path / "before", LEVELS, better="higher")
    found = problems(before, {"read": 0.95, "write": 3}, better="higher")
    assert {name for _, name in found} == {
        f"time of calls test=read on {s}" for s in ("old", "new")
    }


def test_one_seed_pairs_the_blocks_and_so_sees_through_the_layouts(tmp_path):
    before = make_run(tmp_path / "before", LEVELS, noise=0.05)
    assert len(problems(before, LEVELS | {"read": 1.02}, noise=0.05, seed=1)) == 2


def test_one_repetition_is_judged_only_if_it_is_exact(tmp_path):
    before = make_run(tmp_path / "before", LEVELS, repeats=1)
    assert len(problems(before, {"read": 1.01, "write": 2.03}, repeats=1, seed=1)) == 2
    shutil.rmtree(tmp_path / "after")
    gate = compare_runs([before, make_run(tmp_path / "after", LEVELS, repeats=1, seed=2)], 1)
    assert not gate.passed
    assert "noise is unknown" in gate.unjudged[0].doubt


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"record": {"fidelity": "hardware"}}, "fidelity of old was instruction-count"),
        ({"record": {"machine": "max"}}, "machine of old was qemu64, and is max"),
        ({"experiment": {"effort": 3}}, "effort was 1, and is 3"),
        ({"better": "higher"}, "was in s with lower better"),
        ({"experiment": {"systems": {"x": {}, "y": {}}}, "checks": {}}, "share no system"),
        ({"format": 99}, "Upgrade the harness"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(before, options, why):
    with pytest.raises(HarnessError, match=why):
        problems(before, **options)


def test_a_damaged_run_is_named_and_fails_the_gate(before, tmp_path):
    good, bad = (make_run(tmp_path / name, LEVELS, checks=HOLDS) for name in ("good", "bad"))
    (bad / "blocks/0000002.jsonl").write_text("{]\n")
    gate = compare_runs([before, bad, good])
    assert ([run.run for run in gate.runs], gate.problems) == ([str(good)], [])
    assert "0000002.jsonl:1 is damaged" in report.markdown(gate).replace("\\", "")
    assert compare_runs([before, bad, good], 1).problems[0].run == str(bad)
    with pytest.warns(UserWarning, match="Left out.*damaged"):
        assert set(api.load(bad, good).run) == {str(good)}


def test_hostile_text_stays_text(tmp_path):
    before = make_run(tmp_path / "before", {HOSTILE: 1})
    after = make_run(tmp_path / "after", {HOSTILE: f"\x1b[2J\x00{HOSTILE}"})
    gate = compare_runs([before, after], 1)
    assert HOSTILE in ElementTree.fromstring(report.junit(gate)).find(".//failure").text
    assert "<img" not in report.markdown(gate).replace("\\<", "")


@pytest.mark.parametrize("noise", [0.001, 0.02])
def test_false_alarms_are_rare_even_with_no_allowance(tmp_path, noise):
    levels = {f"test-{n}": 1 for n in range(10)}
    runs = [make_run(tmp_path / str(n), levels, noise=noise, seed=n) for n in range(300)]
    pairs = zip(runs[::2], runs[1::2], strict=True)
    assert sum(bool(compare_runs(pair, 0).problems) for pair in pairs) <= 0.05 * 150


@pytest.mark.parametrize(("better", "then", "now"), [("higher", 500, 0), ("lower", 0, 5)])
def test_a_cost_with_no_bound_fails(tmp_path, better, then, now):
    before = make_run(tmp_path / "before", LEVELS | {"read": then}, checks=HOLDS, better=better)
    found = problems(before, LEVELS | {"read": now}, better=better)
    assert found == {("cost", f"time of calls test=read on {name}") for name in ("old", "new")}


@pytest.mark.parametrize("kept_bytes", [0, 100])
def test_a_finished_run_that_lost_samples_is_refused_in_every_format(before, tmp_path, kept_bytes):
    after = make_run(tmp_path / "after", LEVELS, checks=HOLDS)
    block = after / "blocks/0000002.jsonl"
    block.write_bytes(block.read_bytes()[:kept_bytes])
    files = ("--markdown", tmp_path / "pr.md", "--junit", tmp_path / "junit.xml")
    done = harness("compare", before, after, "--fail-above", "1", *files, status=2)
    error = ElementTree.parse(tmp_path / "junit.xml").find(".//error").text
    for text in (done.stderr, (tmp_path / "pr.md").read_text(), error):
        assert "has 16 of its 20 samples" in text


@pytest.mark.parametrize(
    ("levels", "better", "summary"),
    [
        ({"read": 1.0, "write": 0}, "higher", "differs from the original in time of calls test=w"),
        (
            {"read": 1.0, "write": 9.0},
            "neither",
            "differs from the original in time of calls test=w",
        ),
        (
            {"read": 1.0},
            "lower",
            "agrees with the original. Of its figures: 2 identical. It leaves",
        ),
    ],
)
def test_agreement_looks_at_figures_with_no_cost(tmp_path, levels, better, summary):
    runs = [
        make_run(tmp_path / name, own, better=better, noise=0)
        for name, own in (("original", LEVELS), ("repeat", levels))
    ]
    assert summary in agreement(*runs).summary
