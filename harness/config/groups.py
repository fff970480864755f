"""Config groups: a name, or a mapping with `use: NAME`, stands for a file of the group."""

from pathlib import Path
from typing import Any

from harness.config.reader import Tree, copy_tree, read_yaml
from harness.model.fields import Text
from harness.model.system import SOURCE_KEYS
from harness.support.errors import HarnessError, suggest
from harness.support.paths import EXPERIMENTS

GROUPS = ("experiment", "system", "kernel", "target", "workload", "check", "recipe")
COLLECTIONS = {"systems": "system", "workloads": "workload", "checks": "check"}
DEFAULT_KERNEL = "linux-5.10"
DEFAULT_TARGET = "qemu"
MAX_USE_DEPTH = 16


def options(group: str, folder: Path | None = None) -> dict[str, Path]:
    """The group's files by name. Those in the user's folder hide shipped ones."""
    roots = [EXPERIMENTS, folder] if folder else [EXPERIMENTS]
    return {file.stem: file for root in roots for file in sorted((root / group).glob("*.yaml"))}


def locate(group: str, name: Text, folder: Path | None) -> Path:
    known = options(group, folder)
    if name in known:
        return known[name]
    if name and (path := name.as_path()).is_file():
        return path
    if group == "kernel" and name and name.as_path().is_dir():
        raise HarnessError(f"{name.origin}: for a source tree, write {{tree: {name}}}")
    if group in ("workload", "check") and (" " in name or name.startswith("./")):
        raise HarnessError(f"{name.origin}: for a command, write {{command: {name}}}")
    if "/" in name or name.endswith((".yaml", ".yml")):
        raise HarnessError(f"{name.origin}: there is no {group} file {name.as_path()}")
    hint = suggest(name, known)
    if f"linux-{name}" in known:
        hint = f"A version alone reads as a number; write 'linux-{name}'."
    elif group == "system" and name in options("kernel", folder):
        hint = f"It is a kernel; write {{kernel: {name}}}."
    elif group == "experiment" and (beside := name.as_path(f"{name}.yaml")).is_file():
        hint = f"Did you mean '{beside}'?"
    raise HarnessError(f"{name.origin}: unknown {group} '{name}'. {hint}")


def names_its_own(key: str, node: Any) -> bool:
    """Whether a `kernel` or `target` stands alone, as against adjusting an inherited one."""
    identifying = ("use", *SOURCE_KEYS) if key == "kernel" else ("use", "kind")
    return not isinstance(node, dict) or any(name in node for name in identifying)


