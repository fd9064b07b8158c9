"""Kernels in plain C, and sparse solvers, with the same bits on CPUs and GPUs.

>>> x = pith.solve(A, b)
>>> pith.compile(text).dot(len(x), x, y)
"""

from . import _native
from ._devices import Device, device, devices, queue_for, steady_types
from ._errors import CompileError, ConvergenceError, Error, exception_for
from ._kernels import Kernel, Kernels, League, compile
from ._solve import Result, Solver, solve
from ._views import View, array, view, zeros

__all__ = [
    "CompileError",
    "ConvergenceError",
    "Device",
    "Error",
    "Kernel",
    "Kernels",
    "League",
    "Result",
    "Solver",
    "View",
    "array",
    "compile",
    "device",
    "devices",
    "solve",
    "view",
    "zeros",
]
__version__ = _native.VERSION

_native.connect(exception_for, queue_for, steady_types)
