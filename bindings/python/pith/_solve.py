"""Solving A x = b for SciPy's sparse matrices."""

import sys
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _devices, _native, _views
from ._devices import Device
from ._errors import ConvergenceError
from ._views import View

NO_RTOL = 1e-300  # PITH_NO_RTOL


@dataclass(frozen=True)
class Result:
    """How a solve ended. `residual` is |b - A x| / |b|, and `reason` is why that method was used."""

    stop: str
    iterations: int
    residual: float
    method: str
    preconditioner: str
    reason: str


def _compressed_rows(matrix: Any) -> Any:
    """Sorted and without duplicates, so that neither the bits nor the pattern depend on how it is stored."""
    from scipy import sparse  # it takes long to import, and kernels do not need it

    if not sparse.issparse(matrix) and not isinstance(matrix, np.ndarray):
        raise TypeError(f"A must be a SciPy sparse matrix or array, not a {type(matrix).__name__}")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] >= 2**31:
        raise ValueError(f"A must be square, with fewer than 2**31 rows, but its shape is {matrix.shape}")
    rows = matrix.tocsr() if sparse.issparse(matrix) else sparse.csr_array(matrix)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _narrowed(columns: Any) -> Any:
    """An index that does not fit stays out of range, for the library to refuse."""
    return columns if columns.dtype == np.int32 else columns.clip(-1, 2**31 - 1).astype(np.int32)


def _is_on_gpu(vector: Any) -> bool:
    if isinstance(vector, View):
        return not vector.device.host_memory
    return hasattr(vector, "__dlpack_device__") and _devices.queue_for(vector) is not None


def _working_type(*given: Any) -> Any:
    """Floats only if all are."""
    dtype = np.result_type(*given)
    if dtype.kind not in "biufc" or dtype.itemsize > (16 if dtype.kind == "c" else 8):
        raise TypeError(f"Pith cannot solve in {dtype}")
    return dtype if dtype in (np.float32, np.complex64, np.complex128) else np.dtype(np.float64)


