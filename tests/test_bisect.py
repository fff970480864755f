"""`harness bisect` over a program's repository. `make drill` does it over a kernel's."""

import json
import os
import shutil

import pytest
from helpers import git, harness, one

STUDY = """
    target: static
    repeats: 2
    systems: [program]
    workloads:
      cost:
        build: {inputs: program.sh, command: sh -n program.sh && cp program.sh p, products: p}
        command: sh untracked.sh
        parser: metrics
    checks:
      guard: {command: cat guard, expect: {program: blocked}}
"""
BROKEN = "if"


def history(project, costs, guard_lost_at=None):
    """Returns a commit for each cost. The experiment and one of its files are not tracked."""
    git(project.folder, "init", "--quiet")
    commits = []
    for number, cost in enumerate(costs):
        line = cost if cost == BROKEN else f"echo metric: size {cost} B"
        project.write(f"#!/bin/sh\n# {number}\n{line}\n", "program.sh", executable=True)
        holds = guard_lost_at is None or number < guard_lost_at
        project.write(f"outcome: {'blocked by it' if holds else 'allowed'}\n", "guard")
        git(project.folder, "add", "program.sh", "guard")
        git(project.folder, "commit", "--message", f"Commit {number}")
        commits.append(git(project.folder, "rev-parse", "HEAD"))
    project.write(STUDY)
    project.write("p", "untracked.sh")
    return commits


def bisect(project, good, bad="HEAD", status=0):
    arguments = (f"experiment={project.file}", f"run_dir={project.folder.parent}/runs", "--json")
    done = harness("bisect", good, bad, *arguments, status=status)
    return json.loads(done.stdout) if status < 2 else done.stderr


def test_it_names_the_commit_skips_what_does_not_build_and_touches_nothing(project):
    commits = history(project, [100, 100, 100, BROKEN, BROKEN, 100, 102, 102, 102])
    before = git(project.folder, "status", "--porcelain", "--branch"), git(project.folder, "reflog")
    found = bisect(project, commits[0])
    assert (found["commit"], found["symptom"]) == (commits[6], "size of cost on program")
    assert [trial["commit"] for trial in found["trials"][:2]] == [commits[0], commits[-1]]
    assert "does not build" in one(found["trials"], commit=commits[4])["why"]
    assert one(found["trials"], commit=commits[6])["cost"] == pytest.approx(1.02)
    after = git(project.folder, "status", "--porcelain", "--branch"), git(project.folder, "reflog")
    assert after == before
    stored = {file: file.stat().st_mtime for file in project.folder.parent.glob("runs/*/run.json")}
    assert bisect(project, commits[0]) == found
    assert stored == {file: file.stat().st_mtime for file in stored}


def test_skipped_commits_leave_several_suspects(project):
    commits = history(project, [100, 100, BROKEN, 110, 110])
    found = bisect(project, commits[0], status=1)
    assert (found["commit"], found["suspects"]) == (None, [commits[3], commits[2]])


def test_it_follows_a_check_that_began_to_fail(project):
    commits = history(project, [100] * 5, guard_lost_at=1)
    assert bisect(project, commits[0])["commit"] == commits[1]


def test_ends_that_agree_stop_it(project):
    commits = history(project, [100, 150, 100.5])
    found = bisect(project, commits[0], status=1)
    assert (found["symptom"], found["suspects"]) == (None, [])


def test_bad_ends_are_refused(project):
    commits = history(project, [BROKEN, 100, 110])
    assert "good end cannot be measured" in bisect(project, commits[0], status=2)
    assert "is not an ancestor" in bisect(project, "HEAD", commits[1], status=2)
    assert "has no commit, tag or branch 'v9'" in bisect(project, "v9", status=2)


def rewrite_history(project, name, texts):
    """Adds a commit for each text of one file, to a first that is good."""
    commits = history(project, [100])
    for text in texts:
        project.write(text, name)
        git(project.folder, "commit", "--all", "--allow-empty", "--message", "Another")
        commits.append(git(project.folder, "rev-parse", "HEAD"))
    return commits


