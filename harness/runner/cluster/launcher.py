"""Hands commands to Slurm, as a Hydra sweep with the submitit launcher.

As a program it takes the launcher's overrides, and has a job for each command in `commands.json`.
It runs apart from the harness, because the launcher keeps global state and waits with no deadline.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import DictConfig

from harness.store.scrubbing import Scrubber, callers_secrets
from harness.support.errors import HarnessError, suggest

CHOICE = "hydra/launcher=submitit_slurm"
COMMANDS = "commands.json"
_SETTING = "hydra.launcher."
_FLAG = f"{_SETTING}additional_parameters."
# A job is one process on one node, and is found by its name and its folder.
_OURS = ("name", "submitit_folder", "nodes", "tasks_per_node", "max_num_timeout", "_target_")


def split(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The overrides for the experiment, and those for the launcher."""
    theirs = [text for text in arguments if re.match(r"[+~]*hydra[./]launcher", text)]
    return [text for text in arguments if text not in theirs], theirs


def require_valid(overrides: Sequence[str]) -> None:
    from hydra_plugins.hydra_submitit_launcher.config import SlurmQueueConf

    known = [name for name in SlurmQueueConf.__dataclass_fields__ if name not in _OURS]
    scrub = Scrubber(callers_secrets(), with_ordinary=False)
    for text in overrides:
        key = text.lstrip("+~").partition("=")[0]
        if text == CHOICE:
            continue
        if not key.startswith(_SETTING):
            raise HarnessError(f"{text}: of Hydra's launchers, only {CHOICE} applies")
        name = key.removeprefix(_SETTING).partition(".")[0]
        if name not in known:
            raise HarnessError(f"{_SETTING}{name} cannot be set. {suggest(name, known)}")
        if scrub.find(text):  # A run records it whole, for `resume`.
            raise HarnessError(
                f"{key} holds what looks like a secret, and a run records it. "
                "Export the secret instead: jobs get your environment."
            )
    if CHOICE not in overrides:
        raise HarnessError(f"{overrides[0]} needs {CHOICE}")
    _flags_in(overrides)


def _flags_in(overrides: Sequence[str]) -> dict[str, object]:
    """Those for `sbatch` that the launcher has no setting for."""
    try:
        with hydra.initialize(version_base="1.3"):
            config = hydra.compose(overrides=list(overrides), return_hydra_config=True)
            return dict(config.hydra.launcher.additional_parameters)
    except HydraException as error:
        cause = str(error.__cause__ or "").partition("\n")[0]
        raise HarnessError(f"{str(error).partition(chr(10))[0]}. {cause}".strip()) from None


def _is_no(flag: str, value: object) -> bool:
    is_a_switch = flag in ("exclusive", "no_requeue")
    return value is False or (is_a_switch and str(value).lower() in ("0", "false", "no", "off"))


def command(name: str, count: int, is_exclusive: bool, overrides: Sequence[str]) -> list[str]:
    """To be started in the folder that has `commands.json`, which then gets the jobs' logs."""
    usual = {"name": name, "submitit_folder": ".", "stderr_to_stdout": "true", "signal_delay_s": 5}
    defaults = [f"{_SETTING}{key}={value}" for key, value in usual.items()]
    # A job that began again elsewhere would finish a repetition on another node.
    ours = {"no_requeue": True, "exclusive": is_exclusive}
    theirs = _flags_in(overrides)
    added = [f"+{_FLAG}{name}=true" for name in ours if ours[name] and name not in theirs]
    # The launcher would write --exclusive=False, which sbatch rejects.
    dropped = [f"~{_FLAG}{name}" for name, value in theirs.items() if _is_no(name, value)]
    sweep = [f"+job=range(0,{count})", "hydra.sweep.dir=.", "hydra.output_subdir=null"]
    return [sys.executable, "-m", __name__, *sweep, *defaults, *overrides, *added, *dropped]


def _sweep() -> None:
    commands = json.loads(Path(COMMANDS).read_text())

    def run(config: DictConfig) -> None:
        subprocess.run(commands[config.job], check=False)  # It records its own outcome.

    # `hydra.main` fails on Python 3.14, in its parser of the command line.
    with hydra.initialize(version_base="1.3"):
        started = GlobalHydra.instance().hydra
        assert started
        started.multirun(config_name=None, task_function=run, overrides=sys.argv[1:])


if __name__ == "__main__":
    _sweep()
