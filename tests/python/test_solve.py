"""Solvers from Python, on PITH_DEVICE."""

import signal
import time

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import cg

import pith


def poisson(side):
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side))
    return sparse.csr_array(sparse.kronsum(line, line))


A = poisson(14)
B = np.random.default_rng(1).normal(size=A.shape[0])


def assert_solves(matrix, x, b, tolerance=1e-8):
    assert x.shape == b.shape
    assert np.linalg.norm(matrix @ x - b) <= tolerance * np.linalg.norm(b)


def test_every_format_gives_the_bits_of_the_host():
    expected = pith.solve(A, B, device="serial")
    assert_solves(A, expected, B)
    wide = sparse.csr_array((A.data, A.indices.astype(np.int64), A.indptr.astype(np.int64)))
    formats = [A.asformat(name) for name in ("csc", "coo", "lil", "dok")]
    for matrix in (A, wide, sparse.csr_matrix(A), A.astype(int), A.toarray(), *formats):
        assert np.array_equal(pith.solve(matrix, list(B)), expected)
    for matrix in (A.todia(), A.tobsr((2, 2))):
        assert_solves(A, pith.solve(matrix, B), B)


def test_the_order_of_a_row_changes_neither_bits_nor_pattern():
    backwards = np.lexsort((-A.indices, A.tocoo().row))
    halves = sparse.csr_array((A.data[backwards].repeat(2) / 2, A.indices[backwards].repeat(2), 2 * A.indptr))
    stored = halves.indices.copy()
    solver = pith.Solver(halves)
    assert np.array_equal(solver.solve(B), pith.solve(A, B)) and np.array_equal(halves.indices, stored)
    solver.refresh(2 * A)
    assert_solves(2 * A, solver.solve(B), B)


def test_the_type_follows_both_sides():
    assert pith.solve(A.astype("f4"), B.astype("f4")).dtype == np.float32
    assert_solves(A, pith.solve(A.astype("f4"), B), B)
    assert_solves(A, pith.solve(A, B * (1 + 2j)), B * (1 + 2j))
    with pytest.raises(TypeError, match="give it a dtype"):
        pith.Solver(A).solve(B * 1j)


def test_a_solver_keeps_its_own_matrix_and_takes_new_values():
    mine = A.copy()
    solver = pith.Solver(mine, preconditioner="amg")
    mine.data *= 3
    columns = np.stack([B, B[::-1]], axis=1)
    x = solver.solve(columns)
    assert_solves(A, x, columns)
    assert (solver.result.method, solver.result.preconditioner) == ("cg", "amg")
    solver.solve(B, x0=x[:, 0])
    assert solver.result.iterations == 0
    solver.refresh(mine)
    assert_solves(mine, solver.solve(B), B)
    with pytest.raises(ValueError, match="pattern"):
        solver.refresh(A @ A)


@pytest.mark.parametrize("scale", [1, -1, 1e200])
def test_a_preconditioner_is_an_operator_of_scipy(scale):
    inverse = pith.Solver(scale * A, preconditioner="amg").aspreconditioner() * scale
    steps = []
    x, failure = cg(A, B, M=inverse, callback=steps.append)
    assert not failure and len(steps) < 10
    assert_solves(A, x, B, 1e-5)
    assert_solves(A, inverse @ B, B, 0.3)


def test_a_failure_raises_with_its_cause():
    with pytest.raises(pith.ConvergenceError, match="did not converge") as raised:
        pith.solve(A, B, preconditioner="jacobi", max_iterations=9)
    assert raised.value.result.stop == "max_iterations"
    assert np.linalg.norm(A @ raised.value.x - B) / np.linalg.norm(B) == pytest.approx(
        raised.value.result.residual
    )
    stray = sparse.csr_array((A.data, A.indices.astype(np.int64), A.indptr.astype(np.int64)))
    stray.indices[-1] += 2**32
    for matrix, b, options, error, cause in (
        (stray, B, {}, ValueError, "column"),
        (A, np.ones((3, 0)), {}, ValueError, "196 rows"),
        (A, np.ones((196, 2)), {"x0": np.ones((2, 196))}, ValueError, "x0 has the shape"),
        (sparse.csr_array(np.ones((2, 2))), [1, 2], {}, pith.ConvergenceError, "singular"),
        (A[:5], B, {}, ValueError, "square"),
        (A, B[1:], {}, ValueError, "196 rows"),
        (A, B * np.nan, {}, pith.ConvergenceError, "finite|NaN"),
        (A, B, {"method": "lsqr"}, ValueError, "no method 'lsqr'"),
        (A, B, {"device": "tpu"}, (ValueError, pith.Error), "tpu"),
        ("A.mtx", B, {}, TypeError, "not a str"),
    ):
        with pytest.raises(error, match=cause):
            pith.solve(matrix, b, **options)


def test_an_interruption_ends_a_solve():
    line = sparse.diags(
        [-1.0, 2.0, -1.0], [-1, 0, 1], (1 << (14 if pith.device().name == "check" else 20),) * 2
    )
    solver = pith.Solver(line, method="cg", preconditioner="none", max_iterations=10**9)
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        solver.solve(np.arange(line.shape[0]))
    signal.signal(signal.SIGALRM, earlier)
    assert solver.result is None and time.monotonic() - start > 0.4
    assert not solver.solve(np.zeros(line.shape[0])).any()


@pytest.mark.skipif(not pith.device().name.startswith("cuda"), reason="it needs CUDA")
@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_a_vector_on_the_gpu_gives_its_own_kind(name):
    library = pytest.importorskip(name)
    b = library.from_dlpack(pith.array(B))
    x = pith.solve(A, b)
    assert type(x) is type(b)
    assert np.array_equal(pith.view(x).numpy(), pith.solve(A, B))
