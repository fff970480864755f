"""A workload: a program with parameters, and a parser for what it prints."""

import math
import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator
from typing_extensions import Self

from harness.model import fields
from harness.model.declared_parser import ParserSpec
from harness.model.program import Program, Recipes
from harness.model.sample import Params, points_of
from harness.support.errors import suggest

Values = Annotated[tuple[fields.Param, ...], fields.OneOrMany, Field(min_length=1)]

_BYTES = {"": 1, "B": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9}
_BYTES |= {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def size_in_bytes(value: fields.ParamValue) -> int:
    match = re.fullmatch(r"(\d{1,18}(?:\.\d{1,9})?(?:e\d)?) ?(\w*)", str(value))
    if match and match[2] in _BYTES:
        size = Decimal(match[1]) * _BYTES[match[2]]
        if size % 1 == 0:
            return int(size)
    units = ", ".join(filter(None, _BYTES))
    raise ValueError(f"the size '{value}' is not a whole number of bytes. Its units are {units}.")


class Case(fields.Record):
    """What one value of a parameter changes in its workload."""

    command: fields.Command | None = None
    parser: ParserSpec | None = None
    build: Recipes = ()
    packages: fields.Packages = ()


class Workload(Program):
    description: str = ""
    notes: fields.Texts = ()
    category: Literal["micro", "application"] | None = None
    static: bool = False  # Its figures are sizes or the like, which nothing timed.
    family: fields.Plugin = "command"
    server: fields.Command | None = None
    parser: ParserSpec | None = None
    metric: str | None = None
    params: dict[fields.Variable, Values] = {}
    choices: dict[fields.Variable, Values] = {}
    cases: dict[fields.Variable, dict[str, Case]] = {}
    systems: fields.Names = ()

    @field_validator("params", "choices")
    @classmethod
    def _normalise(cls, params: dict[str, Any]) -> dict[str, Any]:
        if "size" in params:
            params = {**params, "size": tuple(map(size_in_bytes, params["size"]))}
        for name, values in params.items():
            if len(set(values)) != len(values):
                raise ValueError(f"the parameter {name} has the same value twice")
        return params

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.static and self.category:
            raise ValueError("a `static` figure joins no mean of times, so remove `category`")
        for name, allowed in [*self.choices.items(), *self.cases.items()]:
            if name not in self.params:
                raise ValueError(f"there is no parameter '{name}'. {suggest(name, self.params)}")
            known = [fields.param_text(value) for value in allowed]
            for value in map(fields.param_text, self.params[name]):
                if value not in known:
                    raise ValueError(f"unknown {name} '{value}'. {suggest(value, known)}")
        if self.family == "server" and not self.server:
            raise ValueError("the server family needs `server`, the command that starts it")
        if self.family == "command" and self.server:
            raise ValueError("`server` needs `family: server`")
        return self

    def points(self) -> list[Params]:
        return points_of(self.params)

    def point_count(self, whole_suite: bool = False) -> int:
        """With `whole_suite`, as if each parameter with `choices` took all of them."""
        values = self.params | self.choices if whole_suite else self.params
        return math.prod(map(len, values.values()))

    def at(self, params: Params) -> Self:
        """This workload with the cases for one point of its matrix applied."""
        chosen = self
        for name, cases in self.cases.items():
            case = cases[fields.param_text(params[name])]
            chosen = chosen.but(
                command=case.command or chosen.command,
                parser=case.parser or chosen.parser,
                build=chosen.build + case.build,
                packages=chosen.packages + case.packages,
            )
        return chosen
