"""What a launch costs, and ten of bench/loops against the same statements in Numba."""

import math
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from contest import Json, result, take_turns

import pith

LOOPS = Path(__file__).resolve().parent.parent / "loops"


@dataclass(frozen=True)
class Loop:
    """`body` is Numba's. Its last array is the output that is compared."""

    file: str
    kernel: str
    ranges: dict[str, range]
    arguments: dict[str, Any]
    body: str


def everyday_loops() -> Iterator[Loop]:
    draw = np.random.default_rng(1)

    def reals(names: str, *shape: int, dtype: Any = np.float64) -> dict[str, Any]:
        return dict.fromkeys(names.split(), (draw.random(shape) + 0.5).astype(dtype))

    n = 900
    yield Loop(
        "algebra", "gemm", {"i": range(n), "j": range(n)},
        {"m": n, "n": n, "alpha": 1.5, "beta": 0.6} | reals("a b c", n, n),
        """
        total = 0.0
        for k in range(m):
            total += a[i, k] * b[k, j]
        c[i, j] = alpha * total + beta * c[i, j]
        """,
    )  # fmt: skip
    n = 6000
    yield Loop(
        "algebra", "gesummv", {"i": range(n)},
        {"n": n, "alpha": 1.5, "beta": 1.2} | reals("a b", n, n) | reals("x y", n),
        """
        ax = bx = 0.0
        for j in range(n):
            ax += a[i, j] * x[j]
            bx += b[i, j] * x[j]
        y[i] = alpha * ax + beta * bx
        """,
    )  # fmt: skip
    yield Loop(
        "stencils", "jacobi_2d", dict.fromkeys("ij", range(1, n - 1)), {"n": n} | reals("a b", n, n),
        "b[i, j] = 0.2 * (a[i, j] + a[i, j - 1] + a[i, j + 1] + a[i - 1, j] + a[i + 1, j])",
    )  # fmt: skip
    n = 330
    yield Loop(
        "stencils", "heat_3d", dict.fromkeys("ijk", range(1, n - 1)), {"r": 0.12} | reals("a b", n, n, n),
        """
        c = a[i, j, k]
        b[i, j, k] = (c + r * (a[i + 1, j, k] - 2 * c + a[i - 1, j, k])
            + r * (a[i, j + 1, k] - 2 * c + a[i, j - 1, k]) + r * (a[i, j, k + 1] - 2 * c + a[i, j, k - 1]))
        """,
    )  # fmt: skip
    n = 18_000_000
    yield Loop(
        "livermore", "equation_of_state", {"k": range(n - 6)},
        {"q": 0.3, "r": 0.7, "t": 0.4} | reals("u y z x", n),
        """
        x[k] = u[k] + r * (z[k] + r * y[k]) + t * (
            u[k + 3] + r * (u[k + 2] + r * u[k + 1]) + t * (u[k + 6] + q * (u[k + 5] + q * u[k + 4])))
        """,
    )  # fmt: skip
    yield Loop(
        "livermore", "planck_distribution", {"k": range(n)}, reals("u", n) | reals("v x y w", n),
        """
        y[k] = u[k] / v[k]
        w[k] = x[k] / (math.exp(y[k]) - 1)
        """,
    )  # fmt: skip
    yield Loop(
        "particles", "indirect_gather", {"i": range(n)},
        {"cell": draw.integers(n // 10, size=n, dtype=np.int32)} | reals("field", n // 10) | reals("felt", n),
        "felt[i] = field[cell[i]]",
    )  # fmt: skip
    start = np.concatenate([[0], draw.integers(37, size=n // 20).cumsum()]).astype(np.int32)
    yield Loop(
        "meshes", "csr_product", {"i": range(n // 20)},
        {"start": start, "column": draw.integers(n // 20, size=start[-1], dtype=np.int32)}
        | reals("value", start[-1]) | reals("x y", n // 20),
        """
        total = 0.0
        for k in range(start[i], start[i + 1]):
            total += value[k] * x[column[k]]
        y[i] = total
        """,
    )  # fmt: skip
    n = 17000
    yield Loop(
        "particles", "all_pairs", {"i": range(n)},
        {"n": n, "softening": 1e-4} | reals("x", n) | reals("y", n) | reals("z mass ax ay az", n),
        """
        sx = sy = sz = 0.0
        for j in range(n):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            r2 = dx * dx + dy * dy + dz * dz + softening
            pull = mass[j] / (r2 * math.sqrt(r2))
            sx, sy, sz = sx + pull * dx, sy + pull * dy, sz + pull * dz
        ax[i], ay[i], az[i] = sx, sy, sz
        """,
    )  # fmt: skip
    n = 4000
    yield Loop(
        "images", "convolve_clamped", {"y": range(n), "x": range(n)},
        {"m": n, "n": n, "radius": 2} | reals("weight", 5, 5, dtype="f4")
        | reals("image filtered", n, n, dtype="f4"),
        """
        total = float32(0)
        for dy in range(-2, 3):
            for dx in range(-2, 3):
                row, column = min(max(int64(y) + dy, 0), m - 1), min(max(int64(x) + dx, 0), n - 1)
                total += weight[dy + 2, dx + 2] * image[row, column]
        filtered[y, x] = total
        """,
    )  # fmt: skip


def in_numba(loop: Loop, on_cuda: bool) -> Callable[..., None]:
    """A CPU has a prange over the first index, and CUDA a thread for each iteration."""
    numba = import_module("numba")
    cuda = import_module("numba.cuda") if on_cuda else None
    spans = list(loop.ranges.items())
    if cuda:
        heads = [f"{', '.join(reversed(loop.ranges))} = cuda.grid({len(spans)})"]
        heads += ["if " + " and ".join(f"{r.start} <= {i} < {r.stop}" for i, r in spans) + ":"]
    else:
        heads = [
            f"{' ' * d}for {i} in {'' if d else 'p'}range({r.start}, {r.stop}):"
            for d, (i, r) in enumerate(spans)
        ]
    body = textwrap.indent(textwrap.dedent(loop.body), " " * 4)
    scope = {
        "math": math,
        "cuda": cuda,
        "prange": numba.prange,
        "float32": numba.float32,
        "int64": numba.int64,
    }
    exec(f"def f({', '.join(loop.arguments)}):\n" + textwrap.indent("\n".join([*heads, body]), " "), scope)
    if not cuda:
        return numba.njit(parallel=True, error_model="numpy")(scope["f"])  # type: ignore[no-any-return]
    block = ((256,), (32, 8), (32, 8, 1))[len(spans) - 1]
    grid = tuple(-(-r.stop // size) for (_, r), size in zip(reversed(spans), block, strict=True))
    return cuda.jit(scope["f"])[grid, block]  # type: ignore[no-any-return]


def loops(device: pith.Device) -> Iterator[Json]:
    """Each side has its own kind of array, so that neither pays to convert one."""
    cuda = import_module("numba.cuda") if device.is_gpu else None
    for loop in everyday_loops():
        kernel = getattr(pith.compile((LOOPS / f"{loop.file}.h").read_text()), loop.kernel)
        given = list(loop.arguments.values())
        ours = [pith.array(x, device) if isinstance(x, np.ndarray) else x for x in given]
        theirs: list[Any] = [
            (cuda.to_device(x) if cuda else x.copy()) if isinstance(x, np.ndarray) else x for x in given
        ]
        calls = {
            "pith": partial(kernel, tuple(loop.ranges.values()), *ours),
            "numba": partial(in_numba(loop, device.is_gpu), *theirs),
        }
        for call in calls.values():
            call()
        a, b = ours[-1].numpy(), theirs[-1].copy_to_host() if cuda else theirs[-1]
        agree = np.abs(a - b).max() <= (1e-5 if a.dtype == np.float32 else 1e-10) * np.abs(b).max()
        for name, samples in take_turns(calls, cuda.synchronize if cuda else device.wait).items():
            yield result(loop.kernel, {}, device, name, samples, "" if agree else "the answers differ")


def launches(device: pith.Device) -> Iterator[Json]:
    """An axpy of one element, given the library's own arrays and then views of them."""
    axpy = pith.compile(
        "PITH_FOR(f, i, (VALUE, double, a), (IN, double, x), (INOUT, double, y)) { y[i] += a * x[i]; }"
    ).f
    library: Any = import_module("cupy") if device.is_gpu else np
    for variant in ("arrays", "views"):
        x, ours, theirs = library.ones(1), library.zeros(1), library.zeros(1)
        given = [x, ours] if variant == "arrays" else [pith.array(x, device), pith.array(ours, device)]
        calls: dict[str, Callable[[], object]] = {"pith": partial(axpy, 1, 2.0, *given)}
        if device.is_gpu:
            text = 'extern "C" __global__ void f(double a, const double *x, double *y) { *y += a * *x; }'
            calls["cupy"] = partial(library.RawKernel(text, "f"), (1,), (1,), (2.0, x, theirs))
        for name, samples in take_turns(calls, device.wait).items():
            total = pith.view(given[1] if name == "pith" else theirs).numpy()[0]
            yield result(
                "launch", {"variant": variant}, device, name, samples, "" if total > 2 else "it did not run"
            )
