"""Hydra's sweeper, or a plug-in's, says which runs a sweep has."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf, flag_override

from harness.config import overrides, search_path
from harness.config.overrides import Override
from harness.config.search_path import Folders
from harness.support.errors import HarnessError

MAX_SWEEP = 1000
_LAUNCHER = "hydra_plugins.harness_launcher.BatchLauncher"


def is_basic(config: DictConfig) -> bool:
    """Any other `_target_` is code, which an experiment's plan must not run."""
    sweeper = OmegaConf.to_yaml(config.hydra.sweeper)
    is_hydras = config.hydra.sweeper.get("_target_", "").endswith(".basic_sweeper.BasicSweeper")
    return is_hydras and sweeper.count("_target_") == 1


def _loader(folders: Folders) -> Any:
    """All that a sweeper asks of Hydra's. Each batch is validated as it is launched."""
    return SimpleNamespace(
        get_group_options=lambda group, **_: list(search_path.options(group, folders)),
        load_sweep_config=lambda **_: None,
    )


def _values(override: Override, folders: Folders) -> list[str]:
    parsed = override.parsed()
    if not parsed.is_discrete_sweep():
        return ["null"]  # An interval, from which a plug-in will choose.
    parsed.key_or_group = override.key.partition("@")[0]
    parsed.config_loader = _loader(folders)
    values = list(itertools.islice(parsed.sweep_string_iterator(), MAX_SWEEP + 1))
    if not values:
        raise HarnessError(f"{override.text} has no values to sweep over")
    return values


def first_value(override: Override, folders: Folders) -> Override:
    if not override.is_swept():
        return override
    if override.key.startswith("hydra") or override.key in ("dry_run", "system"):
        raise HarnessError(f"{override.key} cannot be swept")
    return override.with_value(_values(override, folders)[0])


def sweep(
    config: DictConfig,
    given: Sequence[Override],
    folders: Folders,
    folder: Path,
    launch: Callable[[list[list[Override]]], list[float]],
) -> None:
    config = OmegaConf.masked_copy(config, "hydra")
    with flag_override(config.hydra, ["readonly", "struct"], False):
        config.hydra.sweep.dir = str(folder)
        config.hydra.launcher = {"_target_": _LAUNCHER}
        # These need our quoting too.
        params = dict(config.hydra.sweeper.get("params") or {})
        if params:
            config.hydra.sweeper.params = {}
    from_file = [overrides.read(f"{key}={value}", sweep=True) for key, value in params.items()]
    replaced = {one.key for one in given}
    given = [*(one for one in from_file if one.key not in replaced), *given]
    swept = [one for one in given if one.is_swept()]
    if is_basic(config) and math.prod(len(_values(one, folders)) for one in swept) > MAX_SWEEP:
        raise HarnessError(f"the sweep has more than the limit of {MAX_SWEEP:,} runs")

    def task(batch: Sequence[Sequence[str]]) -> list[float]:
        return launch([_job(given, lines) for lines in batch])

    context = HydraContext(_loader(folders), callbacks=None)  # type: ignore[arg-type]
    try:
        sweeper = Plugins.instance().instantiate_sweeper(
            hydra_context=context, task_function=task, config=config
        )
        sweeper.sweep([f"{_key_for_hydra(one.key)}={one.quoted}" for one in swept])
    except (HydraException, ImportError, RuntimeError, ValueError) as error:
        raise HarnessError(f"the sweeper failed: {str(error).strip()}") from None


def _key_for_hydra(key: str) -> str:
    """Its keys have no way to write a name such as `4k` or `c++`, so those go in hexadecimal."""
    steps = key.split(".")
    for number, step in enumerate(steps):
        if not re.fullmatch(r"[A-Za-z_][\w/@-]*|0|[1-9]\d*", step, re.ASCII):
            steps[number] = f"${step.encode().hex()}"
    return ".".join(steps)


def _job(given: Sequence[Override], lines: Sequence[str]) -> list[Override]:
    """The sweeper's values take the place of what was swept, since order matters."""
    job = list(given)
    for line in lines:
        written, _, quoted = line.partition("=")
        key = re.sub(r"\$(\w*)", lambda hex_: bytes.fromhex(hex_[1]).decode(), written.lstrip("+"))
        places = [n for n, one in enumerate(job) if one.key == key and one.is_swept()]
        if places:
            job[places[0]] = job[places[0]].with_value(quoted)
        else:
            job.append(Override("+" * written.startswith("+"), key, "", "").with_value(quoted))
    return job
