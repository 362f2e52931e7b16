"""How Godot's names, types and expressions are written in GLSL."""

import numpy as np

from goldpane.shader.godot.language import syntax
from goldpane.shader.godot.language.types import Type

_RESPELLED = {"textureQueryLod": "textureQueryLOD", "samplerExternalOES": "sampler2D"}
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


def glsl_name(name: str, prefix: str = "gd") -> str:
    """A user's name, clear of GLSL's reserved words and of ours. GLSL also reserves `__`."""
    plain = f"{prefix}_{name}"
    return f"{prefix}x{name.replace('_', '_u')}" if "__" in plain else plain


def function_name(name: str) -> str:
    return glsl_name(name, "gdf")


def type_name(kind: Type) -> str:
    name = glsl_name(kind.name) if kind.is_struct else _RESPELLED.get(kind.name, kind.name)
    return str(Type(name, kind.length))


def declarator(variable: syntax.Variable) -> str:
    brackets = f"[{variable.type.length}]" if variable.type.length else ""
    return glsl_name(variable.name) + brackets


def declared(variable: syntax.Variable) -> str:
    return f"{type_name(variable.type.element)} {declarator(variable)}"


def spelled(node: syntax.Expression) -> str:
    if node.is_literal and node.value:
        numbers = ", ".join(_number(value, node.type.scalar) for value in node.value)
        return numbers if node.type.size == 1 else f"{node.type}({numbers})"
    match node:
        case syntax.Name(name=name, symbol=symbol):
            return name if symbol.kind == "built-in" else glsl_name(name)
        case syntax.Group():
            return f"({spelled(node.inner)})"
        case syntax.Unary():
            return _unary(node)
        case syntax.Binary():
            return f"{spelled(node.left)} {node.operator} {spelled(node.right)}"
        case syntax.Assignment():
            return f"{spelled(node.target)} {node.operator} {spelled(node.source)}"
        case syntax.Ternary():
            condition, first, second = map(spelled, (node.condition, node.if_true, node.if_false))
            return f"{condition} ? {first} : ({second})"
        case syntax.Call():
            return f"{_callee(node)}({listed(node.arguments)})"
        case syntax.Member(owner=owner, name=name):
            return f"{spelled(owner)}.{glsl_name(name) if owner.type.is_struct else name}"
        case syntax.Index():
            return f"{spelled(node.owner)}[{spelled(node.index)}]"
        case syntax.Length():
            return str(node.owner.type.length)
        case syntax.ArrayLiteral():
            return f"{type_name(node.type)}({listed(node.items)})"
    raise AssertionError(node)


def listed(nodes: list[syntax.Expression]) -> str:
    return ", ".join(map(spelled, nodes))


def _unary(node: syntax.Unary) -> str:
    operand = spelled(node.operand)
    if node.is_postfix:
        return operand + node.operator
    # Godot writes one minus where two would meet, so its -(-x) is -x.
    if node.operator == "-" and _is_negated(node.operand):
        return operand
    return f"{node.operator}{operand}"


def _is_negated(node: syntax.Expression) -> bool:
    if isinstance(node, syntax.Group):
        return _is_negated(node.inner)
    return not isinstance(node, syntax.Binary | syntax.Ternary) and spelled(node).startswith("-")


def _callee(call: syntax.Call) -> str:
    if call.function:
        return function_name(call.name)
    if call.type.is_struct:
        return type_name(call.type)
    return _RESPELLED.get(call.name, call.name)


def _number(value: float, scalar: str | None) -> str:
    if scalar == "bool":
        return "true" if value else "false"
    if scalar == "float":
        # Godot hands on 14 decimals, so that an epsilon of 1e-20 is zero.
        single = np.float32(min(max(value, -_LARGEST_FLOAT), _LARGEST_FLOAT))
        return str(np.float32(round(float(single), 14)))
    return f"{int(value)}{'u' if scalar == 'uint' else ''}"
