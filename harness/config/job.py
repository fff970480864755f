"""One run's experiment, in steps: `defaults`, names, suite and scale, overrides, interpolation."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from harness.config import composing, interpolation, overrides, search_path, trees
from harness.config.names import Names
from harness.config.overrides import Override
from harness.config.reader import read_yaml
from harness.config.trees import CHOICES, Tree
from harness.model.experiment import DEFAULT_SCALE, DEFAULT_SUITE, Experiment
from harness.model.fields import ExistingPath, Record, Text, listed
from harness.model.validation import validate
from harness.support.errors import HarnessError, suggest

# What an experiment set for its kernel's build still holds when `kernel=` swaps the source.
_KEPT_BUILD_SETTINGS = ("base_config", "config", "make_args", "packages")


class Options(Record):
    """Overrides that steer the command, and are no part of the experiment."""

    experiment: ExistingPath
    run_dir: Path | None = None
    dry_run: bool = False
    system: str | None = None
    repository: ExistingPath | None = None
    config_dir: ExistingPath | None = None


_KEYS = [*Experiment.model_fields, *Options.model_fields, "vars"]


def steering(given: Sequence[Override]) -> Tree:
    found = {one.key: one.value() for one in given if one.key in Options.model_fields}
    if found.get("run_dir") == "":
        raise HarnessError("run_dir is empty. Name a directory, or leave it out.")
    if found.get("run_dir"):
        found["run_dir"] = found["run_dir"].as_path()
    return found


class Job:
    def __init__(self, given: Sequence[Override], seed: int) -> None:
        self.seed = seed
        chosen = steering(given)
        self.folders = searched(given)
        if not isinstance(chosen.get("experiment"), Text):
            known = ", ".join(search_path.options("experiment", self.folders))
            raise HarnessError(f"say what to run: experiment=FILE.yaml, or one of {known}")
        self.file = search_path.locate("experiment", chosen["experiment"], self.folders)
        self.options = validate(Options, chosen | {"experiment": self.file})
        written = read_yaml(self.file)
        self.folders = [self.file.parent, *searched(given, _own_search_path(written))]
        self.primary = composing.primary(written)
        rest = [one for one in given if one.key not in chosen and one.key != "hydra.searchpath"]
        self.changes = [one for one in rest if not self._is_hydras(one.key)]
        self.for_hydra = [one.for_hydra() for one in rest if self._is_hydras(one.key)]

    def _is_hydras(self, key: str) -> bool:
        """As against a key of the experiment, which may have a group's name."""
        if key.startswith(("hydra.", "hydra/")):
            composing.require_supported(key)
            return True
        return "@" in key or (key not in _KEYS and bool(search_path.options(key, self.folders)))

    def choices(self) -> list[str]:
        """The overrides that pick among files."""
        picked = [
            f"{one.key}={one.quoted}"
            for one in filter(_chooses, self.changes)
            if one.value() in search_path.options(one.key, self.folders)
        ]
        return [*self.for_hydra, *picked]

    def composed(self) -> DictConfig:
        config = composing.compose(self.primary, self.folders, self.file, self.choices())
        if config.hydra.runtime.choices["hydra/launcher"] != "basic":
            raise HarnessError(f"{self.file}: give hydra/launcher on the command line")
        HydraConfig.instance().set_config(config)  # For `${hydra:...}`.
        return config

    def _with_names_expanded(self, config: DictConfig, names: Names) -> Tree:
        tree: Tree = names.resolve("experiment", trees.to_tree(config))
        names.expand(tree)
        return tree

    def unresolved(self, names: Names) -> Tree:
        tree = self._with_names_expanded(self.composed(), names)
        if self.choices() != self.for_hydra:
            # Hydra has merged the old choice's settings into the new, whether they fit or not.
            before = composing.compose(self.primary, self.folders, self.file, self.for_hydra)
            old = self._with_names_expanded(before, names)
            tree |= {key: old[key] for key in CHOICES}
        for key, default in (("suite", DEFAULT_SUITE), ("scale", DEFAULT_SCALE)):
            tree = {key: Text(default), **_in_variant(tree, key, default, self.changes)}
            names.expand(tree)
        tree = {"name": trees.Settled(self.file.stem), "seed": Text(str(self.seed)), **tree}
        _override(tree, self.changes, names)
        return tree

    def whole(self) -> Tree:
        names = Names(self.folders)
        return _finished(self.unresolved(names), names, self.file.parent)


