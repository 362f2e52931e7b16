"""Which types each operator takes, and what it makes of constants."""

import math
import operator as python
from collections.abc import Callable
from typing import Any

from goldpane.shader.godot.language.types import BOOL, FLOAT, INT, UINT, VOID, Type

_NUMERIC = ("int", "uint", "float")
_INTEGRAL = ("int", "uint")
_ANY_NUMBERS: dict[str, Callable[[float, float], float]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "==": python.eq,
    "!=": python.ne,
    "<": python.lt,
    ">": python.gt,
    "<=": python.le,
    ">=": python.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}
_INTEGERS: dict[str, Callable[[int, int], Any]] = {
    "/": lambda left, right: int(left / right) if right else None,
    "%": lambda left, right: int(math.fmod(left, right)) if right else None,
    "<<": lambda left, right: left << (right % 32),
    ">>": lambda left, right: left >> (right % 32),
    "&": python.and_,
    "|": python.or_,
    "^": python.xor,
}


def unary_type(operator: str, operand: Type) -> Type | None:
    scalars = {"!": ("bool",), "~": _INTEGRAL}.get(operator, _NUMERIC)
    fits = operand == BOOL if operator == "!" else not operand.is_matrix
    return operand if fits and operand.scalar in scalars else None


def binary_type(operator: str, left: Type, right: Type) -> Type | None:
    """Godot converts neither operand, not even a literal: `1.5 * 2` is an error."""
    if operator in ("==", "!="):
        comparable = left.length is None and left != VOID and not left.is_sampler
        return BOOL if left == right and comparable else None
    if operator in ("<", ">", "<=", ">="):
        return BOOL if left == right and left in (INT, UINT, FLOAT) else None
    if operator in ("&&", "||"):
        return BOOL if left == right == BOOL else None
    if left.scalar != right.scalar:
        return None
    if operator in ("&", "|", "^"):
        return left if left == right and left.scalar in _INTEGRAL else None
    if operator in ("%", "<<", ">>"):
        return left if left.scalar in _INTEGRAL and right.size in (1, left.size) else None
    if left.scalar not in _NUMERIC:
        return None
    if left == right or right.size == 1:
        return left
    if left.size == 1:
        return right
    if operator == "*" and left.size == right.size:
        return left if left.is_vector else right
    return None


def assignment_type(operator: str, target: Type, source: Type) -> Type | None:
    if operator == "=":
        return target if target == source else None
    # `bits &= 1u` is allowed of a vector, though `bits & 1u` is not.
    plain = "%" if operator in ("&=", "|=", "^=") else operator[:-1]
    return target if binary_type(plain, target, source) == target else None


def evaluate_unary(operator: str, operand: float) -> float | None:
    if operator == "~" and isinstance(operand, int):
        return ~operand
    return {"-": -operand, "!": not operand}.get(operator)


def evaluate_binary(operator: str, left: float, right: float) -> float | None:
    """None where there is no answer."""
    if operator in _ANY_NUMBERS:
        return _ANY_NUMBERS[operator](left, right)
    if isinstance(left, int) and isinstance(right, int):
        result: int | None = _INTEGERS[operator](left, right)
        return result
    return left / right if operator == "/" and right else None


def wrapped(value: float, kind: Type) -> float:
    """`value` as 32 bits hold it, if `kind` is made of integers."""
    if kind.scalar == "uint":
        return value % 2**32
    return (value + 2**31) % 2**32 - 2**31 if kind.scalar == "int" else value
