"""Kernels from Python, on PITH_DEVICE."""

import array
import gc
import os
import subprocess
import sys
import threading
import time
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

import pith

TEXT = """
typedef struct { double mass; float place[3]; int16_t kind; } particle;
PITH_VIEWS(pair, (IN, double, from), (OUT, double, to), (VALUE, double, scale));

PITH_REDUCE(dot, i, (SUM, double, sum), (IN, double, x), (IN, double, y)) { *sum += x[i] * y[i]; }
PITH_FOR(axpy, i, (VALUE, double, a), (IN, double, x), (INOUT, double, y)) { y[i] += a * x[i]; }
PITH_FOR_2D(number, i, j, (OUT, int32_t, grid, RANK(2))) { PITH_AT(grid, i, j) = (int32_t)(10 * i + j); }
PITH_FOR(scale_pair, i, (VIEWS, pair, p)) { p.to[i] = p.scale * p.from[i]; }
PITH_FOR(grow, i, (VALUE, particle, by), (INOUT, particle, all)) { all[i].mass += by.mass + by.place[2]; }
PITH_FOR(insist, i, (IN, double, x)) { PITH_ASSERT(x[i] >= 0); }

PITH_REDUCE(echo, i, (MIN, int8_t, a), (MAX, uint64_t, b), (SUM, pith_cf32, c), (ALL, bool, d),
            (MINLOC, pith_loc_f64, e), (VALUE, int8_t, p), (VALUE, uint64_t, q), (VALUE, pith_cf32, r),
            (VALUE, bool, s))
{
    *a = p;
    *b = q;
    *c = pith_add(*c, r);
    *d = *d && s;
    *e = pith_minloc(*e, (double)-i, i);
}

PITH_REDUCE(tally, i, (SUM, int32_t, counts, ELEMENTS(3))) { counts[i % 3] += 1; }

PITH_TEAM(flip, team, (INOUT, double, x), (SCRATCH, double, staged))
{
    PITH_TEAM_FOR(team, j, 4) staged[j] = x[4 * pith_league_rank(team) + j];
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, 4) x[4 * pith_league_rank(team) + j] = staged[3 - j];
}

PITH_REDUCE(spin, i, (MAX, uint64_t, last), (VALUE, int64_t, turns))
{
    uint64_t state = 1;
    for (int64_t k = 0; k < turns; k++)
        state = (state ^ state >> 7) * 0x9E3779B97F4A7C15U;
    *last = pith_max(*last, state);
}
"""

once = pytest.mark.skipif(pith.device().name != "openmp", reason="it does not depend on the device")
on_cuda = pytest.mark.skipif(not pith.device().name.startswith("cuda"), reason="it needs CUDA")


@pytest.fixture(scope="module")
def k():
    return pith.compile(TEXT)


def test_a_reduction_has_the_bits_of_the_host(k):
    x, y = np.random.default_rng(1).normal(size=(2, 5000))
    assert k.dot(len(x), pith.array(x), pith.array(y)) == k.dot(len(x), x, y, device="serial")
    assert k.dot(range(3, 9), x, y) == pytest.approx(x[3:9] @ y[3:9], rel=1e-14)
    assert k.dot(range(9, 3), x, y) == 0


def test_values_and_results_keep_their_types(k):
    a, b, c, d, e = k.echo(4, -128, 2**64 - 1, 1 + 2j, True)
    assert (a, b, c, d, e["value"], e["index"]) == (-128, 2**64 - 1, 4 + 8j, True, -3, 3)
    assert k.tally(10).tolist() == [4, 3, 3]
    for p, q, error in ((128, 0, OverflowError), (0, -1, OverflowError), (1.5, 0, TypeError)):
        with pytest.raises(error):
            k.echo(4, p, q, 0, True)


