"""The list of the inputs that a run, or its archive, lacks because they look like credentials."""

import json
from collections.abc import Mapping
from pathlib import Path

from harness.store import links
from harness.support.files import read_mapping

NAME = "inputs/withheld.json"  # No input has this name, as each is below its root's folder.


def encoded(reasons: Mapping[str, str]) -> bytes:
    return json.dumps(reasons, indent=1).encode()


def read(run: Path) -> dict[str, str]:
    """Each input's name, with the reason."""
    reasons: dict[str, str] = read_mapping(links.unlinked(run, NAME), dict[str, str])
    return reasons
