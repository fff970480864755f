"""The list of the inputs that a run, or its archive, lacks because they look like credentials."""

import json
from collections.abc import Mapping
from pathlib import Path

from harness.store import links
from harness.support.errors import HarnessError

NAME = "inputs/withheld.json"  # No input has this name, as each is below its root's folder.


def encoded(reasons: Mapping[str, str]) -> bytes:
    return json.dumps(reasons, indent=1).encode()


def read(run: Path) -> dict[str, str]:
    """Each input's name, with the reason."""
    file = links.unlinked(run, NAME)
    if not file.is_file():
        return {}
    try:
        return {name: str(reason) for name, reason in json.loads(file.read_bytes()).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise HarnessError(f"{file} is damaged: {error!r}") from None
