"""The field types of the records, and the record base class."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from typing_extensions import Self

Fidelity = Literal[
    "hardware", "cycle-accurate", "instruction-count", "emulated", "static", "modelled", "unknown"
]
Direction = Literal["lower", "higher", "neither"]
ParamValue = bool | int | float | str

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with those fields changed. It is not validated again."""
        return self.model_copy(update=changes)


class Text(str):
    """A scalar exactly as the user wrote it, and where.

    The field's type decides what the text means, so `5.10`, `off` and `0755` are never altered
    on the way, and a path is relative to the file that names it.
    """

    file: Path | None
    line: int
    quoted: bool

    def __new__(
        cls, value: str, file: Path | None = None, line: int = 0, quoted: bool = False
    ) -> Self:
        text = super().__new__(cls, value)
        text.file, text.line, text.quoted = file, line, quoted
        return text

    @property
    def origin(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "command line"

    def as_path(self, written: str | None = None) -> Path:
        folder = self.file.parent if self.file else Path.cwd()
        return Path(os.path.normpath(folder / os.path.expanduser(written or self)))  # noqa: PTH111


def texts_in(node: Any) -> Iterator[Text]:
    """Those among a tree's values, and then among its keys."""
    if isinstance(node, Text):
        yield node
    elif isinstance(node, dict):
        yield from texts_in([*node.values(), *node])
    elif isinstance(node, list):
        for item in node:
            yield from texts_in(item)


def _existing_path(value: Any) -> Any:
    # A stored run is read back as plain strings, and its paths need not exist any more.
    if not isinstance(value, Text):
        return value
    if not value:
        raise ValueError("an empty path does not exist")
    path = value.as_path()
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


def _location(value: Any) -> Any:
    if isinstance(value, str) and re.match(r"\w+://[^/]*:[^/]*@|https?://[^/]*@", value):
        raise ValueError("a run records this URL, so it must hold no password or token")
    if isinstance(value, Text) and not re.match(r"[^/]+:", value):
        return str(_existing_path(value))
    return value


def _base_config(value: Any) -> Any:
    """One of the kernel's `*config` make targets, or else a file."""
    if isinstance(value, Text) and not re.fullmatch(r"\w*(tiny|def|no|yes|mod)config", value):
        return str(_existing_path(value))
    return value


def _plugin(value: Any) -> Any:
    if isinstance(value, Text) and ".py:" in value:
        file, attribute = value.rsplit(":", 1)
        return f"{value.as_path(file)}:{attribute}"
    return value


def _not_a_number(value: Any) -> Any:
    if isinstance(value, Text) and value.file and not value.quoted and _NUMBER.fullmatch(value):
        raise ValueError(f'YAML reads {value} as a number. Put it in quotes: "{value}"')
    return value


def param_value(value: Any) -> Any:
    """A number or a boolean where that gives back the same text, and otherwise the text."""
    if isinstance(value, Text) and not value.quoted:
        if value in ("true", "false"):
            return value == "true"
        if len(value) < 20 and _NUMBER.fullmatch(value):
            number = int(value) if value.lstrip("+-").isdigit() else float(value)
            if str(number) == value:
                return number
    if isinstance(value, dict | list) or value is None:
        raise ValueError("a parameter's value is a number or a text")
    return str(value) if isinstance(value, str) else value


def param_text(value: ParamValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _matching(pattern: str, rule: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"'{value[:80]}' is not valid: {rule}")
        return value

    return AfterValidator(check)


def _regex(value: str) -> str:
    try:
        re.compile(value)
    except re.error as error:
        raise ValueError(f"this is not a regular expression: {error}") from None
    return value


def listed(value: Any) -> Any:
    """One item may stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


OneOrMany = BeforeValidator(listed)

ExistingPath = Annotated[Path, BeforeValidator(_existing_path)]
Paths = Annotated[tuple[ExistingPath, ...], OneOrMany]
Texts = Annotated[tuple[str, ...], OneOrMany]
Location = Annotated[str, BeforeValidator(_location)]
BaseConfig = Annotated[str, BeforeValidator(_base_config)]
Plugin = Annotated[str, BeforeValidator(_plugin)]
Regex = Annotated[str, AfterValidator(_regex)]
Regexes = Annotated[tuple[Regex, ...], OneOrMany]
Param = Annotated[ParamValue, BeforeValidator(param_value)]
Seconds = Annotated[float, Field(gt=0, le=7 * 86_400)]
Percent = Annotated[
    float,
    BeforeValidator(lambda value: value.rstrip("% ") if isinstance(value, str) else value),
    Field(ge=0, le=1000),
]
Version = Annotated[
    str,
    BeforeValidator(_not_a_number),
    _matching(r"[^\s-]\S*", "it has no spaces and does not start with '-'"),
]
Sha256 = Annotated[
    str,
    BeforeValidator(_not_a_number),
    _matching(r"[0-9a-fA-F]{64}", "`sha256sum FILE` prints the 64 digits"),
    AfterValidator(str.lower),
]
# Names become parts of file names.
Name = Annotated[
    str, _matching(r"\w[\w.+-]{0,59}", "a name is up to 60 letters, digits, '_', '.', '+' or '-'")
]
Names = Annotated[tuple[Name, ...], OneOrMany]
Variable = Annotated[
    str, _matching(r"[A-Za-z_][A-Za-z0-9_]*", "a variable's name is letters, digits and '_'")
]
Package = Annotated[str, _matching(r"[a-z0-9][a-z0-9.+-]+", "expected a Debian package's name")]
Packages = Annotated[tuple[Package, ...], OneOrMany]
Command = Annotated[str, _matching(r"(?s)\s*\S.*", "a command is not empty")]
TargetPath = Annotated[
    str, _matching(r"/[^\x00]+", "it is a file on the target, so it starts with '/'")
]
