"""A command for a machine with no shell: a program's file, and words for its arguments."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.support.errors import HarnessError

# A quoted text, an escaped character, a variable, or what only a shell would understand.
_PIECE = re.compile(
    r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\w+|\$\{\w+\}|[|&;<>()`$]|\n(?=\s*\S)""", re.DOTALL
)
_IN_DOUBLE_QUOTES = re.compile(r"\\([\\\"$`])|\$(\w+)|\$\{(\w+)\}|([$`])")


def words(command: str, env: Mapping[str, str]) -> list[str]:
    """Quotes and variables work as in a shell, except that a value is never split."""

    def refuse(why: str) -> HarnessError:
        return HarnessError(f"the simulator cannot run `{command.strip()[:200]}`: {why}")

    def value(name: str) -> str:
        if name not in env:
            raise refuse(f"${name} is not set. Give it in `params` or `env`.")
        return env[name]

    def inner(match: re.Match[str]) -> str:
        if match[4]:
            raise refuse(f"it has no shell for '{match[4]}'. Put it in single quotes.")
        return match[1] or value(match[2] or match[3])

    def piece(match: re.Match[str]) -> str:
        text = match[0]
        if len(text) == 1:
            raise refuse(f"it has no shell for {text!r}. Name one program and its arguments.")
        if text[0] == '"':
            return shlex.quote(_IN_DOUBLE_QUOTES.sub(inner, text[1:-1]))
        if text[0] == "$":
            found = value(text.strip("${}"))
            return shlex.quote(found) if found else ""
        return "" if text == "\\\n" else text

    try:
        split = shlex.split(_PIECE.sub(piece, command))
    except ValueError as error:
        raise refuse(f"{str(error).lower()}.") from None
    if not split or not split[0]:
        raise refuse("it names no program.")
    return split


def find_program(name: str, variant: str | None, folders: Sequence[Path]) -> Path | None:
    for folder in folders:
        for file in [f"{name}.{variant}", name] if variant else [name]:
            if os.path.isfile(folder / file):  # noqa: PTH113 - a name may be too long to ask
                return folder / file
    return None