def amend(stored: Tree, changes: Sequence[Override]) -> Tree:
    names = Names([Path.cwd(), *search_path.installed()])
    _override(stored, changes, names)
    return _finished(stored, names, Path.cwd())


def _own_search_path(written: Tree) -> Any:
    section = written.get("hydra")
    return section.get("searchpath") if isinstance(section, dict) else None


def searched(given: Sequence[Override], entries: Any = None) -> list[Path]:
    """As in Hydra, a `hydra.searchpath` on the command line replaces the file's."""
    values = {
        one.key: one.value() for one in given if one.key in ("hydra.searchpath", "config_dir")
    }
    entries = listed(values.get("hydra.searchpath", entries) or [])
    if "config_dir" in values:
        entries = [values["config_dir"], *entries]
    if not all(isinstance(entry, Text) for entry in entries):
        raise HarnessError("hydra.searchpath: expected a list of folders")
    resolved = [interpolation.value_of(entry, {}, []) for entry in entries]
    return [*map(search_path.folder_at, resolved), *search_path.installed()]


def _chooses(override: Override) -> bool:
    return override.key in CHOICES and isinstance(override.value(), str)


def _in_variant(tree: Tree, key: str, default: str, changes: Sequence[Override]) -> Tree:
    """The chosen suite's or scale's keys replace the experiment's. Other overrides come after."""
    variants = tree.pop(f"{key}s", None) or {}
    if not isinstance(variants, dict) or not all(isinstance(v, dict) for v in variants.values()):
        raise HarnessError(f"{key}s: expected `NAME: {{the keys that it changes}}` for each")
    *_, name = [tree.get(key, default), *(one.value() for one in changes if one.key == key)]
    known: Tree = {default: {}} | variants
    if not isinstance(name, str) or name not in known:
        raise HarnessError(f"this experiment has no {key} '{name}'. {suggest(str(name), known)}")
    keys = {key: trees.long_form(key, value) for key, value in known[name].items()}
    changed: Tree = trees.merge(tree, keys)
    return changed


def _override(tree: Tree, changes: Sequence[Override], names: Names) -> None:
    for first in (one.key.split(".")[0] for one in changes):
        if first not in _KEYS:
            raise HarnessError(f"command line: unknown key '{first}'. {suggest(first, _KEYS)}")
    # As in Hydra, groups are chosen first, so `target.accel=tcg target=qemu` works too.
    for one in filter(_chooses, changes):
        tree[one.key] = _swapped(one.key, tree[one.key], names.resolve(one.key, one.value()))
    for batch in overrides.batches([one for one in changes if not _chooses(one)]):
        overrides.apply(tree, batch)
        names.expand(tree)


def _swapped(key: str, old: Any, chosen: Tree) -> Any:
    if not isinstance(old, dict):
        return chosen
    if key == "kernel":
        return {name: old[name] for name in _KEPT_BUILD_SETTINGS if name in old} | chosen
    if old.get("kind") == chosen.get("kind"):
        return old | chosen
    return chosen


def _finished(tree: Tree, names: Names, fallback: Path) -> Tree:
    names.interpolate = functools.partial(
        interpolation.value_of, experiment=tree, folders=names.folders
    )
    names.expand(tree)
    tree = interpolation.resolved(tree, names.folders)
    tree.pop("vars", None)
    # A `kernel` or `target` that only adjusts settings starts from the experiment's.
    for member in trees.mappings_in(tree["systems"]) + trees.mappings_in(tree["checks"]):
        for key in CHOICES:
            if member.get(key) and not trees.stands_alone(key, member[key]):
                member[key] = trees.merge(tree[key], member[key])
    # A command runs beside the file that gives it.
    for program in trees.mappings_in(tree["workloads"]) + trees.mappings_in(tree["checks"]):
        file = getattr(program.get("command"), "file", None)
        program.setdefault("directory", file.parent if file else fallback)
    return tree