def test_a_check_that_breaks_in_another_way_is_not_blamed(project):
    holds = "outcome: blocked by it"
    commits = rewrite_history(project, "guard", [holds, "garbage", holds, "outcome: allowed"])
    assert bisect(project, commits[0])["commit"] == commits[4]


def test_it_follows_a_missing_figure_past_a_commit_in_another_unit(project):
    lines = ["size 100 B", "size 100 s", "size 100 B", "other 100 B"]
    commits = rewrite_history(project, "program.sh", [f"echo metric: {line}" for line in lines])
    found = bisect(project, commits[0])
    assert found["commit"] == commits[4]
    assert one(found["trials"], commit=commits[2])["verdict"] == "skip"
    project.write(STUDY.replace("repeats: 2", "repeats: 3"))
    assert "experiment has changed" in bisect(project, commits[0], status=2)


def slower_at_third(project, workload, name="bench.sh", more=""):
    """Three commits of a tracked script, of which the last doubles its figure."""
    git(project.folder, "init", "--quiet")
    project.write("/built*\n/out\n*.dat\n", ".gitignore")
    for number, size in enumerate([100, 100, 200]):
        project.write(f"#!/bin/sh\n# {number}\necho metric: size {size} B\n", name, executable=True)
        git(project.folder, "add", ".gitignore", name)
        git(project.folder, "commit", "--message", f"Commit {number}")
    head = f"target: static\nrepeats: 1\nsystems: {{main: {{{more}}}}}\n"
    text = f"{head}workloads: {{w: {{parser: metrics, {workload}}}}}\n"
    text = text.replace("LINK", str(project.folder.parent / "link"))
    project.write(text.replace("TOP", str(project.folder)))
    return git(project.folder, "rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("workload", "system"),
    [
        ("command: cat 'TOP/in.dat' && 'TOP/bin/bench.sh'", ""),
        ("command: $TOOL, params: {TOOL: LINK/bin/bench.sh}", ""),
        ("command: bench.sh", "env: {PATH: 'TOP/bin:/usr/bin:/bin'}"),
        ("command: b, build: {inputs: in.dat, command: cp 'TOP/bin/bench.sh' b, products: b}", ""),
        ("command: sh 'TOP/driver.sh' in.dat", ""),
        ("command: 'test -e built || cp bin/bench.sh built; ./built'", ""),
    ],
)
def test_each_commits_own_program_is_measured(project, workload, system):
    culprit = slower_at_third(project, workload, "bin/bench.sh", system)
    (project.folder.parent / "link").symlink_to(project.folder)
    project.write("ignored data\n", "in.dat")
    project.write('cat "$1" && "$(dirname "$0")/bin/bench.sh"', "driver.sh")
    shutil.copy(shutil.which("true"), project.folder / "built")
    assert bisect(project, "HEAD~2")["commit"] == culprit


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("./built", "untracked built was built from one commit"),
        ("exec 'TOP/built'", "untracked built was built from one commit"),
        ("out/bench.sh", "untracked out/bench.sh was built from one commit"),
        ("sh built.sh", "untracked built.sh is the same at both"),
        ("sh driver.sh", "driver.sh leads to TOP/bin/bench.sh in your checkout"),
        ("bench.sh", "leads to TOP/bin/bench.sh in your checkout"),
    ],
)
def test_what_cannot_go_back_is_refused(project, monkeypatch, command, why):
    slower_at_third(project, f"command: {command}", "bin/bench.sh")
    script = project.folder / "bin/bench.sh"
    for name in ("out/bench.sh", "built.sh"):
        project.write(script.read_text(), name, executable=True)
    shutil.copy(shutil.which("true"), project.folder / "built")
    project.write(f"'{script}'", "driver.sh")
    if command == "bench.sh":
        monkeypatch.setenv("PATH", f"{script.parent}:{os.environ['PATH']}")
    assert why.replace("TOP", str(project.folder)) in bisect(project, "HEAD~2", status=2)
