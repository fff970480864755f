"""A parser that a workload declares: where each metric stands in the output, and its unit."""

import re
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Discriminator, Field, Tag, model_validator
from typing_extensions import Self

from harness.model.fields import Direction, Name, Plugin, Record, Regex


class DeclaredMetric(Record):
    model_config = ConfigDict(serialize_by_alias=True)  # `json` is taken, on any record.

    regex: Regex | None = None
    """The one group of this expression is the number. If there are more groups, name that one
    `(?P<value>...)`. A group `(?P<unit>...)` reads the unit too. `^` and `$` match at each line."""

    path: str | None = Field(None, alias="json")
    """This is a path of keys and list positions, such as `results.0.latency.p99`, in JSON that
    starts a line of the output."""

    unit: Annotated[str, Field(min_length=1, max_length=40)] | None = None
    """This is the number's unit, which you must give unless `regex` reads it. A
    [unit that the harness knows](experiments.md#parsers) is converted. Any other is kept as it is,
    and needs `better`."""

    better: Direction | None = None
    """This says which direction is better. With `neither`, the metric is recorded but gets no cost.

    Default: the direction of the unit.
    """

    pick: Literal["only", "first", "last"] = "only"
    """This says which match to take if there are several. With `only`, a second match fails the
    sample."""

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
    """This names each metric, and says where it stands in the output."""

    fail_if: Regex | None = None
    """The sample fails if the output matches this expression."""

    require: Regex | None = None
    """The sample fails unless the output matches this expression."""


def _kind(value: Any) -> str:
    return "[declared]" if isinstance(value, dict | DeclaredParser) else "[named]"


ParserSpec = Annotated[
    Annotated[Plugin, Tag("[named]")] | Annotated[DeclaredParser, Tag("[declared]")],
    Discriminator(_kind),
]
