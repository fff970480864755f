"""A parser that a workload declares: where each metric stands in the output, and its unit."""

import re
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Discriminator, Field, Tag, model_validator
from typing_extensions import Self

from harness.model.fields import Direction, Name, Plugin, Record, Regex


class DeclaredMetric(Record):
    model_config = ConfigDict(serialize_by_alias=True)  # `json` is taken, on any record.

    regex: Regex | None = None
    path: str | None = Field(None, alias="json")
    unit: Annotated[str, Field(min_length=1, max_length=40)] | None = None
    better: Direction | None = None
    pick: Literal["only", "first", "last"] = "only"

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.regex is None) == (self.path is None):
            raise ValueError("give either `regex` or `json`, to say where the value is")
        pattern = re.compile(self.regex or "()")
        captures_unit = "unit" in pattern.groupindex
        if "value" not in pattern.groupindex and pattern.groups - captures_unit != 1:
            raise ValueError("the regex needs one group in brackets, or one named (?P<value>...)")
        if captures_unit == (self.unit is not None):
            raise ValueError("give either `unit` or a group (?P<unit>...). No unit is assumed.")
        return self


class DeclaredParser(Record):
    metrics: Annotated[dict[Name, DeclaredMetric], Field(min_length=1)]
    fail_if: Regex | None = None
    require: Regex | None = None


def _kind(value: Any) -> str:
    return "[declared]" if isinstance(value, dict | DeclaredParser) else "[named]"


ParserSpec = Annotated[
    Annotated[Plugin, Tag("[named]")] | Annotated[DeclaredParser, Tag("[declared]")],
    Discriminator(_kind),
]
