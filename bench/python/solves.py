"""Whole solves to 1e-8 with a random b, from SciPy's matrix to NumPy's x."""

import multiprocessing
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyamg
from contest import Json, result
from scipy import io, sparse
from scipy.sparse.linalg import splu

import pith

PATIENCE = 20  # seconds for a peer to solve a file's system

Solve = Callable[[Any, Any], Any]


def by_pyamg(build: Any, a: Any, b: Any) -> Any:
    is_definite = abs(a - a.conj().T).max() <= 1e-14 * abs(a).max() and a.diagonal().real.min() > 0
    return build(sparse.csr_matrix(a)).solve(
        b, tol=1e-8, maxiter=500, accel="cg" if is_definite else "fgmres"
    )


def by_lu(a: Any, b: Any) -> Any:
    return splu(a.tocsc()).solve(b)


MULTIGRID: dict[str, Solve] = {
    "pyamg-aggregation": partial(by_pyamg, pyamg.smoothed_aggregation_solver),
    "pyamg-classical": partial(by_pyamg, pyamg.ruge_stuben_solver),
}


def measure(solve: Solve, a: Any, b: Any, seconds: float) -> tuple[list[float], str]:
    """The times of up to five solves, and why the answer is wrong if it is."""
    samples: list[float] = []
    while len(samples) < 5 and sum(samples) <= seconds:
        start = time.perf_counter()
        try:
            x = solve(a, b)
        except (RuntimeError, ValueError, TypeError) as error:
            return [], str(error).partition("\n")[0]
        samples.append(time.perf_counter() - start)
    residual = np.linalg.norm(b - a @ x) / np.linalg.norm(b)
    return samples, "" if residual <= 1.5e-8 else f"the residual is {residual:.2g} of b"


def measure_apart(solve: Solve, a: Any, b: Any, seconds: float) -> tuple[list[float], str]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(measure, (solve, a, b, seconds)).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return [], f"it took over {PATIENCE} s"


def contest(
    name: str, a: Any, devices: Sequence[pith.Device], peers: dict[str, Solve], timer: Any
) -> list[Json]:
    """The peers' times on the host stand against each device. Pith's first solve only warms up."""
    b = np.random.default_rng(1).normal(size=a.shape[0]).astype(a.dtype)
    theirs = {peer: timer(solve, a, b, 0.5) for peer, solve in peers.items()}
    results = []
    for device in devices:
        ours = partial(pith.solve, device=device)
        measure(ours, a, b, 0)
        for who, found in {"pith": measure(ours, a, b, 1), **theirs}.items():
            results.append(result("solve-from-python", {"variant": name}, device, who, *found))
    return results


def poisson(devices: Sequence[pith.Device]) -> list[Json]:
    grids = {"poisson2d:1000": (1000, 1000), "poisson3d:100": (100, 100, 100)}
    matrices = ((name, pyamg.gallery.poisson(grid, format="csr")) for name, grid in grids.items())
    return [found for name, a in matrices for found in contest(name, a, devices, MULTIGRID, measure)]


def system(path: Path, devices: Sequence[pith.Device]) -> list[Json]:
    a = sparse.csr_array(io.mmread(path)) * 1.0
    return contest(path.stem, a, devices, {"scipy-lu": by_lu, **MULTIGRID}, measure_apart)
