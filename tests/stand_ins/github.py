"""Runs a job of a workflow, as far as ours need GitHub's runner."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from helpers import git


class Runner:
    """Each job gets a new machine. Only what `actions/cache` was told to keep outlives one."""

    def __init__(self, folder, repository, env):
        self.folder, self.repository, self.env = folder, repository, env
        self.machine, self.saved = folder / "machine", folder / "saved"
        self.workspace = self.machine / "workspace"
        self.summary = self.machine / "summary.md"

    def run(self, steps, context):
        shutil.rmtree(self.machine, ignore_errors=True)
        self.workspace.mkdir(parents=True)
        self.to_save, self.status = [], 0
        self._steps(steps, context, "")
        for path in filter(Path.exists, self.to_save if not self.status else []):
            self._copy(path, self.saved / path.relative_to(self.machine))
        return self.status

    def _steps(self, steps, context, action):
        for step in steps:
            if self.status and "cancelled()" not in step.get("if", ""):
                continue
            given = {key: self._filled(v, context) for key, v in step.get("with", {}).items()}
            uses = step.get("uses", "")
            if uses.startswith("actions/checkout@"):
                git(self.workspace, "clone", "--quiet", self.repository, ".")
            elif uses.startswith("actions/cache@"):
                self._restore(list(map(Path, given["path"].split())))
            elif uses.startswith((".", "/")):
                self._action(self.workspace / uses, given, context)
            elif "run" in step and not step["run"].startswith("apt-get"):
                self._script(step, context, action)

    def _action(self, folder, given, context):
        action = yaml.safe_load((folder / "action.yml").read_text())
        assert given.keys() <= action["inputs"].keys()
        inputs = {
            f"inputs.{name}": given[name]
            if name in given
            else self._filled(one["default"], context)
            for name, one in action["inputs"].items()
        }
        self._steps(action["runs"]["steps"], context | inputs, str(folder))

    def _restore(self, paths):
        self.to_save = paths
        for path in paths:
            kept = self.saved / path.relative_to(self.machine)
            if kept.exists():
                self._copy(kept, path)

    def _script(self, step, context, action):
        env = os.environ | self.env
        env |= {name: self._filled(value, context) for name, value in step.get("env", {}).items()}
        env |= {"GITHUB_ACTION_PATH": action, "GITHUB_STEP_SUMMARY": str(self.summary)}
        env |= {"GIT_CONFIG_GLOBAL": str(self.machine / "gitconfig"), "PYTHON": sys.executable}
        argv = ["bash", "-eo", "pipefail", "-c", step["run"]]
        status = subprocess.run(argv, cwd=self.workspace, env=env, timeout=3600).returncode
        self.status = self.status or status

    def _filled(self, value, context):
        def expression(found):
            return next(filter(None, (context[name.strip()] for name in found[1].split("||"))))

        on_machine = str(value).replace("/tmp/", f"{self.machine}/tmp/")
        return re.sub(r"\$\{\{(.*?)\}\}", expression, on_machine)

    def _copy(self, source, copy):
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, copy, dirs_exist_ok=True)
        else:
            shutil.copy(source, copy)
