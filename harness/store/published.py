"""A run as a page may show it: with no home's path, and no secret that it may have stored."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.model.sample import Observation, Profile, with_texts
from harness.store import homes, texts
from harness.store.lines import SampleLine
from harness.store.reader import Run
from harness.store.secrets import Redaction


class PublishedRun(Run):
    def __init__(self, path: Path | str) -> None:
        super().__init__(path)
        self._hidden = functools.partial(homes.hidden, makers=self.manifest.home)
        self._redaction = Redaction(self.manifest.experiment.data)
        redacted = self._redaction.manifest(self.manifest)
        self.manifest = texts.rewritten(redacted, lambda text, _: self._hidden(text))
        self._label = functools.cache(lambda value: self._hidden(self._redaction.label(value)))

    def shown(self, text: str) -> str:
        return self._hidden(self._redaction.scrub(text))

    def sample_lines(self) -> Iterator[list[SampleLine]]:
        for batch in super().sample_lines():
            for line in batch:
                line.params = line.params and with_texts(line.params, self._label)
                line.failure = line.failure and self.shown(line.failure)
            yield batch

    def observations(self) -> list[Observation]:
        return [replace(one, detail=self.shown(one.detail)) for one in super().observations()]

    def profiles(self) -> list[Profile]:
        return list(map(self._shown_profile, super().profiles()))

    def _shown_profile(self, profile: Profile) -> Profile:
        failure = profile.failure and self.shown(profile.failure)
        return replace(profile, params=with_texts(profile.params, self._label), failure=failure)

    def kernel_config(self, system: str) -> str | None:
        config = super().kernel_config(system)
        return config and self.shown(config)
