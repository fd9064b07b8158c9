"""What a failure raises."""

from typing import Any


class Error(RuntimeError):
    """A device is absent or has failed, or a kernel's assertion has."""


class CompileError(Error):
    """The kernels were rejected. The message quotes their lines."""


class ConvergenceError(Error):
    """A solve stopped short of its tolerance. `x` is its best iterate, and `result` says how it ended."""

    x: Any
    result: Any


def exception_for(status: int) -> type[Exception]:
    known: dict[int, type[Exception]] = {1: ValueError, 2: MemoryError, 4: CompileError, 8: ConvergenceError}
    return known.get(status, Error)
