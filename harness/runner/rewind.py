"""An experiment as it would be at another commit, in a clone of the user's checkout."""

import os
import re
from pathlib import Path
from typing import Any

from harness.analysis.cautions import some
from harness.build.cache import Cache
from harness.build.programs import Programs
from harness.model import places
from harness.model.experiment import Experiment
from harness.model.program import Additions, Recipe
from harness.runner import inputs, mentions
from harness.runner.checkout import Checkout
from harness.runner.plan import Plan
from harness.runner.revision import local_repository
from harness.support.errors import HarnessError
from harness.support.files import copy_writable, files_under
from harness.support.git import git
from harness.support.process import SEARCH_PATH

# A kernel's repository goes back by its revision, and prose stays as it was written.
_NOT_REWRITTEN = ("git", "description", "notes", "source")
_VARIABLE = re.compile(r"\$\{?(\w+)")
_READ_BY_LOADERS = ("LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH")
_HOW_TO_BUILD = (
    "Make what comes from the repository with a `build` recipe, and keep any other program "
    "outside the checkout."
)


class Rewinder:
    def __init__(self, plan: Plan, checkout: Checkout, clone: Path) -> None:
        self.checkout, self.clone = checkout, clone
        experiment = plan.experiment
        kernels = places.kernels(experiment)
        self.kernels = [kernel for kernel in kernels if local_repository(kernel) == checkout.top]
        # Names in the checkout. All but the first are untracked.
        self.read: set[Path] = set()
        self.in_place: set[Path] = set()  # Data that is read where it is.
        self.carried: set[Path] = set()  # Data and scripts that are copied to the clone.
        self.left_out: set[Path] = set()  # Built products.
        self._sort_inputs(plan)
        self.moves: dict[Path, Path] = {}
        for field, path in places.paths(experiment):
            name = checkout.name_of(path)
            if name and self._goes_back(field, name):
                self.moves[path] = clone / name
        moved = self._in_clone(experiment)  # This also sorts the files that its texts name.
        self.uses_clone = moved != experiment
        if not self.kernels and not self.uses_clone:
            raise HarnessError(
                f"the experiment uses nothing in {checkout.top}. Set repository=DIR."
            )

    def _goes_back(self, field: str, name: Path) -> bool:
        if field == "tree":  # The top is followed as a kernel, and an untracked one is another's.
            return bool(name.parts) and self.checkout.is_tracked(name)
        return field != "git"

    def _sort_inputs(self, plan: Plan) -> None:
        programs = Programs(plan.programs, None)
        asked_for = programs.named | programs.listed
        recipes = [one for one in places.records(plan.experiment) if isinstance(one, Recipe)]
        sources = {folder for recipe in recipes for folder in recipe.inputs if folder.is_dir()}
        for _, file in inputs.originals_of(inputs.find(plan, {})):
            name = self.checkout.name_of(file)
            if not name:
                continue
            # What git ignores among a recipe's sources is what a build there left behind.
            is_among_sources = file not in asked_for and not sources.isdisjoint(file.parents)
            if is_among_sources and self.checkout.is_ignored(name):
                self.left_out.add(name)
            else:
                self._note(name)

    def _note(self, name: Path) -> None:
        submodule = self.checkout.moved_submodule(name)
        if submodule:
            raise HarnessError(
                f"the experiment reads {name}, and the submodule {submodule} differs between the "
                f"two ends. Bisect that one, with repository={self.checkout.top / submodule}."
            )
        if self.checkout.is_tracked(name):
            self.read.add(name)
            return
        for file in filter(Path.is_file, files_under(self.checkout.top / name)):
            inner = file.relative_to(self.checkout.top)
            (self.left_out if self.checkout.is_built(inner) else self.carried).add(inner)

    def _text_in_clone(self, text: str) -> str:
        def moved(found: re.Match[str]) -> str:
            name = self.checkout.name_of(mentions.expanded(found[0]))
            if not name or Path(found[0]).is_relative_to(self.clone):
                return found[0]
            if self.checkout.is_alike_at_every_commit(name):
                self.in_place.add(name)
                return found[0]
            self._note(name)
            return str(self.clone / name)

        return mentions.absolute_paths(self.checkout.top).sub(moved, text)

    def _in_clone(self, experiment: Experiment) -> Experiment:
        def change(field: str, value: Any) -> Any:
            if field == "cases":  # Their keys are parameters' values.
                return {
                    name: {self._text_in_clone(key): case for key, case in cases.items()}
                    for name, cases in value.items()
                }
            if field == "tree":
                return self.moves.get(value, value)
            is_text = isinstance(value, str) and field not in _NOT_REWRITTEN
            return self._text_in_clone(value) if is_text and "/" in value else value

        moved = places.moved(experiment, self.moves, staying=("tree", "git"))
        return places.rewritten(moved, change)

    def at(self, experiment: Experiment, commit: str) -> Experiment:
        """The experiment is as it is now. Its kernel and the files that git tracks go back."""
        top = str(self.checkout.top)
        kernels = {one: one.but(tree=None, git=top, revision=commit) for one in self.kernels}
        experiment = places.with_kernels(experiment, kernels)
        if not self.uses_clone:
            return experiment
        git(self.clone, "checkout", "--quiet", "--force", "--detach", commit)
        git(self.clone, "clean", "--quiet", "--force", "-dx")
        for name in self.carried:
            copy = self.clone / name
            if not os.path.lexists(copy):
                copy_writable(self.checkout.top / name, copy)
                os.utime(copy, (0, 0))  # So that `make` takes it for out of date.
        return self._built_anew(self._in_clone(experiment), commit)

    def _built_anew(self, experiment: Experiment, commit: str) -> Experiment:
        """The cache cannot see all that is read by an absolute path, so a key gets the commit."""
        clone = str(self.clone)
        values = [value for system in experiment.systems.values() for value in system.env.values()]
        is_in_a_variable = any(clone in value for value in values)

        def change(_: str, value: Any) -> Any:
            if isinstance(value, Recipe) and (is_in_a_variable or clone in value.command):
                return value.but(command=f"{value.command}\n# At {commit}")
            if isinstance(value, Additions) and value.first and clone in value.first:
                return value.but(first=f"{value.first}\n# At {commit}")
            return value

        return places.rewritten(experiment, change)

    def require_own_files(self, plan: Plan) -> None:
        """Refuses what would still reach the checkout, and so measure one commit every time."""
        cache = Cache()
        for directory, text, search_path in _commands(plan):
            for path, origin in mentions.reached(directory, text, search_path, self.checkout.top):
                real = Path(os.path.realpath(path))
                if real.is_relative_to(self.clone):
                    self.read.add(real.relative_to(self.clone))
                    continue
                name = self.checkout.name_of(path)
                if not name or real.is_relative_to(cache.root):
                    continue
                if not self.checkout.is_alike_at_every_commit(name):
                    raise HarnessError(
                        f"{origin} leads to {self.checkout.top / name} in your checkout, which "
                        "does not go back to each commit. Name it by a relative path, and not "
                        "through an absolute one, a link or an inherited variable such as PATH."
                    )
                self.in_place.add(name)

    def require_a_difference(self) -> None:
        """For ends that measure alike, which they must if both ran only today's files."""
        untracked = sorted(self.carried | self.in_place)
        files = {name for name in self.read if name.parts}
        has_changed = any(not files.isdisjoint((n, *n.parents)) for n in self.checkout.changed)
        if untracked and not has_changed and not self.kernels:
            raise HarnessError(
                "no tracked file that the experiment names differs between the two ends, and the "
                f"untracked {some(map(str, untracked))} is the same at both. {_HOW_TO_BUILD}"
            )

    def hint(self) -> str:
        """For a commit at which something is missing."""
        if not self.left_out:
            return "If it needs a file that git does not track, list that in its `files`."
        built = some(map(str, sorted(self.left_out)))
        return f"The untracked {built} was built from one commit, and is left out. {_HOW_TO_BUILD}"


def _commands(plan: Plan) -> list[tuple[Path, str, str]]:
    """Each with its directory and its PATH. Its text has the variables that it may read."""
    commands = set()
    for placement in plan.placements:
        inherited = os.environ if placement.kind in ("local", "static") else {}
        for program in placement.programs:
            env = {**inherited, **program.env}
            names = {*_VARIABLE.findall(program.as_written()), *_READ_BY_LOADERS, *program.env}
            values = [env.get(name, "") for name in sorted(names - {"PATH", "PWD", "HOME"})]
            search_path = program.env.get("PATH", SEARCH_PATH if inherited else "")
            text = "\n".join([program.as_written(), *values])
            commands.add((program.directory, text, search_path))
            for recipe in (used for own in program.build for used in own.with_used()):
                for path in recipe.inputs:
                    folder = path if path.is_dir() else path.parent
                    commands.add((folder, recipe.command, SEARCH_PATH))
    return sorted(commands)
