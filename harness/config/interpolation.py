"""OmegaConf resolves `${...}` once the experiment is whole, wherever it is not the shell's."""

import functools
import operator
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from omegaconf import MISSING, DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from harness.config import trees
from harness.config.search_path import Folders, folder_at, folder_named
from harness.config.trees import Tree
from harness.model.fields import Text, listed, param_text
from harness.support import published
from harness.support.errors import HarnessError

_COMMANDS = {"command", "twin", "server", "setup", "first", "make_args"}
# After `${`, a relative key or a resolver's call, which no shell would take.
_NEVER_THE_SHELLS = r"\.+\w|(?:oc\.[\w.]+|hydra|now|folder):[A-Za-z_.%']"

Steps = list[Any]


def resolved(experiment: Tree, folders: Folders, only: str | None = None) -> Tree:
    """With `only`, one key is wanted before the rest is whole."""
    leaves = list(_leaves(experiment, []))
    variables = {*os.environ, *(_variable(steps) for steps, _ in leaves)}
    written = [(steps, text) for steps, text in leaves if trees.is_open(text)]
    open_ones = [(steps, _our_part(steps, text, experiment, variables)) for steps, text in written]
    for name, resolver in (("folder", folder_named), ("published", published.figure)):
        OmegaConf.register_new_resolver(name, functools.partial(resolver, folders), replace=True)
    config = _config_for(experiment, open_ones)
    whole: Tree = trees.mapped(experiment, lambda value: value)
    try:
        for steps, text in open_ones:
            if steps[0] in config:
                _at(config, steps[:-1])[steps[-1]] = text
        for steps, text in open_ones:
            if only in (None, steps[0]):
                value = _at(config, steps) if steps[0] in config else _alone(config, text)
                _at(whole, steps[:-1])[steps[-1]] = _written_as(text, value)
    except OmegaConfBaseException as error:
        cause = re.sub(r"^\w+ raised while resolving interpolation: ", "", str(error))
        problem = f"cannot resolve '{text[:80]}': {cause.splitlines()[0]}. For text, write \\${{."
        if text == MISSING:
            problem = "it is ???, so it needs a value"
        key = ".".join(map(str, steps)).removesuffix(".use")
        raise HarnessError(f"{text.origin}: {key}: {problem}") from None
    return whole


def _config_for(experiment: Tree, open_ones: list[tuple[Steps, Text]]) -> DictConfig:
    """The keys that something may refer to, since OmegaConf is slow to take in the rest."""
    keys = {steps[0] for steps, text in open_ones if re.search(r"[{:]\s*\.", text)}
    for _, text in open_ones:
        keys.update(re.findall(r"[{:]\s*\.*['\"]?(\w+)", text))
    needed = {key: value for key, value in experiment.items() if key in keys}
    # Without the flag, OmegaConf takes no subclass of str.
    return DictConfig(trees.mapped(needed, _escaped), flags={"allow_objects": True})


def _escaped(value: Any) -> str:
    text = value if isinstance(value, str) else param_text(value)
    return trees.same_kind(text, re.sub(r"(\\*)\$\{", r"\1\1\\${", text))


def _alone(config: DictConfig, text: Text) -> Any:
    config["_alone_"] = text
    return config["_alone_"]


def value_of(text: Text, experiment: Tree, folders: Folders) -> Any:
    return resolved(experiment | {"name of": text}, folders, only="name of")["name of"]


def searchpath_in(written: Tree | None) -> list[Path]:
    entries = listed(trees.mapping_at(written, "hydra").get("searchpath") or [])
    if not all(isinstance(entry, Text) for entry in entries):
        raise HarnessError("hydra.searchpath: expected a list of folders")
    return [folder_at(value_of(entry, {}, [])) for entry in entries]


def _variable(steps: Steps) -> str | None:
    """The variable that the value at these steps is given to."""
    names = [step for step in steps if isinstance(step, str)]
    return names[-1] if names[-2:-1] in (["env"], ["params"]) else None


def _our_part(steps: Steps, text: str, experiment: Tree, variables: set[str | None]) -> Any:
    """Escapes what is the shell's. `${seed}` is not, unless the shell could have that variable."""
    if not _variable(steps) and _COMMANDS.isdisjoint(steps[-2:]):
        return text
    ours = [_NEVER_THE_SHELLS]
    for key, value in experiment.items():
        name = re.escape(key)
        ours.append(rf"{name}\.")
        sets_it = rf"(?<![-\w]){name}\+?=|\b(for|read)\b[^;\n$]*\b{name}\b|(^|[;&(])\s*(\.|source) "
        is_plain = not isinstance(value, dict | list | None)
        if is_plain and key not in variables and not re.search(sets_it, text, re.M):
            ours.append(name + r"\}")
    shells = rf"\\+\$\{{|\$\{{(?!{'|'.join(ours)})"
    return trees.same_kind(text, re.sub(shells, lambda found: _escaped(found[0]), text))


def _leaves(node: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if isinstance(node, str):
        yield steps, node
    elif isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _leaves(child, [*steps, step])


def _at(node: Any, steps: Steps) -> Any:
    return functools.reduce(operator.getitem, steps, node)


def _written_as(text: Text, value: Any) -> Any:
    """What an interpolation has made counts as written in its place."""
    if OmegaConf.is_config(value):
        value = OmegaConf.to_container(value, resolve=True)

    def placed(leaf: Any) -> str:
        return leaf if isinstance(leaf, Text) else trees.same_kind(text, param_text(leaf))

    return trees.mapped(value, placed)
