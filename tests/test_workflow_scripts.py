"""The two scripts of the GitHub workflow, on a repository with a remote on this machine."""

import os
import re
import shutil
import subprocess
import sys

import platformdirs
import pytest
import yaml
from helpers import REPOSITORY, git
from stand_ins.github import Runner

from harness.build.cache import Cache
from harness.build.kernel.sources import find_source
from harness.config.load import load_one

STUDY = """
    target: static
    repeats: 1
    systems: [program]
    workloads: {cost: {command: sh program.sh, parser: metrics}}
"""


def test_each_commit_is_gated_and_published(project, tmp_path):
    folder, remote = project.folder, tmp_path / "remote"
    shutil.copytree(REPOSITORY / ".ci", folder / ".ci")
    project.write(STUDY)
    git(folder, "init", "--quiet")
    git(folder, "init", "--quiet", "--bare", str(remote))
    git(folder, "remote", "add", "origin", str(remote))

    def script(name, *arguments):
        own = {"EXPERIMENT": project.file.name, "PYTHON": sys.executable}
        argv = ["bash", folder / ".ci" / name, *arguments]
        return subprocess.run(argv, env=os.environ | own, timeout=300, check=False).returncode

    def commit(program):
        project.write(program, "program.sh")
        git(folder, "add", "--all")
        git(folder, "commit", "--message", program)

    commit("exit 3")
    for size, status, summary in ((100, 2, "cannot be measured"), (102, 1, "2.00% more")):
        earlier, out = git(folder, "rev-parse", "HEAD"), tmp_path / str(size)
        commit(f"echo metric: size {size} B")
        assert script("gate", earlier, out) == status
        assert summary in (out / "summary.md").read_text().replace("\\", "")
        assert (out / "report.html").exists()
        assert script("publish", out / "run", out / "site") == 0
    assert len(git(remote, "ls-tree", "--name-only", "benchmark-runs").split()) == 2
    assert (out / "site/index.html").exists()
    assert "first-run" not in git(folder, "branch")


# It stands in for a compiler: it says whether the cache was warm, and warms it.
COMPILING = """
    ! test -e "$HARNESS_CACHE/ccache/object" || touch "$WAS_WARM"
    mkdir -p "$HARNESS_CACHE/ccache" && touch "$HARNESS_CACHE/ccache/$LEAVES"
    echo metric: size 100 B
"""


def event(repository, **env):
    commits = {"github.sha": "HEAD", "github.event.before": "HEAD~"}
    context = {name: git(repository, "rev-parse", commit) for name, commit in commits.items()}
    context |= {"github.job": "measure", "github.event.pull_request.base.sha": ""}
    return context | {f"env.{name}": value for name, value in env.items()}


