"""The language's data types."""

from dataclasses import dataclass

_VECTOR_PREFIXES = {"bool": "b", "int": "i", "uint": "u", "float": ""}
# By name: the scalar that a type is made of, and the length of a vector or of a matrix's side.
_SHAPES = {
    **{scalar: (scalar, 1) for scalar in _VECTOR_PREFIXES},
    **{
        f"{prefix}vec{size}": (scalar, size)
        for scalar, prefix in _VECTOR_PREFIXES.items()
        for size in (2, 3, 4)
    },
    **{f"mat{size}": ("float", size) for size in (2, 3, 4)},
}
_SAMPLERS = frozenset(
    {f"{prefix}sampler{shape}" for prefix in ("", "i", "u") for shape in ("2D", "2DArray", "3D")}
    | {"samplerCube", "samplerCubeArray", "samplerExternalOES"}
)
TYPE_NAMES = frozenset({"void", *_SHAPES, *_SAMPLERS})


@dataclass(frozen=True)
class Type:
    name: str
    length: int | None = None
    """How many, for an array."""

    def __str__(self) -> str:
        return self.name if self.length is None else f"{self.name}[{self.length}]"

    @property
    def element(self) -> "Type":
        return Type(self.name)

    @property
    def scalar(self) -> str | None:
        """What a scalar, vector or matrix is made of. None for any other type."""
        return _SHAPES[self.name][0] if self.size else None

    @property
    def size(self) -> int:
        """1 for a scalar, the length of a vector or of a matrix's side, and 0 for the rest."""
        return _SHAPES[self.name][1] if self.name in _SHAPES and self.length is None else 0

    @property
    def components(self) -> int:
        return self.size**2 if self.is_matrix else self.size

    @property
    def is_matrix(self) -> bool:
        return self.size > 1 and self.name.startswith("mat")

    @property
    def is_vector(self) -> bool:
        return self.size > 1 and not self.is_matrix

    @property
    def is_sampler(self) -> bool:
        """True of an array of samplers too, as `is_struct` is of an array of structs."""
        return self.name in _SAMPLERS

    @property
    def is_struct(self) -> bool:
        return self.name not in TYPE_NAMES


def vector(scalar: str, size: int) -> Type:
    return Type(scalar if size == 1 else f"{_VECTOR_PREFIXES[scalar]}vec{size}")


VOID, BOOL, INT, UINT, FLOAT = map(Type, ("void", "bool", "int", "uint", "float"))
