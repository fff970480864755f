"""The two scripts of the GitHub workflow, on a repository with a remote on this machine."""

import os
import shutil
import subprocess
import sys

from helpers import REPOSITORY, git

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
