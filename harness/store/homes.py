"""Takes the paths of people's homes out of a text."""

import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

HOME = "<home>"  # In an exported run. It means the home of whoever reads it.

# A path starts after a space or a sign, an option such as -I, or a terminal's colour.
PATH_START = r"(?:(?<![\w.-])|(?<=-[A-Za-z])|(?<=-isystem)|(?<=\\n)|(?<=\dm))"
PATH_END = r"(?![\w-]|\.\w)"
_USUAL = (
    r"(?:/[\w.+@-]{1,64}){0,8}?/(?:home\d*|homes|Users)/\w(?:[\w.+@-]*\w)?"
    rf"|{PATH_START}/root{PATH_END}"
)
_WEB_ADDRESS = r"https?://[^\s/]*(?:/[\w.+@-]*)*"

# Every home that has been named. Two never get one name, so that what differed still differs.
_names: dict[str, str] = {}


@functools.cache
def _spellings(home: str) -> tuple[str, ...]:
    """A home may be a link, and a run's paths are resolved."""
    return tuple({str(Path(home)), str(Path(home).resolve())} - {"/"})


def _own() -> tuple[str, ...]:
    return _spellings(os.path.expanduser("~"))  # noqa: PTH111 - Path is slow for a million cells


@functools.cache
def _pattern(known: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(known, key=len, reverse=True)
    exact = [f"{PATH_START}{re.escape(home)}{PATH_END}" for home in longest_first]
    return re.compile(f"{_WEB_ADDRESS}|(?P<home>{'|'.join([*exact, HOME, _USUAL])})")


def renamed(text: str, name_of: Callable[[str], str], makers: str = "") -> str:
    """It knows our own home, that of a run's maker, and any in a usual place."""
    known = (*_own(), makers) if makers.strip("/") else _own()
    if not any(sign in text for sign in (*known, "home", "/Users/", "/root")):
        return text
    return _pattern(known).sub(lambda found: name_of(found[0]) if found["home"] else found[0], text)


def folder_namer(names: Mapping[str, str]) -> Callable[[str], str]:
    """It gives a text with each of these folders replaced by its name."""
    longest_first = sorted((path for path in names if path.strip("/")), key=len, reverse=True)
    folders = "|".join(map(re.escape, longest_first)) or "(?!)"
    pattern = re.compile(f"{PATH_START}(?:{folders}){PATH_END}")
    return functools.partial(pattern.sub, lambda found: names[found[0]])


def _name(home: str) -> str:
    if home == HOME or home in _own():
        return "~"
    return _names.setdefault(home, f"<home-{len(_names) + 1}>")


def hidden(text: str, makers: str = "") -> str:
    """The reader's own becomes `~`, and the others are numbered."""
    return renamed(text, _name, makers) if "/" in text or HOME in text else text