def commit_twice(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    for message in ("one", "two"):
        git(folder, "commit", "--allow-empty", "--message", message)


@pytest.mark.parametrize("keeps_the_marker", [True, False])
def test_the_workflow_runs_again_on_its_restored_cache(project, tmp_path, keeps_the_marker):
    for name in (".ci", ".github"):
        shutil.copytree(REPOSITORY / name, project.folder / name)
    if not keeps_the_marker:
        action = project.folder / ".github/actions/gate/action.yml"
        action.write_text(action.read_text().replace("cache/harness-cache", "cache/none"))
    project.write(STUDY)
    project.write(COMPILING, "program.sh")
    commit_twice(project.folder)
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/regressions.yml").read_text())
    steps = workflow["jobs"]["measure"]["steps"]
    context = event(project.folder, EXPERIMENT="study.yaml", OVERRIDES="seed=1", FAIL_ABOVE="1")
    was_warm = tmp_path / "was warm"
    runner = Runner(tmp_path, project.folder, {"WAS_WARM": str(was_warm), "LEAVES": "object"})
    assert runner.run(steps, context) == 0
    was_warm.unlink()
    runner.env["LEAVES"] = "another"
    status = runner.run(steps, context)
    assert (status, was_warm.exists()) == ((0, True) if keeps_the_marker else (2, False))
    assert ("Passed" in runner.summary.read_text()) == keeps_the_marker


def test_the_action_refuses_to_gate_a_kernel_on_another(project, tmp_path, capfd):
    project.write("", "Kconfig")
    project.write("systems: [mine]\nworkloads: [syscalls]")
    commit_twice(project.folder)
    gate = {"uses": str(REPOSITORY / ".github/actions/gate"), "with": {"experiment": "study.yaml"}}
    runner = Runner(tmp_path, project.folder, {})
    assert runner.run([{"uses": "actions/checkout@v6"}, gate], event(project.folder)) == 2
    assert "`git` and `revision`" in capfd.readouterr().err
    assert "did not run" in runner.summary.read_text()


def gate(folder, out, experiment, earlier="HEAD~"):
    own = {"REPOSITORY": str(folder), "EXPERIMENT": str(experiment)}
    argv = ["bash", REPOSITORY / ".ci/gate", earlier, out]
    env = os.environ | own | {"PYTHON": sys.executable}
    status = subprocess.run(argv, env=env, timeout=3600, check=False).returncode
    return status, (out / "summary.md").read_text().replace("\\", "")


@pytest.mark.parametrize(
    ("experiment", "earlier", "expected", "summary"),
    [
        ("{folder}/study.yaml", "HEAD~", 1, "100.00% more"),
        ("study.yaml", "HEAD", 2, "the earlier commit is this one"),
        ("quickstart", "HEAD~", 2, "no file of this repository"),
    ],
)
def test_the_gate_never_measures_one_thing_twice(
    project, tmp_path, experiment, earlier, expected, summary
):
    project.write(STUDY)
    project.write("echo metric: size 100 B", "program.sh")
    commit_twice(project.folder)
    project.write("echo metric: size 200 B", "program.sh")
    git(project.folder, "commit", "--all", "--message", "larger")
    experiment = experiment.format(folder=project.folder)
    status, said = gate(project.folder, tmp_path / "out", experiment, earlier)
    assert (status, summary in said) == (expected, True), said


@pytest.mark.boot
def test_the_gate_of_a_kernel_needs_a_system_that_has_it(project, tmp_path):
    project.write("", "Kconfig")
    project.write("""
        kernel: {git: ., revision: HEAD}
        repeats: 1
        systems: {other: {kernel: debian-cloud}}
        workloads: {w: {command: "true"}}
    """)
    commit_twice(project.folder)
    status, said = gate(project.folder, tmp_path / "out", "study.yaml")
    assert (status, "no system has this repository's kernel" in said) == (2, True), said


@pytest.mark.kernel_build
def test_the_action_finds_a_regression_in_a_kernels_repository(project, tmp_path):
    """On ARMv7, where only a file that the assembler includes tells two such images apart."""
    usual = Cache(platformdirs.user_cache_path("harness"))
    kernel = load_one(["experiment=hardening"]).experiment.kernel
    with usual.in_use(), find_source(usual, kernel).open() as source:
        shutil.copytree(source, project.folder, symlinks=True, dirs_exist_ok=True)
    project.write("""
        kernel: {git: ., revision: HEAD, arch: armv7l, toolchain: gcc, without: [disks, network]}
        systems: [mine]
        workloads: {syscalls: {params: {test: null-call}}}
    """)
    git(project.folder, "init", "--quiet")
    git(project.folder, "-c", "core.compression=0", "add", "--force", ".")
    git(project.folder, "-c", "gc.auto=0", "commit", "--quiet", "--message", "Linux")
    file, start = project.folder / "kernel/sys.c", "SYSCALL_DEFINE0(getppid)\n{\n\tint pid;\n"
    file.write_text(file.read_text().replace(start, start + 'asm(".rept 20; nop; .endr");\n'))
    git(project.folder, "-c", "gc.auto=0", "commit", "--all", "--message", "Slow getppid")

    gate = {"uses": str(REPOSITORY / ".github/actions/gate"), "with": {"experiment": "study.yaml"}}
    runner = Runner(tmp_path, project.folder, {})
    status = runner.run([{"uses": "actions/checkout@v6"}, gate], event(project.folder))
    summary = runner.summary.read_text().replace("\\", "")
    for folder in (runner.machine, project.folder):
        shutil.rmtree(folder)
    assert status == 1, summary
    assert re.search(r"null-call.*% more", summary), summary
