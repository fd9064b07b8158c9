"""Pith's element types as NumPy's."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native

DType = np.dtype[Any]

NAMES = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "cf32", "cf64")
SCALARS = tuple(np.dtype(code) for code in "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8 c8 c16".split())  # noqa: SIM905


def layout_of(described: Any) -> DType:
    """Of a type in the build step's interface."""
    if isinstance(described, str):
        return np.dtype(bool) if described == "bool" else SCALARS[NAMES.index(described)]
    if "element" in described:
        return np.dtype((layout_of(described["element"]), described["length"]))
    fields = described["fields"]
    return np.dtype(
        {
            "names": [field["name"] for field in fields],
            "formats": [layout_of(field["type"]) for field in fields],
            "offsets": [field["offset"] for field in fields],
            "itemsize": described["bytes"],
        }
    )


def named_layout(name: str, described: Any) -> DType:
    """Pith knows a struct by its name, which the dtype then carries."""
    layout = layout_of(described)
    if isinstance(described, str):
        return layout
    code = _native.struct_type(name, layout.itemsize, described.get("alignment", layout.base.alignment))
    return np.dtype(layout, metadata={"pith": code})


def code_of(given: DTypeLike) -> int:
    dtype = np.dtype(given)
    if dtype.metadata and "pith" in dtype.metadata:
        return int(dtype.metadata["pith"])
    if dtype != np.bool_ and dtype not in SCALARS:
        raise TypeError(f"Pith has no type {dtype}; for a struct, take one of Kernels.dtypes")
    return 1 + SCALARS.index(np.dtype(np.uint8) if dtype == np.bool_ else dtype)
