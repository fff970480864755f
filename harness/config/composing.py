"""Hydra composes `defaults` lists, from files that our reader has read."""

import contextlib
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import hydra
from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.config_store import ConfigStore
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from harness.config import trees
from harness.config.reader import MAX_BYTES, read_yaml
from harness.config.search_path import Folders
from harness.config.trees import CHOICES, Tree
from harness.model.fields import listed
from harness.support.errors import HarnessError, suggest
from harness.support.files import read_text

PRIMARY = "_primary_"
_PACKAGE_HEADER = re.compile(r"(?:[ \t]*(?:#.*)?\n)*?[ \t]*#[ \t]*@package[ \t]+(\S+)")


class _Source(ConfigSource):
    """Hydra's `file://`, but for how a file is read."""

    @staticmethod
    def scheme() -> str:
        return "harness"

    def load_config(self, config_path: str) -> ConfigResult:
        file = Path(self.path, self._normalize_file_name(config_path))
        header: dict[str, str | None] = {"package": None}
        declared = _PACKAGE_HEADER.match(read_text(file, MAX_BYTES))
        if declared:
            header["package"] = declared[1]
        elif config_path.startswith("experiment/"):
            header["package"] = "_global_"
        tree = read_yaml(file)
        if config_path.startswith("hydra/"):
            tree = trees.mapped(tree, str, str)
        else:
            is_experiment = header["package"] == "_global_" or "/" not in config_path
            tree = _prepared(tree, is_experiment)
        return ConfigResult(self.provider, self.full_path(), trees.to_config(tree), header)

    def available(self) -> bool:
        return self.is_group("")

    def is_group(self, config_path: str) -> bool:
        return Path(self.path, config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return Path(self.path, self._normalize_file_name(config_path)).is_file()

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        pattern = "*/" if results_filter == ObjectType.GROUP else "*.yaml"
        return sorted(file.stem for file in Path(self.path, config_path).glob(pattern))


class _SearchPath(SearchPathPlugin):
    folders: ClassVar[Folders] = ()

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        for folder in reversed(self.folders):
            search_path.prepend("harness", f"harness://{folder}")


def require_supported(key: str) -> None:
    """The harness keeps its runs and logs itself, so Hydra's keys for those would do nothing."""
    if not re.match(r"hydra[./](searchpath|sweeper)\b", key):
        raise HarnessError(
            f"{key} does not apply. Of Hydra's own keys there are searchpath and sweeper, and on "
            "the command line launcher. Use run_dir= for a directory, and -m for a sweep."
        )


def _prepared(tree: Tree, is_experiment: bool) -> Tree:
    for_hydra = {key: tree.pop(key) for key in ("defaults", "hydra") if key in tree}
    for_hydra = trees.mapped(for_hydra, str, str)
    if "hydra" in for_hydra:
        if not isinstance(for_hydra["hydra"], dict):
            raise HarnessError("`hydra` takes `key: value` pairs")
        for key in for_hydra["hydra"]:
            require_supported(f"hydra.{key}")
        for_hydra["hydra"].pop("searchpath", None)  # It is among the folders by now.
    if is_experiment:
        tree = {key: trees.long_form(key, value) for key, value in tree.items()}
        for_hydra["defaults"] = _with_choices_last(for_hydra.get("defaults") or [], tree)
    prepared: Tree = for_hydra | trees.mapped(tree, trees.escaped)
    return prepared


def _with_choices_last(defaults: Any, tree: Tree) -> Any:
    """Every experiment has a kernel and a target, so to name one is to override it."""
    # Hydra only merges, so a file's own kernel or target must first deselect the inherited one.
    chosen = {key: None for key in CHOICES if trees.stands_alone(key, tree.get(key, {}))}
    others = []
    for entry in listed(defaults):
        words = next(iter(entry), "") if isinstance(entry, dict) else ""
        group = re.sub(r"^(override )?/?", "", words)
        if group in CHOICES:
            chosen.setdefault(group, entry[words])
        else:
            others.append(entry)
    return others + [{f"override /{group}": name} for group, name in chosen.items()]


def primary(tree: Tree) -> Tree:
    """The config that Hydra starts from, for a file."""
    prepared = _prepared(dict(tree), is_experiment=True)
    return prepared | {"defaults": [{key: None} for key in CHOICES] + prepared["defaults"]}


@contextlib.contextmanager
def started(config: Tree, folders: Folders, origin: object) -> Iterator[None]:
    """Hydra, with the config as PRIMARY. Its errors become ours."""
    Plugins.instance().register(_Source)
    Plugins.instance().register(_SearchPath)
    _SearchPath.folders = folders
    try:
        ConfigStore.instance().store(PRIMARY, trees.to_config(config))
        with warnings.catch_warnings(), hydra.initialize(version_base="1.3"):
            warnings.simplefilter("ignore")  # Hydra asks for a `_self_` that it does not need.
            yield
    except (HydraException, OmegaConfBaseException, ValueError, AssertionError) as error:
        cause = str(error).split("\n\n")[0].replace(f"In '{PRIMARY}': ", "")
        if isinstance(error, MissingConfigException) and error.options:
            cause += f". {suggest(str(error.missing_cfg_file).rpartition('/')[2], error.options)}"
        elif error.__cause__:
            cause += f" {str(error.__cause__).splitlines()[0]}"
        raise HarnessError(f"{origin}: {cause}") from None
    except RecursionError:
        raise HarnessError(f"{origin}: its `defaults` include each other") from None
    finally:
        _SearchPath.folders = ()


def compose(
    config: Tree, folders: Folders, origin: object, overrides: Sequence[str] = ()
) -> DictConfig:
    with started(config, folders, origin):
        return hydra.compose(PRIMARY, list(overrides), return_hydra_config=True)
