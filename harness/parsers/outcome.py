"""What a check's probe prints: `outcome: allowed|blocked|unsupported [why]`."""

import re
from typing import NamedTuple, cast

from harness.model.check import Expected
from harness.parsers import Invalid


class Probe(NamedTuple):
    outcome: Expected
    detail: str
    attempts: int | None
    successes: int | None


def parse(output: str) -> Probe:
    lines = re.findall(r"^outcome: (allowed|blocked|unsupported)(\s.*)??$", output, re.MULTILINE)
    if len(lines) != 1:
        raise Invalid(f"expected one `outcome: allowed|blocked|unsupported` line, not {len(lines)}")
    counts = dict(re.findall(r"^(attempts|successes): (\d{1,18})$", output, re.MULTILINE))
    attempts, successes = (
        int(counts[k]) if k in counts else None for k in ("attempts", "successes")
    )
    return Probe(cast(Expected, lines[0][0]), lines[0][1].strip(), attempts, successes)
