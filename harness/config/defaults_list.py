"""Composes a file that has a Hydra `defaults` list.

Hydra gets a placeholder for each scalar. So `${NAME}` in a command is left for the shell, and
each value still knows its file and line afterwards.
"""

import warnings
from pathlib import Path
from typing import Any, ClassVar

from hydra import compose, initialize
from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.core.config_store import ConfigStore
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from harness.config.reader import Tree, read_yaml
from harness.support.errors import HarnessError, suggest
from harness.support.paths import EXPERIMENTS


class _Source(FileConfigSource):
    scalars: ClassVar[list[Any]] = []

    @staticmethod
    def scheme() -> str:
        return "harness"

    def load_config(self, config_path: str) -> ConfigResult:
        path = Path(self.path, self._normalize_file_name(config_path))
        # An experiment's keys belong at the top, wherever its file is.
        header = {"package": "_global_" if path.parent.name == "experiment" else None}
        node = OmegaConf.create(self.hide(read_yaml(path)))
        return ConfigResult(self.provider, self.full_path(), node, header)

    @classmethod
    def hide(cls, node: Any, verbatim: bool = False) -> Any:
        if isinstance(node, dict):
            return {str(k): cls.hide(v, verbatim or k == "defaults") for k, v in node.items()}
        if isinstance(node, list):
            return [cls.hide(item, verbatim) for item in node]
        if node is None or verbatim:
            return node and str(node)
        cls.scalars.append(node)
        return len(cls.scalars) - 1

    @classmethod
    def reveal(cls, node: Any) -> Any:
        if isinstance(node, dict):
            return {key: cls.reveal(value) for key, value in node.items()}
        if isinstance(node, list):
            return [cls.reveal(item) for item in node]
        return None if node is None else cls.scalars[node]


def compose_file(path: Path, tree: Tree) -> Tree:
    Plugins.instance().register(_Source)
    search = [f"harness://{folder}" for folder in (path.parent, EXPERIMENTS)]
    try:
        primary = {**_Source.hide(tree), "hydra": {"searchpath": search}}
        ConfigStore.instance().store("harness_primary", primary)
        with warnings.catch_warnings(), initialize(version_base=None):
            warnings.simplefilter("ignore")  # Hydra asks for a `_self_` that it does not need.
            composed = OmegaConf.to_container(compose("harness_primary"))
    except (HydraException, OmegaConfBaseException, ValueError, AssertionError) as error:
        cause = str(error).split("\n\n")[0].replace("In 'harness_primary': ", "")
        if isinstance(error, MissingConfigException) and error.options:
            cause += f". {suggest(str(error.missing_cfg_file).rpartition('/')[2], error.options)}"
        raise HarnessError(f"{path}: in `defaults`: {cause}") from None
    except RecursionError:
        raise HarnessError(f"{path}: its `defaults` include each other") from None
    revealed: Tree = _Source.reveal(composed)
    return revealed
