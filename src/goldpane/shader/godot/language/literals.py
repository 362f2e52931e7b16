"""The only implicit conversions in the language, which are of literal numbers."""

from goldpane.shader.godot.language.syntax import Expression
from goldpane.shader.godot.language.types import FLOAT, INT, UINT, Type


def converts(expression: Expression, wanted: Type) -> bool:
    """Whether Godot takes `expression` for a `wanted` in a call, or as a uniform's default."""
    if expression.type == wanted:
        return True
    if not (expression.is_literal and expression.value and expression.type in (INT, UINT)):
        return False
    return wanted == FLOAT or (wanted in (INT, UINT) and 0 <= expression.value[0] < 2**31)


def convert(expression: Expression, wanted: Type) -> None:
    if expression.type != wanted and expression.value:
        expression.type = wanted
        expression.value = (float(expression.value[0]),) if wanted == FLOAT else expression.value


def constructed(made: Type, arguments: list[Expression]) -> tuple[float, ...] | None:
    """The components of a constructor's result, if it is given nothing but literals."""
    values: list[float] = []
    for argument in arguments:
        scalar = Type(made.scalar or "")
        if not (argument.is_literal and argument.value):
            return None
        if argument.type.scalar != made.scalar and not converts(argument, scalar):
            return None
        values += [float(value) if scalar == FLOAT else value for value in argument.value]
    if len(values) > 1:
        return tuple(values) if len(values) == made.components else None
    if made.is_matrix:
        return tuple(0.0 if index % (made.size + 1) else values[0] for index in range(made.size**2))
    return tuple(values * made.size)


def way_to_convert(*types: Type) -> str:
    """A remedy, if `types` are a mix of integers and floats."""
    scalars = {kind.scalar for kind in types}
    if len(scalars) > 1 and scalars <= {"int", "uint", "float"}:
        return "Godot does not convert here. Write 2.0 for 2, or use float(…), int(…) or uint(…)."
    return ""
