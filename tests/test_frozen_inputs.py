"""One run measures one version of its files, and a block is whole or taken again."""

import json
import subprocess

import pytest
from helpers import HARNESS, harness, one

# `$TRIGGER` runs during the third execution. It stands for the user, at work in another window.
STUDY = """
target: local
repeats: 4
systems: {a: {env: {SIDE: a}}}
workloads: {w: {directory: bench, command: 'COMMAND', parser: metrics}}
"""
COUNTED = """
echo >> "$CALLS"
[ "$(wc -l < "$CALLS")" != "$AT" ] || sh -c "$TRIGGER"
"""
STOP_THE_HARNESS = 'kill $(cat "$CALLS.pid"); sleep 60'


@pytest.fixture
def study(project, tmp_path, monkeypatch):
    def write(command, trigger, at=3, text=STUDY):
        monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
        monkeypatch.setenv("TRIGGER", trigger)
        monkeypatch.setenv("AT", str(at))
        project.write(COUNTED, "bench/counted.sh")
        project.write(text.replace("COMMAND", f"sh counted.sh; {command}"))

    return write


def interrupted(project, tmp_path, *overrides):
    with project.started(*overrides) as child:
        (tmp_path / "calls.pid").write_text(str(child.pid))
        assert child.wait(120) == 143


def values(project):
    return [sample["metrics"]["t"]["value"] for sample in project.stored()]


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("sh work.sh", "bench/work.sh", "echo metric: t 1 s"),
        ("cat data", "bench/data", "metric: t 1 s"),
        ("cat *.csv", "bench/rows.csv", "metric: t 1 s"),
        ("cat ../shared", "shared", "metric: t 1 s"),
        ("cd sub && sh work.sh", "bench/sub/work.sh", "echo metric: t 1 s"),
        ("sh outer.sh", "bench/inner.sh", "echo metric: t 1 s"),
        ("python3 -B main.py", "bench/helper.py", "print('metric: t 1 s')"),
    ],
)
def test_an_edit_stops_the_run_until_it_is_undone(project, study, command, file, text):
    project.write(". ./inner.sh", "bench/outer.sh")
    project.write("import helper", "bench/main.py")
    edited = project.write(f"{text}\n", file)
    study(command, f'sed -i "s/ 1 s/ 4 s/" "{edited}"')
    assert edited.name in harness(*project.arguments(), status=2).stderr
    assert values(project) == [1, 1]
    assert edited.name in harness("resume", project.run_dir, status=2).stderr
    project.write(f"{text}\n", file)
    harness("resume", project.run_dir)
    assert values(project) == [1, 1, 1, 1]


def test_a_file_that_changes_in_the_first_block_alone_starts_the_run_anew(project, study):
    project.write("metric: t 1 s\n", "bench/data")
    study("cat data", "sed -i s/1/4/ data", at=1)
    project.run()
    assert values(project) == [4, 4, 4, 4]
    assert (project.run_dir / "inputs/own/data").read_text() == "metric: t 4 s\n"


@pytest.mark.parametrize("at", [1, 3])
def test_a_workloads_own_outputs_are_no_inputs(project, study, tmp_path, at):
    project.write("of an earlier run", "bench/copy")
    project.write("of an earlier run", "bench/errors")
    command = 'echo metric: t 1 s; [ $(wc -l < "$CALLS") != 4 ] || echo once >> errors'
    text = STUDY.replace("COMMAND", "mktemp -u | tee copy; COMMAND")
    study(command, STOP_THE_HARNESS, at, text)
    interrupted(project, tmp_path)
    harness("resume", project.run_dir)
    assert values(project) == [1, 1, 1, 1]


def test_two_files_of_one_name_are_told_apart(project, study, tmp_path):
    project.write("echo metric: t 1 s", "bench/run.sh")
    project.write("echo metric: t 1 s", "other/run.sh")
    other = ", v: {directory: other, command: sh run.sh, parser: metrics}}"
    study("sh run.sh", STOP_THE_HARNESS, text=STUDY.replace("metrics}}", f"metrics}}{other}"))
    interrupted(project, tmp_path)
    facts = json.loads((project.run_dir / "run.json").read_text())["systems"]["a"]["facts"]
    assert facts["file run.sh"].count("[") == 2
    project.write("echo metric: t 4 s", "bench/run.sh")
    assert "bench/run.sh" in harness("resume", project.run_dir, status=2).stderr


def test_no_pair_spans_an_interruption(project, study, tmp_path, monkeypatch):
    text = STUDY.replace("{a: {env: {SIDE: a}}}", "[a, b]")
    study("echo metric: t $DRIFT s", STOP_THE_HARNESS, 4, text)
    monkeypatch.setenv("DRIFT", "1")
    interrupted(project, tmp_path)
    monkeypatch.setenv("DRIFT", "2")
    report = json.loads(harness("resume", project.run_dir, "--json").stdout)
    assert one(report["comparisons"])["cost"] == 1
    assert values(project) == [1, 1, 2, 2, 2, 2, 2, 2]
    assert len(list(project.run_dir.glob("logs/cut-short-2-*"))) == 1


def test_every_run_of_a_sweep_begins_with_the_same_files(project, study):
    project.write("echo metric: t 1 s", "bench/source")
    recipe = "build: {inputs: bench/source, command: install source work, products: work}, parser"
    study("work", "sed -i s/1/4/ source", text=STUDY.replace("parser", recipe))
    said = harness(*project.arguments("-m", "seed=1,2"), status=2).stderr
    assert "since the sweep began" in said
    assert not list(project.run_dir.glob("1/blocks/*"))


def test_a_runs_own_traces_are_no_inputs(project):
    project.write("of an earlier run", "scratch")
    workloads = "{w: {command: 'touch scratch; rm scratch'}, v: {command: 'true', files: .}}"
    project.write(f"target: local\nsystems: [a]\nworkloads: {workloads}")
    with (project.folder / "transcript.txt").open("w") as transcript:
        argv = [*HARNESS, *project.arguments("repeats=3")]
        assert subprocess.call(argv, stdout=transcript, stderr=transcript, timeout=300) == 0