def merge(base: Any, over: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(over, dict):
        return over
    merged = dict(base)
    for key, value in over.items():
        if key in ("kernel", "target") and names_its_own(key, value):
            merged[key] = value
        else:
            merged[key] = merge(as_mapping(key, base.get(key)), value)
    return merged


def as_mapping(key: str, node: Any) -> Any:
    """The long form of a key that has a short one."""
    if key in ("kernel", "target") and isinstance(node, str):
        return {"use": node}
    if key == "repeats" and isinstance(node, str):
        return {"min": node, "max": node}
    if key in COLLECTIONS and isinstance(node, str | list):
        items = node if isinstance(node, list) else [node]
        if all(isinstance(item, str) for item in items):
            return {item: {} for item in items}
    return node


class Groups:
    """Replaces every use of a group's option with its content. Expanding twice is harmless."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[Path, Tree] = {}

    def read(self, path: Path) -> Tree:
        if path not in self.files:
            tree = read_yaml(path)
            if "defaults" in tree:
                from harness.config.defaults_list import compose_file

                tree = compose_file(path, tree)
            self.files[path] = tree
        copy: Tree = copy_tree(self.files[path])
        return copy

    def resolve(self, group: str, node: Any, depth: int = 0) -> Any:
        node = {"use": node} if isinstance(node, str) else {} if node is None else node
        if not isinstance(node, dict) or "use" not in node:
            return node
        name = node["use"]
        if not isinstance(name, str):
            raise HarnessError(f"`use` takes the name or the file of one {group}")
        name = name if isinstance(name, Text) else Text(name)
        if depth > MAX_USE_DEPTH:
            raise HarnessError(f"{name.origin}: `use: {name}` leads back to itself")
        path = locate(group, name, self.folder)
        if path == name.file and name in options(group):
            path = options(group)[name]  # The user's file extends the shipped one that it hides.
        base = self.resolve(group, self.read(path), depth + 1)
        own = {
            # A workload's `systems` is a list of names, and no collection.
            key: value if key in COLLECTIONS and group != "experiment" else as_mapping(key, value)
            for key, value in node.items()
            if key != "use"
        }
        if group == "recipe" and "inputs" not in own:  # With other inputs it is another program.
            base.setdefault("name", path.stem)
        if group == "workload" and "command" not in own:
            _refuse_new_params(name, own.get("params"), base.get("params"))
        if group == "experiment":
            self.expand(base)
        return merge(base, own)

    def expand(self, experiment: Tree) -> None:
        for key, default in (("kernel", DEFAULT_KERNEL), ("target", DEFAULT_TARGET)):
            node = experiment.get(key) or {}
            if not names_its_own(key, node):
                node = {"use": default, **node}
            experiment[key] = self.resolve(key, node)
        for key, group in COLLECTIONS.items():
            members = experiment[key] = as_mapping(key, experiment.get(key) or {})
            for name, member in members.items() if isinstance(members, dict) else ():
                members[name] = self.member(group, name, member)

    def member(self, group: str, name: str, node: Any) -> Any:
        node = {} if node is None else node
        if group == "system":
            if node == {} and name in options(group, self.folder):
                node = name
        elif isinstance(node, dict) and "command" not in node and "use" not in node:
            node = {"use": self.implied_option(group, name, node), **node}
        node = self.resolve(group, node)
        if not isinstance(node, dict):
            return node
        for key in ("kernel", "target"):
            if node.get(key) is not None:
                node[key] = self.resolve(key, node[key])
        for holder in (node, node.get("with_upstream"), *_cases_of(node)):
            if not isinstance(holder, dict):
                continue
            if (recipes := holder.get("build")) is not None:
                listed = recipes if isinstance(recipes, list) else [recipes]
                holder["build"] = [self.recipe(item, name) for item in listed]
        if isinstance(more := node.get("build_with"), dict):
            self.resolve_uses(more, name, 0)
        if isinstance(core := node.get("core"), dict):
            for key in ("simulator", "firmware"):
                if core.get(key) is not None:
                    core[key] = self.recipe(core[key], f"{name}-{key}")
            if isinstance(design := core.get("chipyard"), dict) and design.get("files"):
                design["files"] = self.recipe(design["files"], f"{name}-files")
        return node

    def recipe(self, node: Any, name: str, depth: int = 0) -> Any:
        if depth > MAX_USE_DEPTH:
            raise HarnessError(f"the `uses` of the recipe {name} lead back to itself")
        node = self.resolve("recipe", node)
        if not isinstance(node, dict):
            return node
        if node.get("kernel") is not None:
            node["kernel"] = self.resolve("kernel", node["kernel"])
        name = node.get("name", name)
        self.resolve_uses(node, name, depth)
        return {"name": name, **node}

    def resolve_uses(self, node: Tree, name: str, depth: int) -> None:
        if (used := node.get("uses")) is not None:
            listed = used if isinstance(used, list) else [used]
            node["uses"] = [self.recipe(item, name, depth + 1) for item in listed]

    def implied_option(self, group: str, name: str, node: Tree) -> str:
        """A workload or check with no command is the option that has its name."""
        known = options(group, self.folder)
        if name in known:
            return name
        where = f"{name.origin}: " if isinstance(name, Text) else ""
        misspelt = [key for key in node if "Did" in suggest(key, ["command"])]
        hint = f"Its key '{misspelt[0]}' is unknown. Did you mean 'command'?" if misspelt else ""
        raise HarnessError(
            f"{where}the {group} '{name}' has no `command`, and is not a shipped {group}. "
            + (hint or suggest(name, known))
        )


def _cases_of(workload: Tree) -> list[Tree]:
    def mappings(node: Any) -> list[Tree]:
        return [v for v in node.values() if isinstance(v, dict)] if isinstance(node, dict) else []

    return [case for cases in mappings(workload.get("cases")) for case in mappings(cases)]


def _refuse_new_params(workload: Text, params: Any, known: Any) -> None:
    """Nothing would read a parameter that the workload's command does not know."""
    for name in params if isinstance(params, dict) and isinstance(known, dict) else ():
        if name not in known:
            where = getattr(name, "origin", workload.origin)
            hint = suggest(name, known)
            raise HarnessError(f"{where}: {workload} has no parameter '{name}'. {hint}")
