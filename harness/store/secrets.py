"""Keeps the values of secret variables out of a run."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from harness.model.experiment import Experiment
from harness.support.errors import HarnessError

REDACTED = "<redacted>"

_SECRET_NAME = re.compile(
    r"(^|_)(SECRET|TOKEN|CREDENTIALS?|PASSPHRASE|(API|ACCESS|PRIVATE|SECRET)_?KEY)$|PASSW(OR)?D$",
    re.IGNORECASE,
)
# Blanking a shorter value wherever it occurs would ruin the output.
_SHORTEST_SEARCHED = 6


def _environments(experiment: Experiment) -> Iterator[dict[str, str]]:
    for members in (experiment.systems, experiment.workloads, experiment.checks):
        yield from (member.env for member in members.values())


def _rewritten(experiment: Experiment, rewrite: Callable[[str, str], str]) -> Experiment:
    copy = experiment.model_copy(deep=True)
    for env in _environments(copy):
        env.update({name: rewrite(name, env[name]) for name in env if _SECRET_NAME.search(name)})
    return copy


def without_secrets(experiment: Experiment) -> Experiment:
    first_value: dict[str, str] = {}

    def redact(name: str, value: str) -> str:
        if first_value.setdefault(name, value) != value:
            raise HarnessError(
                f"{name} is named like a secret, so a run cannot record that it has different "
                "values. Rename it, or give it one value."
            )
        return REDACTED

    return _rewritten(experiment, redact)


def secret_values(experiments: Iterable[Experiment]) -> dict[str, str]:
    """For the environment of whatever reads a stored run, and must put them back."""
    found: dict[str, str] = {}
    for env in (env for experiment in experiments for env in _environments(experiment)):
        for name in filter(_SECRET_NAME.search, env):
            if found.setdefault(name, env[name]) != env[name]:
                raise HarnessError(f"a cluster's jobs can have only one value of the secret {name}")
    return found


def override_without_secret(override: str) -> str:
    key, _, value = override.partition("=")
    names = [key.rpartition(".")[2], *re.findall(r"(\w+)\s*:", value)]
    return f"{key}={REDACTED}" if any(map(_SECRET_NAME.search, names)) else override


def with_secrets(experiment: Experiment) -> Experiment:
    def from_environment(name: str, value: str) -> str:
        if name not in os.environ:
            raise HarnessError(
                f"the run did not store the secret {name}. Export it, and try again."
            )
        return os.environ[name]

    return _rewritten(experiment, from_environment)


def scrubber(experiment: Experiment) -> Callable[[str], str]:
    """For output: blanks the experiment's secrets, and the caller's, which `local` passes on."""
    secrets = {
        value
        for env in (os.environ, *_environments(experiment))
        for name, value in env.items()
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SEARCHED
    }
    if not secrets:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))
    return lambda text: pattern.sub(REDACTED, text)
