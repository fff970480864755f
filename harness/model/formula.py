"""Arithmetic on a sample's metrics, as a modelled system states it."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_Calculation = Callable[[Mapping[str, float]], float]


def _compile(node: ast.expr) -> _Calculation:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return lambda _: float(number)
        case ast.Name(name):
            return lambda values: values[name]
        case ast.Attribute(ast.Name(prefix), name):  # As in counters.NAME.
            return lambda values: values[f"{prefix}.{name}"]
        case ast.UnaryOp(ast.USub(), operand):
            positive = _compile(operand)
            return lambda values: -positive(values)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            first, second = _compile(left), _compile(right)
            return lambda values: _OPERATORS[type(sign)](first(values), second(values))
    raise SyntaxError


def calculation(formula: str) -> _Calculation:
    """The result raises `KeyError` for an unknown metric, and `ArithmeticError`."""
    try:
        return _compile(ast.parse(" ".join(formula.split()), mode="eval").body)
    except (SyntaxError, ValueError):
        raise ValueError(
            f"'{formula}' is not a formula. Use metrics' names, numbers, + - * / and brackets."
        ) from None


def _checked(formula: str) -> str:
    calculation(formula)
    return formula


Formula = Annotated[str, Field(max_length=200), AfterValidator(_checked)]
