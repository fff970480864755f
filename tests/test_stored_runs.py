"""A run of each format version must open whole, for good."""

import json
import re
import shutil
import sys

import pytest
from helpers import FIXTURES, harness, one

import harness as api
from harness.analysis.result import analyse
from harness.report.terminal import print_result
from harness.store.manifest import FORMAT
from harness.store.reader import Run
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


def test_a_narrow_terminal_splits_no_cell(run, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "64")
    print_result(analyse(Run(run)))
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
