"""The folders that hold config groups, and the file that a name stands for."""

import functools
import importlib.util
from collections.abc import Sequence
from pathlib import Path

from hydra import initialize
from hydra.core.global_hydra import GlobalHydra

from harness.model.fields import Text
from harness.support.errors import HarnessError, suggest
from harness.support.paths import DATA, shipped_folders

GROUPS = ("experiment", "system", "kernel", "target", "workload", "check", "recipe")

Folders = Sequence[Path]


def folder_at(entry: Text) -> Path:
    """For a path, `file://PATH` or `pkg://PACKAGE`. A dry run must import no package."""
    folder = entry.as_path(entry.removeprefix("file://"))
    if entry.startswith("pkg://"):
        top, *inner = entry.removeprefix("pkg://").replace("/", ".").split(".")
        package = top.isidentifier() and importlib.util.find_spec(top)
        if not package or not package.submodule_search_locations:
            raise HarnessError(f"{entry.origin}: no package '{top}' is installed")
        folder = Path(next(iter(package.submodule_search_locations)), *inner)
    if not folder.is_dir():
        raise HarnessError(f"{entry.origin}: there is no folder {folder} to search")
    return folder


@functools.cache
def installed() -> Folders:
    """What Hydra's search-path plug-ins add, and then what is shipped."""
    with initialize(version_base="1.3"):
        sources = GlobalHydra.instance().config_loader().get_sources()
    added = [
        folder_at(Text(source.full_path()))
        for source in sources
        if source.provider != "hydra" and source.scheme() in ("file", "pkg") and source.available()
    ]
    return [*added, *shipped_folders()]


def options(group: str, folders: Folders = ()) -> dict[str, Path]:
    """The group's files by name. One in an earlier folder hides one in a later."""
    found: dict[str, Path] = {}
    for folder in reversed(folders or installed()):
        for pattern in ("*.yml", "*.yaml"):
            found |= {file.stem: file for file in (folder / group).glob(pattern)}
    return dict(sorted(found.items()))


def locate(group: str, name: Text, folders: Folders) -> Path:
    """A file that names itself means the one that it hides."""
    known = options(group, folders)
    if name in known and known[name] == name.file:
        known |= options(group, folders[folders.index(known[name].parent.parent) + 1 :])
    if name in known:
        return known[name]
    if name and name.as_path().is_file():
        return name.as_path()
    raise HarnessError(f"{name.origin}: {_why_unknown(group, name, folders)}")


def _why_unknown(group: str, name: Text, folders: Folders) -> str:
    if group == "kernel" and name and name.as_path().is_dir():
        return f"for a source tree, write {{tree: {name}}}"
    if group in ("workload", "check") and (" " in name or name.startswith("./")):
        return f"for a command, write {{command: {name}}}"
    if "/" in name or name.endswith((".yaml", ".yml")):
        return f"there is no {group} file {name.as_path()}"
    known = options(group, folders)
    hint = suggest(name, known)
    if f"linux-{name}" in known:
        hint = f"A version alone reads as a number; write 'linux-{name}'."
    elif group == "system" and name in options("kernel", folders):
        hint = f"It is a kernel; write {{kernel: {name}}}."
    elif group == "experiment" and name.as_path(f"{name}.yaml").is_file():
        hint = f"Did you mean '{name}.yaml'?"
    return f"unknown {group} '{name}'. {hint}"


def folder_named(folders: Folders, name: str) -> str:
    """For `${folder:NAME}`. A user's folder must not take the place of one that is shipped."""
    at_top = filter(Path.is_dir, DATA.iterdir())
    known = {folder.name: folder for folder in [*folders, *shipped_folders(), *at_top]}
    if name not in known:
        raise HarnessError(
            f"no folder on the search path is called that. {suggest(str(name), known)}"
        )
    return str(known[name])