def test_structs_leagues_and_names(k):
    x, y = pith.array(np.arange(8.0)), pith.zeros(8)
    for pair in (
        (x, y, 2),
        {"from": x, "to": y, "scale": 2},
        SimpleNamespace(**{"from": x, "to": y, "scale": 2}),
    ):
        y.assign(np.zeros(8))
        k.scale_pair(8, pair)
        assert y.numpy().tolist() == list(range(0, 16, 2))
    k.flip(pith.League(2, 4), x, staged=4)
    assert x.numpy().tolist() == [3, 2, 1, 0, 7, 6, 5, 4]
    particles = pith.zeros(3, k.dtypes["particle"])
    k.grow(range(1, 3), {"mass": 1, "place": (0, 0, 0.5), "kind": 7}, particles)
    on_host = particles.numpy()
    k.grow(1, (4, (0, 0, 0), 0), on_host)
    assert on_host["mass"].tolist() == [4, 1.5, 1.5]


def test_an_assertion_raises(k):
    with pytest.raises(pith.Error, match=r"x\[i\] >= 0"):
        k.insist(1, pith.array([-1.0]))
        pith.device().wait()


@once
def test_arrays_are_shared_in_any_layout(k):
    whole = np.zeros((8, 9), np.int32)
    for part in (whole[:3, :4], whole[4:, ::3].T, whole[3:4, 5:], whole[0, 4:8, None], whole[:0]):
        k.number(part.shape, part)
        assert np.array_equal(part, np.add.outer(10 * np.arange(part.shape[0]), np.arange(part.shape[1])))
    y = array.array("d", [1, 2])
    k.axpy(2, 3, np.ones(2), y)
    assert y.tolist() == [4, 5]


class OnlyDlpack:
    def __init__(self, inner):
        self.__dlpack__, self.__dlpack_device__ = inner.__dlpack__, inner.__dlpack_device__


@once
def test_dlpack_shares_both_ways_and_keeps_memory_alive(k):
    x = np.ones(4)
    k.axpy(4, 2, np.ones(4), OnlyDlpack(x))
    alive, shared = weakref.ref(x), np.from_dlpack(pith.view(OnlyDlpack(x)))
    assert np.shares_memory(shared, x)
    del x
    assert shared.tolist() == [3] * 4 and alive() is not None
    del shared
    assert alive() is None


@once
def test_mistakes_raise_and_change_nothing(k):
    x, y, fixed = np.ones(4), np.ones(4), np.ones(4)
    fixed.flags.writeable = False
    for arguments, error, cause in (
        ((4, 1, x.astype("f4"), y), TypeError, "'x' must hold f64, not f32"),
        ((4, 1, x.astype(">f8"), y), TypeError, "order of bytes"),
        ((4, 1, [1.0] * 4, y), TypeError, "not a list"),
        ((4, "1", x, y), TypeError, "real number"),
        ((4, 1, x, fixed), ValueError, "read-only"),
        ((3, 1, y[1:], y[:3]), ValueError, "overlap"),
        ((4, 1, x[::-1], y), ValueError, "stride"),
        ((5, 1, x, y), ValueError, "4"),
        ((range(0, 4, 2), 1, x, y), ValueError, "step"),
        (((2, 2), 1, x, y), TypeError, "1 dimensions"),
        ((4, 1, x), TypeError, "3 more arguments"),
        ((4, 1, x, pith.zeros(4, device="check")), ValueError, "'x' is not on check"),
    ):
        with pytest.raises(error, match=cause):
            k.axpy(*arguments)
    assert k.dot(4, fixed, y) == 4
    with pytest.raises(AttributeError, match="only dot, axpy"):
        k.dots(4, x, y)


@once
@pytest.mark.parametrize("mistake", ["x[i] = absent;", "x[i] = 1 +;", "x[i] = rand();"])
def test_a_build_error_shows_the_line(mistake):
    with pytest.raises(pith.CompileError) as raised:
        pith.compile(f"PITH_FOR(f, i, (OUT, double, x))\r\n{{\r\n    {mistake}\r\n}}")
    assert "line 3: " in str(raised.value) and mistake in str(raised.value)


