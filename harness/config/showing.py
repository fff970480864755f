"""Hydra's `--cfg` and `--info`."""

from collections.abc import Sequence

import yaml
from hydra.core.global_hydra import GlobalHydra
from omegaconf import OmegaConf

from harness.config import composing, overrides, trees
from harness.config.job import Job
from harness.config.load import new_seed
from harness.config.names import Names
from harness.support.errors import HarnessError, suggest


def config(arguments: Sequence[str], part: str, package: str | None, resolve: bool) -> str:
    """Hydra's own would show names, and not what they stand for."""
    job = Job([overrides.read(text) for text in arguments], new_seed())
    shown = {}
    if part != "job":
        shown["hydra"] = OmegaConf.to_container(job.composed().hydra)
    if part != "hydra":
        shown |= job.whole() if resolve else job.unresolved(Names(job.folders))
    node = trees.mapped(shown, lambda leaf: str(leaf) if isinstance(leaf, trees.Settled) else leaf)
    for step in package.split(".") if package else ():
        if not isinstance(node, dict) or step not in node:
            raise HarnessError(f"--package: there is no '{step}'. {suggest(step, node or ())}")
        node = node[step]
    return yaml.dump(node, sort_keys=False, allow_unicode=True).removesuffix("...\n")


def print_info(arguments: Sequence[str], topic: str) -> None:
    job = Job([overrides.read(text) for text in arguments], new_seed())
    with composing.started(job.primary, job.folders, job.file):
        hydra = GlobalHydra.instance().hydra
        assert hydra
        hydra.show_info(topic, composing.PRIMARY, job.choices())
