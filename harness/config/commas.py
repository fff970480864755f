"""Where the commas of a sweep fall in text that Hydra's grammar cannot read, such as `a=1,a=2`."""

import itertools
import re

from harness.support.errors import HarnessError

# An escaped character and a quotation each count as one, so a comma in them parts nothing.
_TOKEN = re.compile(r"""\\.|"[^"]*"|'[^']*'|.""", re.DOTALL)
_OPENING, _CLOSING, _QUOTES = ("(", "[", "{"), (")", "]", "}"), ("'", '"')


def swept_parts(key: str, written: str) -> list[str]:
    if "," not in written:
        return [written]
    parts = _split(written)
    if parts is None:
        raise HarnessError(
            f"{key}={written} has a quote or a bracket with no partner, so its commas cannot be "
            "read. Put each value of the sweep in quotes."
        )
    for before, after in itertools.pairwise(parts):
        if _may_be_one_setting(before, after):
            raise HarnessError(
                f"{key}={written}: '{before},{after}' could be one value or two. Quote each value, "
                f"as in \"{key}='{before},{after}'\" or \"{key}='{before}','{after}'\"."
            )
    return parts


def repeats_a_setting(written: str) -> bool:
    """As `pti=on,pti=off` does, which as one kernel argument means nothing."""
    names = [part.partition("=")[0] for part in _split(written) or () if "=" in part]
    return len(set(names)) < len(names)


def _split(written: str) -> list[str] | None:
    """At each comma outside quotes and brackets. None if those do not pair up."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(written):
        depth += (token in _OPENING) - (token in _CLOSING)
        if token in _QUOTES or depth < 0:
            return None
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return None if depth else [part.strip() for part in parts]


def _may_be_one_setting(before: str, after: str) -> bool:
    """As `console=ttyS0,115200` and `mitigations=auto,nosmt` are."""
    if not before or before.endswith(_QUOTES) or after.startswith(_QUOTES) or after == "null":
        return False
    last_word = before.split()[-1]
    next_word = after.partition(" ")[0]
    return "=" in last_word and "=" not in next_word and _names(before).isdisjoint(_names(after))


def _names(part: str) -> set[str]:
    return {word.partition("=")[0] for word in part.split()}
