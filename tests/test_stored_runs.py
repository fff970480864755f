"""A run of each format version must open whole, for good."""

import json
import re
import shutil
import sys

import pytest
from helpers import FIXTURES, REPOSITORY, harness, one

import harness as api
from harness.analysis.differences import between_runs
from harness.analysis.result import analyse
from harness.report import page
from harness.report.terminal import print_result
from harness.runner.plan import stored_experiment
from harness.store.manifest import FORMAT
from harness.store.published import PublishedRun
from harness.store.reader import Run
from harness.store.writer import RunWriter
from harness.support.errors import HarnessError


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(FIXTURES / "run-format-1", tmp_path / "run")


def test_there_is_a_fixture_for_each_format():
    assert {path.name for path in FIXTURES.glob("run-format-*")} == {
        f"run-format-{number}" for number in range(1, FORMAT + 1)
    }


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_each_format_opens_whole(tmp_path, number):
    run = shutil.copytree(FIXTURES / f"run-format-{number}", tmp_path / "run")
    report = json.loads(harness("report", run, "--json", status=1).stdout)
    cost = one(report["comparisons"], params={"size": 4096})
    assert (cost["cost"], cost["n"], cost["verdict"]) == (pytest.approx(2), 3, "worse")
    assert one(report["failures"])["reason"] == "exit status 3\n    broken"
    assert [check["observed"] for check in report["checks"]] == ["allowed", "blocked"]
    assert one(report["claims"])["verdict"] == "reproduced"
    frame = api.load(run, run, failures=True)
    assert (len(frame), set(frame["size"].dropna())) == (2 * (18 + 2), {16, 256, 4096})


def edit_experiment(run, change):
    tree = json.loads((run / "run.json").read_text())
    change(tree["experiment"])
    (run / "run.json").write_text(json.dumps(tree))


def reported(path):
    run = PublishedRun(path)
    result = analyse(run)
    return result.as_json(), page.render(run.manifest, result)


OF_ANOTHER_CONFIG = {
    "an unknown key": lambda tree: tree.update(warm_up=3, data={"a": [1]}),
    "an unknown key inside": lambda tree: tree["claims"]["doubled"].update(page=7),
    "no kernel": lambda tree: tree.pop("kernel"),
    "a renamed key": lambda tree: (w := tree["workloads"]["copy"]).update(run=w.pop("command")),
    "two sources": lambda tree: tree["kernel"].update(image="/boot/vmlinuz"),
    "a longer time-out": lambda tree: tree["workloads"]["copy"].update(timeout=1e9),
}


@pytest.mark.parametrize("change", OF_ANOTHER_CONFIG)
def test_a_run_of_another_config_reports_the_same_and_is_not_run_again(run, change):
    before = reported(run)
    edit_experiment(run, OF_ANOTHER_CONFIG[change])
    assert reported(run) == before
    with pytest.raises(HarnessError, match="can report the run, but cannot take its experiment"):
        stored_experiment(Run(run).manifest)


def test_a_run_that_lacks_optional_keys_reports_the_same(run):
    def strip(tree):
        del tree["margin"], tree["only"], tree["repeats"]["within"], tree["claims"]["doubled"]["of"]
        del tree["workloads"]["copy"]["choices"], tree["systems"]["plain"]["baseline"]

    before = reported(run)
    edit_experiment(run, strip)
    assert reported(run) == before


def test_what_runs_it_again_names_the_key(run, tmp_path):
    edit_experiment(run, OF_ANOTHER_CONFIG["an unknown key"])
    RunWriter(run, str).amend(status="partial")
    for command in (["resume"], ["rerun"], ["export", "--out", tmp_path / "export"]):
        assert "unknown key 'warm_up'" in harness(*command, run, status=2).stderr


def test_unknown_keys_are_kept_compared_and_scrubbed(run, tmp_path):
    other = shutil.copytree(run, tmp_path / "other")
    later = {"api_token": "made-up-0000", "/home/ann/data": ["db://me:made-up-1111@one"]}
    edit_experiment(other, lambda tree: tree["workloads"]["copy"].update(later=later))
    stored = json.loads((other / "run.json").read_text())["experiment"]
    RunWriter(other, str).amend(status="complete")
    rewritten = json.loads((other / "run.json").read_text())["experiment"]
    assert json.dumps(rewritten) == json.dumps(stored)
    (found,) = between_runs(PublishedRun(run), PublishedRun(other))
    assert found.what == "workloads.copy.later"
    assert found.value.count("<redacted") == 2
    assert "made-up" not in found.value and "ann" not in found.value


def test_a_claim_of_an_unknown_kind_is_not_judged(run):
    edit_experiment(run, lambda tree: tree["claims"]["doubled"].update(of="slope"))
    assert [claim.verdict for claim in analyse(Run(run)).claims] == ["not-comparable"]


@pytest.mark.parametrize(
    "path", [FIXTURES / "run-format-1", REPOSITORY / "results/reference/midas"]
)
def test_an_earlier_run_does_not_differ_by_the_defaults_of_later_keys(path, tmp_path):
    today = stored_experiment(Run(path).manifest).model_dump(mode="json")
    shutil.copy(path / "run.json", tmp_path)
    edit_experiment(tmp_path, lambda tree: tree.update(today))
    assert between_runs(Run(path), Run(tmp_path)) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda tree: tree.pop("systems"),
        lambda tree: tree["workloads"].update({"../out": {}}),
        lambda tree: tree["workloads"]["copy"].update(params={"size": [[1]]}),
        lambda tree: tree["systems"]["guarded"].update(baseline="absent"),
        lambda tree: tree["systems"]["guarded"].update(breakdown={"kind": "("}),
        lambda tree: tree["claims"]["doubled"].update(workload="absent"),
        lambda tree: tree["claims"]["doubled"].update(along="absent"),
        lambda tree: tree["repeats"].update(within=-200),
        lambda tree: tree.update(later=json.loads("[" * 400 + "]" * 400)),
    ],
)
def test_an_experiment_that_cannot_be_analysed_is_damage(run, change):
    edit_experiment(run, change)
    with pytest.raises(HarnessError, match=r"run\.json is damaged: experiment"):
        Run(run)


def test_a_narrow_terminal_splits_no_cell(run, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "64")
    print_result(Run(run).manifest, analyse(Run(run)))
    screen = re.sub(r"\x1b\[[0-9;]*m", "", capsys.readouterr().out)
    assert re.search(
        r"\ncopy size=16\n seconds_per_op +16 ns +32 ns 2.000× +2.000–2.000 worse\n", screen
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("run.json", '"format": 1', '"format": 99', "format 99.*Upgrade"),
        ("run.json", '"status"', "", "run.json is damaged"),
        ("run.json", '"failed"', "7", "run.json is damaged"),
        ("blocks/0000002.jsonl", '"metrics"', '"other"', "0000002.jsonl:1 is damaged"),
        ("blocks/0000002.jsonl", '"value":', '"value":NaN,"x":', "is damaged"),
    ],
)
def test_damage_is_named(run, file, old, new, message):
    (run / file).write_text((run / file).read_text().replace(old, new))
    with pytest.raises(HarnessError, match=message):
        api.load(run)
