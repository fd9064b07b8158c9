"""C's types, as far as a generator must know them to keep clear of undefined behaviour on LP64."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    width: int
    signed: bool = True
    real: bool = False


@dataclass(frozen=True)
class Array:
    of: Type
    length: int


@dataclass(frozen=True)
class Record:
    name: str
    fields: tuple[tuple[str, Type], ...]
    union: bool = False
    packed: bool = False


Type = Scalar | Array | Record

BOOL = Scalar("bool", 1, signed=False)
CHAR = Scalar("char", 8)  # or unsigned: nothing generated depends on which
INT, UNSIGNED = Scalar("int", 32), Scalar("unsigned", 32, signed=False)
LONG, U64 = Scalar("long", 64), Scalar("uint64_t", 64, signed=False)
FLOAT, DOUBLE = Scalar("float", 32, real=True), Scalar("double", 64, real=True)
EXACT = [Scalar(f"{u}int{width}_t", width, signed=not u) for u in ("", "u") for width in (8, 16, 32, 64)]
INTEGERS = [
    *EXACT,
    BOOL,
    CHAR,
    INT,
    UNSIGNED,
    LONG,
    Scalar("short", 16),
    Scalar("size_t", 64, signed=False),
    Scalar("long long", 64),
    Scalar("unsigned long long", 64, signed=False),
]
ENUMS = [Scalar("enum colour", 32, signed=False), Scalar("slope", 32)]  # see PRELUDE
SCALARS = INTEGERS + ENUMS + [FLOAT, DOUBLE] * 4


def promoted(of: Scalar) -> Scalar:
    return INT if of.width < 32 else of


def common(a: Scalar, b: Scalar) -> Scalar:
    """The usual arithmetic conversions, up to types that have the same values."""
    return max(promoted(a), promoted(b), key=lambda of: (of.real, of.width, not of.signed))


def declare(of: Type, name: str) -> str:
    return declare(of.of, f"{name}[{of.length}]") if isinstance(of, Array) else f"{of.name} {name}"


def leaves(of: Type, path: str) -> list[tuple[str, Scalar]]:
    """Each scalar within the object that `path` names."""
    if isinstance(of, Scalar):
        return [(path, of)]
    if isinstance(of, Array):
        return [leaf for k in range(of.length) for leaf in leaves(of.of, f"{path}[{k}]")]
    return [leaf for name, field in of.fields for leaf in leaves(field, f"{path}.{name}")]
