"""From the command line's words to validated experiments."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness.config import overrides as grammar
from harness.config.groups import Groups, as_mapping, locate, merge, names_its_own, options
from harness.config.overrides import Override
from harness.config.reader import Tree
from harness.model.experiment import DEFAULT_SCALE, DEFAULT_SUITE, Experiment
from harness.model.fields import ExistingPath, Record, Text
from harness.model.validation import validate
from harness.support.errors import HarnessError, suggest
from harness.support.paths import DATA

# What an experiment set for its kernel's build still holds when `kernel=` swaps the source.
_KEPT_BUILD_SETTINGS = ("base_config", "config", "make_args", "packages")


class Options(Record):
    """Overrides that steer the command, and are no part of the experiment."""

    experiment: ExistingPath
    run_dir: Path | None = None
    dry_run: bool = False
    system: str | None = None
    repository: ExistingPath | None = None


class Request(NamedTuple):
    experiment: Experiment
    options: Options
    overrides: list[str]


def load(arguments: Sequence[str], sweep: bool = False) -> list[Request]:
    """Every run that the arguments ask for. All are valid before any of them starts."""
    seed = secrets.randbelow(2**31)
    return [_request(overrides, seed) for overrides in grammar.parse(arguments, sweep)]


def amended(experiment: Experiment, arguments: Sequence[str]) -> tuple[Experiment, Options]:
    """A stored experiment with overrides. Its files, and so its other suites, are not read."""
    (overrides,) = grammar.parse(arguments, sweep=False)
    for override in overrides:
        _require_known(override.key.split(".")[0])
        if override.key in ("experiment", "suite", "scale", "system", "repository"):
            raise HarnessError(f"a stored run cannot take {override.key}=. Use `harness run`.")
    steering = _steering(overrides)
    if changes := [override for override in overrides if override.key not in steering]:
        tree = experiment.model_dump(mode="json")
        _apply(tree, changes, Groups(Path.cwd()))
        _inherit(tree)
        _set_directories(tree, Path.cwd())
        experiment = validate(Experiment, tree)
    return experiment, validate(Options, steering | {"experiment": Path()})


def _steering(overrides: list[Override]) -> Tree:
    steering = {o.key: o.value for o in overrides if o.key in Options.model_fields}
    if steering.get("run_dir") == "":
        raise HarnessError("run_dir is empty. Name a directory, or leave it out.")
    if "run_dir" in steering:
        steering["run_dir"] = Text(steering["run_dir"] or "").as_path()
    return steering


def _request(overrides: list[Override], seed: int) -> Request:
    steering = _steering(overrides)
    if not isinstance(name := steering.get("experiment"), Text):
        shipped = ", ".join(options("experiment"))
        raise HarnessError(f"say what to run: experiment=FILE.yaml, or one of {shipped}")
    path = locate("experiment", name, None)
    changes = [override for override in overrides if override.key not in steering]
    tree = {"name": path.stem, "seed": seed, **_compose(path, changes)}
    return Request(
        validate(Experiment, tree),
        validate(Options, steering | {"experiment": path}),
        [o.text for o in overrides if o.key not in ("run_dir", "dry_run")],
    )


def _compose(path: Path, overrides: list[Override]) -> Tree:
    groups = Groups(path.parent)
    tree: Tree = groups.resolve("experiment", groups.read(path))
    groups.expand(tree)
    for override in overrides:
        _require_known(override.key.split(".")[0])
    for key, default in (("suite", DEFAULT_SUITE), ("scale", DEFAULT_SCALE)):
        tree = _in_variant(tree, key, default, overrides)
        groups.expand(tree)
    _apply(tree, overrides, groups)
    _inherit(tree)
    _set_directories(tree, Path.cwd() if path.is_relative_to(DATA) else path.parent)
    return tree


def _apply(tree: Tree, overrides: list[Override], groups: Groups) -> None:
    # As in Hydra, groups are chosen first, so `target.accel=tcg target=qemu` works too.
    for override in sorted(overrides, key=lambda override: not override.chooses_an_option()):
        if override.chooses_an_option():
            chosen = groups.resolve(override.key, override.value)
            tree[override.key] = _swap(override.key, tree[override.key], chosen)
        else:
            grammar.apply(tree, override)
            groups.expand(tree)


def _in_variant(tree: Tree, key: str, default: str, overrides: list[Override]) -> Tree:
    """The chosen suite's or scale's keys replace the experiment's. Other overrides come after."""
    variants = tree.pop(f"{key}s", None) or {}
    if not isinstance(variants, dict) or not all(isinstance(v, dict) for v in variants.values()):
        raise HarnessError(f"{key}s: expected `NAME: {{the keys that it changes}}` for each")
    chosen = [tree.get(key, default), *(o.value for o in overrides if o.key == key)]
    known: Tree = {default: {}} | variants
    if not isinstance(name := chosen[-1], str) or name not in known:
        raise HarnessError(f"this experiment has no {key} '{name}'. {suggest(str(name), known)}")
    changed: Tree = merge(tree, {k: as_mapping(k, value) for k, value in known[name].items()})
    return changed


def _require_known(key: str) -> None:
    known = [*Experiment.model_fields, *Options.model_fields]
    if key not in known:
        raise HarnessError(f"command line: unknown key '{key}'. {suggest(key, known)}")


def _swap(key: str, old: Any, chosen: Tree) -> Any:
    if not isinstance(old, dict):
        return chosen
    if key == "kernel":
        return {name: old[name] for name in _KEPT_BUILD_SETTINGS if name in old} | chosen
    return old | chosen if old.get("kind") == chosen.get("kind") else chosen


def _members(tree: Tree, *collections: str) -> list[Tree]:
    present = [tree[key] for key in collections if isinstance(tree[key], dict)]
    return [
        member for members in present for member in members.values() if isinstance(member, dict)
    ]


def _inherit(tree: Tree) -> None:
    """A `kernel` or `target` that only adjusts settings starts from the experiment's."""
    for member in _members(tree, "systems", "checks"):
        for key in ("kernel", "target"):
            if member.get(key) and not names_its_own(key, member[key]):
                member[key] = merge(tree[key], member[key])


def _set_directories(tree: Tree, fallback: Path) -> None:
    """A command runs beside the file that gives it."""
    for program in _members(tree, "workloads", "checks"):
        file = getattr(program.get("command"), "file", None)
        program.setdefault("directory", file.parent if file else fallback)
