"""Hydra's `--cfg` and `--info`."""

import copy
from collections.abc import Sequence
from pathlib import Path

import yaml
from hydra.core.global_hydra import GlobalHydra
from omegaconf import OmegaConf

from harness.config import composing, overrides, trees
from harness.config.job import Job
from harness.config.load import new_seed
from harness.support.errors import HarnessError, suggest

_OF_FILES = ["searchpath", "defaults-tree", "defaults"]
_TOPICS = {"all": ["plugins", *_OF_FILES], "config": _OF_FILES}


def config(arguments: Sequence[str], part: str, package: str | None, resolve: bool) -> str:
    """Hydra's own would show names, and not what they stand for."""
    job = Job([overrides.read(text) for text in arguments], new_seed())
    shown = {}
    if part != "job":
        own = copy.deepcopy(job.hydra_config())
        if resolve:
            OmegaConf.set_readonly(own.hydra, False)
            OmegaConf.resolve(own)
        shown["hydra"] = OmegaConf.to_container(own.hydra)
    if part != "hydra":
        shown |= job.tree(resolve)
    node = trees.mapped(shown, lambda leaf: str(leaf) if isinstance(leaf, Path) else leaf)
    for step in package.split(".") if package else ():
        if not isinstance(node, dict) or step not in node:
            raise HarnessError(f"--package: there is no '{step}'. {suggest(step, node or ())}")
        node = node[step]
    return yaml.dump(node, sort_keys=False, allow_unicode=True).removesuffix("...\n")


def print_info(arguments: Sequence[str], topic: str) -> None:
    job = Job([overrides.read(text) for text in arguments], new_seed())
    with composing.started(job.written, job.folders, job.file):
        hydra = GlobalHydra.instance().hydra
        assert hydra
        for one in _TOPICS.get(topic, [topic]):
            hydra.show_info(one, composing.PRIMARY, job.choices())