class Solver:
    """A method and a preconditioner that are set up once, for a copy of A, and serve many solves.

    method          "cg", "minres", "bicgstab", "gmres", "fgmres" or "direct"; by default Pith chooses
    preconditioner  "none", "jacobi", "sgs", "chebyshev", "ilu", "ic", "amg" or "lu"; likewise
    rtol, atol      converged is |b - A x| <= rtol |b| or <= atol; by default rtol is 1e-8, or 1e-5 for
                    floats, unless atol is given
    near_null       for "amg": columns that A nearly annihilates, such as the rigid motions
    dtype           of the arithmetic; by default A's, or float64 if that holds integers
    device          by default the fastest

    The other options are those of pith_solver_options in C.
    """

    def __init__(
        self,
        A: Any,  # noqa: N803
        *,
        method: str = "auto",
        preconditioner: str = "auto",
        rtol: float | None = None,
        atol: float = 0,
        max_iterations: int = 10000,
        restart: int = 30,
        degree: int = 0,
        block_size: int = 0,
        near_null: Any = None,
        dtype: Any = None,
        device: str | Device | None = None,
    ) -> None:
        rows = _compressed_rows(A)
        if max_iterations < 1:
            raise ValueError(f"max_iterations must be at least 1, not {max_iterations}")
        self.shape: tuple[int, int] = rows.shape
        self.dtype = _working_type(rows.dtype if dtype is None else dtype)
        self.device = _devices.device(device)
        self.result: Result | None = None  # of the latest solve
        self._lock = threading.Lock()
        self._offsets = _views.array(rows.indptr.astype(np.int64, copy=False), self.device)
        self._columns = _views.array(_narrowed(rows.indices[: rows.nnz]), self.device)
        self._values = self._copied("A", rows.data[: rows.nnz])
        vectors = (
            None
            if near_null is None
            else self._copied("near_null", np.reshape(near_null, (len(near_null), -1)))
        )
        relative = (NO_RTOL if atol > 0 else 0) if rtol is None else rtol or NO_RTOL
        self._solver = _native.Solver(
            self.device._queue,
            *(self._offsets, self._columns, self._values, vectors),
            *(method, preconditioner, relative, atol, max_iterations, restart, degree, block_size),
        )

    def _converted(self, name: str, given: Any) -> Any:
        found = np.asarray(given)
        if not np.can_cast(found.dtype, self.dtype, "same_kind"):
            raise TypeError(
                f"{name} holds {found.dtype}, but the solver works in {self.dtype}; give it a dtype"
            )
        return np.require(found, self.dtype, ["C", "A"])

    def _copied(self, name: str, given: Any) -> View:
        if not _is_on_gpu(given):
            return _views.array(self._converted(name, given), self.device)
        if _views.view(given).dtype != self.dtype:
            raise TypeError(f"{name} is on a GPU, so it must hold {self.dtype}")
        return _views.array(given, self.device)

    def _solve_one(self, b: Any, x0: Any) -> tuple[View, str | None]:
        given = self._copied("b", b)
        x = _views.zeros(given.shape, self.dtype, self.device) if x0 is None else self._copied("x0", x0)
        with self._lock:
            ending, cause = self._solver.solve(given, x)
            self.result = Result(*ending)
        return x, cause

    def solve(self, b: Any, x0: Any = None) -> Any:
        """Returns x, from the guess x0 or from zeros, or raises ConvergenceError.

        b is a vector, or on the host also a column for each solve. One on a GPU gives its own kind.
        """
        is_on_gpu = _is_on_gpu(b)
        b = b if is_on_gpu else np.asarray(b.toarray() if hasattr(b, "toarray") else b)
        shape = tuple(b.shape)
        if shape[:1] != self.shape[:1] or len(shape) > (1 if is_on_gpu else 2):
            raise ValueError(f"b has the shape {shape}, but A has {self.shape[0]} rows")
        if x0 is not None and tuple(np.shape(x0)) != shape:
            raise ValueError(f"x0 has the shape {tuple(np.shape(x0))}, but b has {shape}")
        if is_on_gpu:
            found, cause = self._solve_one(b, x0)
            library: Any = sys.modules[type(b).__module__.partition(".")[0]]
            x = (
                _views.array(found, _views.view(b).device)
                if found.device is not _views.view(b).device
                else found
            )
            return self._unless_failed(
                library.from_dlpack(x) if hasattr(library, "from_dlpack") else x, cause
            )
        if b.ndim == 1:
            found, cause = self._solve_one(b, x0)
            return self._unless_failed(found.numpy(), cause)
        columns = np.zeros(shape, self.dtype) if x0 is None else self._converted("x0", x0).copy()
        for k in range(b.shape[1]):
            found, cause = self._solve_one(b[:, k], columns[:, k])
            columns[:, k] = found.numpy()
            self._unless_failed(columns, cause and f"column {k}: {cause}")
        return columns

    def _unless_failed(self, x: Any, cause: str | None) -> Any:
        if cause is None:
            return x
        error = ConvergenceError(cause)
        error.x, error.result = x, self.result
        raise error

    def refresh(self, A: Any) -> None:  # noqa: N803
        """Takes a matrix with the same pattern and new values, at a fraction of the cost of a new solver."""
        rows = _compressed_rows(A)
        if not np.array_equal(rows.indptr, self._offsets) or not np.array_equal(
            rows.indices[: rows.nnz], self._columns
        ):
            raise ValueError("the pattern of A has changed, so it needs a new solver")
        with self._lock:
            self._values.assign(self._converted("A", rows.data[: rows.nnz]))
            self._solver.refresh()

    def aspreconditioner(self) -> Any:
        """The preconditioner alone, as a LinearOperator for the M of SciPy's own solvers."""
        from scipy.sparse.linalg import LinearOperator

        def apply(r: Any) -> Any:
            if np.iscomplexobj(r) and self.dtype.kind != "c":
                return apply(r.real) + 1j * apply(r.imag)
            given, z = self._copied("r", np.ravel(r)), _views.zeros(self.shape[0], self.dtype, self.device)
            with self._lock:
                self._solver.precondition(given, z)
            return z.numpy()

        return LinearOperator(self.shape, apply, dtype=self.dtype)


def solve(A: Any, b: Any, x0: Any = None, **options: Any) -> Any:  # noqa: N803
    """Returns x such that A x = b, or raises ConvergenceError with the cause.

    A is any square SciPy sparse matrix or array. The options are those of `Solver`.
    """
    rows = _compressed_rows(A)
    b = b if _is_on_gpu(b) or hasattr(b, "toarray") else np.asarray(b)
    dtype = _working_type(rows.dtype, _views.view(b).dtype if _is_on_gpu(b) else b.dtype)
    return Solver(rows, **{"dtype": dtype, **options}).solve(b, x0)