@once
def test_the_cache_follows_headers_and_outlasts_damage(tmp_path):
    spy = tmp_path / "cc"
    spy.write_text(f'#!/bin/sh\necho >>used\nexec {os.environ.get("CC", "cc")} "$@"\n')
    spy.chmod(0o755)
    text = '#include "my size.h"\nPITH_REDUCE(f, i, (SUM, int, s)) { *s += SIZE; }'

    def run():
        (tmp_path / "used").unlink(missing_ok=True)
        environment = os.environ | {"CC": str(spy), "PITH_CACHE_DIR": str(tmp_path / "cache")}
        program = f"import pith; print(pith.compile({text!r}).f(1))"
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
        return int(printed), (tmp_path / "used").exists()

    (tmp_path / "my size.h").write_text("#define SIZE 3")
    assert [run(), run()] == [(3, True), (3, False)]
    (tmp_path / "my size.h").write_text("#define SIZE 4")
    assert run() == (4, True)
    next(tmp_path.glob("cache/*/*/*.so")).write_bytes(b"\x7fELF")
    assert run() == (4, True)
    assert pith.compile(TEXT) is pith.compile(TEXT)


@once
@pytest.mark.parametrize("way", ["cwd", "CPATH", "C_INCLUDE_PATH"])
def test_the_cache_follows_the_search_path(tmp_path, monkeypatch, way):
    text = "#include <size.h>\nPITH_REDUCE(f, i, (SUM, int, s)) { *s += SIZE; }"
    for size in (3, 4):
        folder = tmp_path / str(size)
        folder.mkdir()
        (folder / "size.h").write_text(f"#define SIZE {size}")
        if way == "cwd":
            monkeypatch.chdir(folder)
        else:
            monkeypatch.setenv(way, str(folder))
        assert pith.compile(text).f(1) == size


@once
def test_other_threads_run_during_a_launch(k):
    """A launch that held the lock would keep this thread asleep until it ended."""
    worker = threading.Thread(target=k.spin, args=(1, 200_000_000))
    worker.start()
    naps = 0
    while worker.is_alive():
        time.sleep(0.001)
        naps += 1
    assert naps > 10


@on_cuda
@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_work_keeps_its_place_in_a_stream(k, name):
    library = pytest.importorskip(name)
    stream = library.cuda.Stream(non_blocking=True) if name == "cupy" else library.cuda.Stream()
    place = {"device": "cuda"} if name == "torch" else {}
    n = 1 << 24
    with stream if name == "cupy" else library.cuda.stream(stream):
        y = library.zeros(n, dtype=library.float64, **place)
        for given in [y, pith.view(y)] * 10:
            y += 1
            k.axpy(n, 1, library.ones_like(y) + y, given)
            y /= 2
        assert float(y.min()) == float(y.max()) == 30
        own = pith.zeros(n)
        k.axpy(n, 2, y, own)
    shared = library.from_dlpack(own)
    assert float(shared[-1]) == 60
    shared += 1
    assert k.dot(1, own, own) == 61**2


@on_cuda
def test_an_array_that_changes_between_launches_is_read_again(k):
    cupy, torch = pytest.importorskip("cupy"), pytest.importorskip("torch")
    grid = cupy.zeros((2, 6), np.int32)
    for shape in ((2, 6), (2, 6), (6, 2), (2, 6)):
        grid.shape = shape
        k.number(shape, grid)
        assert np.array_equal(grid.get(), np.add.outer(10 * np.arange(shape[0]), np.arange(shape[1])))
    x, y = torch.ones(2, 4, dtype=torch.float64, device="cuda")
    for scale in (2, 3):
        y.set_(scale * x)
        assert k.dot(4, x, y) == 4 * scale
    with pytest.raises(ValueError, match="'y' is not on cuda"):
        k.dot(4, x, y.cpu())


@on_cuda
def test_known_arrays_follow_the_current_stream(k):
    cupy = pytest.importorskip("cupy")
    n = 1 << 24
    x, y = cupy.ones(n), cupy.zeros(n)
    for stream in [cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream.ptds, cupy.cuda.Stream.null] * 3:
        cupy.cuda.Device().synchronize()
        with stream:
            y.fill(0)
            for _ in range(10):
                y += 1
                k.axpy(n, 2, x, y)
            assert float(y.min()) == float(y.max()) == 30


@on_cuda
def test_an_array_outlives_its_launch(k):
    torch = pytest.importorskip("torch")
    x, y = torch.ones(1000, dtype=torch.float64, device="cuda"), pith.zeros(1000)
    pith.device().wait()
    alive = weakref.ref(x)
    k.axpy(1000, 1, x, y)
    del x
    gc.collect()
    assert alive() is not None
    pith.device().wait()
    assert alive() is None
