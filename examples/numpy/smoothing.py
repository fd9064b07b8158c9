"""Runs a Pith kernel on NumPy's own memory.

Usage: python3 smoothing.py build/examples/numpy/libsmoothing.so
"""

import ctypes
import sys

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float64]
Pair = ctypes.c_int64 * 2


class Array(ctypes.Structure):
    """`array` in bridge.c."""

    _fields_ = (("data", ctypes.c_void_p), ("extent", Pair), ("stride", Pair))


def describe(grid: Grid) -> Array:
    """Where the elements lie. Pith itself refuses negative and overlapping strides."""
    if grid.dtype != np.float64 or grid.ndim != 2 or not grid.flags.aligned:
        raise TypeError("the kernel takes aligned two-dimensional arrays of float64")
    return Array(grid.ctypes.data, Pair(*grid.shape), Pair(*(step // grid.itemsize for step in grid.strides)))


class Smoother:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)  # whose calls release the interpreter's lock
        self.library.pith_error_message.restype = ctypes.c_char_p

    def smooth(self, grid: Grid, out: Grid) -> float:
        """Writes the mean of each inner point's four neighbours to `out`, and returns the largest change."""
        source, target, change = describe(grid), describe(out), ctypes.c_double()
        if out.shape != (grid.shape[0] - 2, grid.shape[1] - 2) or not out.flags.writeable:
            raise ValueError("out must be writeable, and have the shape of the grid's interior")
        if self.library.smooth_arrays(ctypes.byref(source), ctypes.byref(target), ctypes.byref(change)):
            raise ValueError(self.library.pith_error_message().decode())
        return change.value


def main(library: str) -> None:
    """Jacobi's method for a plate with one hot edge."""
    smoother = Smoother(library)
    now, later = np.zeros((2, 33, 33))
    now[0] = later[0] = 100
    while smoother.smooth(now, later[1:-1, 1:-1]) > 1e-6:
        now, later = later, now
    print(f"the centre is at {later[16, 16]:.2f} degrees")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
