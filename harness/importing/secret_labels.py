"""Blanks the secrets in what labels imported measurements, such as a column of command lines."""

import functools
from collections.abc import Sequence

from harness.importing import Measured
from harness.model.sample import with_texts
from harness.store.scrubbing import Scrubber, callers_secrets, secrets_in
from harness.store.secret_names import looks_chosen


def without_secrets(measured: Sequence[Measured]) -> tuple[list[Measured], Scrubber]:
    """Also returns a scrubber that knows them, for the copies of the files."""
    known = callers_secrets()
    for name, value in {setting for one in measured for setting in one.params.items()}:
        if isinstance(value, str) and looks_chosen(value):
            known += secrets_in(name, value)
    in_labels = Scrubber(known, with_ordinary=False)
    numbers: dict[str, int] = {}

    def stand_in(secret: str) -> str:
        """Numbered, so that points which differ in a secret stay apart."""
        return f"<redacted-{numbers.setdefault(secret, len(numbers) + 1)}>"

    label = functools.cache(lambda text: in_labels(text, stand_in))

    def blanked(one: Measured) -> Measured:
        params = with_texts(one.params, label)
        return one._replace(system=label(one.system), workload=label(one.workload), params=params)

    return list(map(blanked, measured)), Scrubber(known)
