"""Blanks the secrets in what labels imported measurements, such as a column of command lines."""

import functools
from collections.abc import Sequence

from harness.importing.records import Measured
from harness.store.scrubbing import Scrubber, callers_secrets, is_ordinary, replaced, secrets_in
from harness.store.secret_names import looks_chosen


def without_secrets(measured: Sequence[Measured]) -> tuple[list[Measured], Scrubber]:
    """Also returns a scrubber that knows them, for the copies of the files."""
    known = callers_secrets()
    for name, value in {setting for one in measured for setting in one.params.items()}:
        if isinstance(value, str) and looks_chosen(value):
            known += secrets_in(name, value)
    in_labels = Scrubber(value for value in known if not is_ordinary(value))
    numbers: dict[str, int] = {}

    def stand_in(secret: str) -> str:
        """Numbered, so that points which differ in a secret stay apart."""
        return f"<redacted-{numbers.setdefault(secret, len(numbers) + 1)}>"

    @functools.cache
    def label(text: str) -> str:
        return replaced(text, in_labels.find(text), stand_in)

    def blanked(one: Measured) -> Measured:
        params = {name: label(v) if isinstance(v, str) else v for name, v in one.params.items()}
        return one._replace(system=label(one.system), workload=label(one.workload), params=params)

    return list(map(blanked, measured)), Scrubber(known)
