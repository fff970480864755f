"""Puts an option's content where its name, or a mapping with `use: NAME`, stands.

Hydra takes names in a `defaults` list alone, and cannot compose into a list such as `build`.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.config import composing, trees
from harness.config.reader import read_yaml
from harness.config.search_path import Folders, locate, options
from harness.config.trees import CHOICES, COLLECTIONS, Tree, long_form
from harness.model.fields import Text, listed
from harness.support.errors import HarnessError, suggest

DEFAULTS = {"kernel": Text("linux-5.10"), "target": Text("qemu")}
MAX_USE_DEPTH = 16


class Names:
    """Expanding twice is harmless."""

    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.files: dict[tuple[str, str, Path | None], tuple[Path, Tree]] = {}
        # Until the overrides are in, a name that is an interpolation waits.
        self.interpolate: Callable[[Text], Any] | None = None

    def expand(self, experiment: Tree) -> None:
        for key in CHOICES:
            node = experiment.get(key) or {}
            if not trees.stands_alone(key, node):
                node = {"use": DEFAULTS[key], **node}
            experiment[key] = self.resolve(key, node)
        for key, group in COLLECTIONS.items():
            members = experiment[key] = long_form(key, experiment.get(key) or {})
            if isinstance(members, dict):
                for name, member in members.items():
                    members[name] = self._member(group, trees.as_text(name), member)

    def resolve(self, group: str, node: Any, depth: int = 0) -> Any:
        if isinstance(node, str):
            node = {"use": node}
        if not isinstance(node, dict) or "use" not in node:
            return node
        name = node["use"]
        if not isinstance(name, Text):
            raise HarnessError(f"`use` takes the name or the file of one {group}")
        if depth > MAX_USE_DEPTH:
            raise HarnessError(f"{name.origin}: `use: {name}` leads back to itself")
        own = {key: value for key, value in node.items() if key != "use"}
        if "${" in name:
            if not self.interpolate:
                return node
            return trees.merge(self.resolve(group, self.interpolate(name), depth + 1), own)
        file, content = self._read(group, name)
        base = self.resolve(group, content, depth + 1)
        if group == "recipe" and "inputs" not in own:  # With other inputs it is another program.
            base.setdefault("name", Text(file.stem))
        if group == "workload" and "command" not in own:
            _refuse_new_params(name, own.get("params"), base.get("params"))
        if group == "experiment":
            self.expand(base)
            own = {key: long_form(key, value) for key, value in own.items()}
        return trees.merge(base, own)

    def _read(self, group: str, name: Text) -> tuple[Path, Tree]:
        asked = (group, name, name.file)
        if asked not in self.files:
            file = locate(group, name, self.folders)
            self.files[asked] = (file, self._composed(group, file))
        file, content = self.files[asked]
        return file, trees.mapped(content, lambda value: value)

    def _composed(self, group: str, file: Path) -> Tree:
        tree = read_yaml(file)
        tree.pop("hydra", None)
        if "defaults" not in tree:
            return tree
        if group != "experiment" and file == options(group, self.folders).get(file.stem):
            entry = {"defaults": [f"/{group}/{file.stem}@option"]}
            return trees.to_tree(composing.compose(entry, self.folders, file).option)
        config = composing.compose(composing.primary(tree), [file.parent, *self.folders], file)
        return trees.to_tree(config)

    def _member(self, group: str, name: Any, node: Any) -> Any:
        if node is None:
            node = {}
        if group == "system":
            if node == {} and name in options(group, self.folders):
                node = name
        elif isinstance(node, dict) and "command" not in node and "use" not in node:
            self._require_option(group, name, node)
            node = {"use": name, **node}
        return self._with_inner_names(self.resolve(group, node), name)

    def _with_inner_names(self, node: Any, owner: str, depth: int = 0) -> Any:
        """A recipe with no name of its own is called after its owner."""
        if not isinstance(node, dict):
            return node
        for key, value in node.items():
            if value is None:
                continue
            if key in CHOICES:
                node[key] = self.resolve(key, value)
            elif key in ("build", "uses"):
                node[key] = [self._recipe(item, owner, depth) for item in listed(value)]
            elif key in ("simulator", "firmware"):
                node[key] = self._recipe(value, f"{owner}-{key}", depth)
            elif key == "chipyard" and isinstance(value, dict) and value.get("files"):
                value["files"] = self._recipe(value["files"], f"{owner}-files", depth)
            elif key in ("with_upstream", "build_with", "core"):
                self._with_inner_names(value, owner)
        for cases in trees.mappings_in(node.get("cases")):
            for case in trees.mappings_in(cases):
                self._with_inner_names(case, owner)
        return node

    def _recipe(self, node: Any, owner: str, depth: int) -> Any:
        if depth > MAX_USE_DEPTH:
            raise HarnessError(f"the `uses` of the recipe {owner} lead back to itself")
        recipe = self.resolve("recipe", node)
        if isinstance(recipe, dict) and "use" not in recipe:
            name = recipe.setdefault("name", Text(owner))
            self._with_inner_names(recipe, name, depth + 1)
        return recipe

    def _require_option(self, group: str, name: Text, node: Tree) -> None:
        """A workload or check with no command is the option that has its name."""
        known = options(group, self.folders)
        if name in known:
            return
        hint = suggest(name, known)
        for key in node:
            if "Did" in suggest(key, ["command"]):
                hint = f"Its key '{key}' is unknown. Did you mean 'command'?"
        raise HarnessError(
            f"{name.origin}: the {group} '{name}' has no `command`, and is not a shipped {group}. "
            + hint
        )


def _refuse_new_params(workload: Text, params: Any, known: Any) -> None:
    """Nothing would read a parameter that the workload's command does not know."""
    if not isinstance(params, dict) or not isinstance(known, dict):
        return
    for name in params:
        if name not in known:
            where, hint = getattr(name, "origin", workload.origin), suggest(name, known)
            raise HarnessError(f"{where}: {workload} has no parameter '{name}'. {hint}")
