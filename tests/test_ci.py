"""CI cannot pass by leaving something out."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from helpers import REPOSITORY, git

from harness.config.load import load_one

FOLDERS = ("kernel/hakc", "chipyard-config", "kernel/capacity", "kernel/utiles", "kernel/midas")
FIXED = ["test", "check-hardening", "checkpatch actionlint"]


@pytest.fixture
def ci(project):
    """Runs the script in a repository of its own, with a `make` that only notes its goals."""
    shutil.copytree(REPOSITORY / ".ci", project.folder / ".ci")
    git(project.folder, "init", "--quiet")
    for folder in FOLDERS:
        commit(project, f"{folder}/source.c")

    def run(make="", **settings):
        tool = project.write(f'#!/bin/sh\necho "$*" >> goals\n{make}', "bin/make", executable=True)
        goals = project.write("", "goals")
        env = os.environ | settings | {"PATH": f"{tool.parent}:{os.environ['PATH']}"}
        argv = ["bash", project.folder / ".ci/run"]
        done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=120)
        return done, goals.read_text().splitlines()

    return run


def commit(project, name):
    project.write("changed", name)
    git(project.folder, "add", name)
    git(project.folder, "commit", "--quiet", "-m", name)


def test_the_fixed_part_is_followed_by_the_mechanism_that_changed_last(project, ci):
    done, goals = ci()
    assert (done.returncode, goals) == (0, [*FIXED, "check-midas"])
    commit(project, "chipyard-config/trap.S")
    commit(project, "kernel/hakc/README.md")
    assert ci()[1] == [*FIXED, "check-securecells"]
    commit(project, "experiments/experiment/utiles-stress.yaml")
    assert ci()[1] == [*FIXED, "check-utiles"]


@pytest.mark.parametrize("goal", ["test", "check-hardening", "check-midas"])
def test_a_failed_stage_fails_it(ci, goal):
    assert ci(f'[ "$1" != {goal} ]')[0].returncode == 1


@pytest.mark.parametrize("limit", ["0", "1"])
def test_running_out_of_time_fails_it(ci, limit):
    done, _ = ci("sleep 600", LIMIT_SECONDS=limit)
    assert done.returncode != 0
    assert "`make test` was cut short" in done.stderr


def test_a_skipped_test_fails_in_ci_alone(project):
    shutil.copy(REPOSITORY / "conftest.py", project.folder)
    project.write("import pytest\ndef test_it(): pytest.skip('no redis')", "test_it.py")
    argv = [sys.executable, "-m", "pytest", project.folder]
    for value, status in (("true", 1), ("", 0)):
        env = os.environ | {"CI": value, "PYTHONPATH": f"{REPOSITORY}:{REPOSITORY}/tests"}
        assert subprocess.run(argv, env=env, capture_output=True, timeout=120).returncode == status


def test_check_all_has_every_experiments_checks_and_the_workflow_a_job_for_each_part():
    makefile = (REPOSITORY / "Makefile").read_text().replace("\\\n", "")
    goals = re.search(r"^ALL_CHECKS := (.*)", makefile, re.MULTILINE)[1].split()
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/tests.yml").read_text())
    assert workflow["jobs"]["make"]["strategy"]["matrix"]["goal"] == goals

    groups = dict(re.findall(r"^EXPERIMENTS_(\S+) := (.*)", makefile, re.MULTILINE))
    assert {f"check-{name}" for name in groups} <= set(goals)
    files = (REPOSITORY / "experiments/experiment").glob("*.yaml")
    checked = set(" ".join(groups.values()).split())
    checks = {file.stem: load_one([f"experiment={file.stem}"]).experiment.checks for file in files}
    covered = {name for experiment in checked & checks.keys() for name in checks[experiment]}
    assert {name for own in checks.values() for name in own} == covered
