#!/usr/bin/env python3
"""Compares random kernels on Pith's devices, bit for bit, with the same text compiled as plain C.

Kernel number S is the same in every run, so `--seed S --kernels 1` repeats it alone.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from c_types import leaves
from expressions import ITERATIONS, PRELUDE
from kernels import CELLS, Generator, Kernel, observe

INCLUDE = Path(__file__).resolve().parents[2] / "include"
SKIPPED = 77
LEVELS = {"0": (["--debug"], "-O0"), "1": (["--debug"], "-O1"), "3": ([], "-O3")}

# PLAIN(k) declares the body of the kernel k as a function, for a compiler that sees nothing of Pith's.
HEADER = f"""\
#define PLAIN(k) void k##_plain(long i, k##_record given, const uint64_t *bits, const double *reals, \\
                                k##_record *records, k##_cell *cells, uint64_t *out)
#ifdef WITHOUT_PITH
#define PITH_FOR(k, ...) PLAIN(k)
#else
#include <pith/kernel.h>
#endif
{PRELUDE}
"""

DRIVER = (
    f"enum {{ N = {ITERATIONS}, CELLS = {CELLS}, SKIPPED = {SKIPPED} }};"
    + r"""
#include "kernels.h"
#include <pith/pith.h>
#include <stdio.h>

static pith_device *device;
static uint64_t state, bits[N];
static double reals[N];
static pith_view *views[5];

static uint64_t draw(void) { state = mix(state, 1); return state ^ state >> 32; }

static uint64_t draw_integer(void)
{
    const uint64_t x = draw(), edge = (uint64_t)1 << (draw() % 8 * 8 + 7);
    const uint64_t kinds[] = {x, x, x % 8, -(x % 8), x >> draw() % 64, edge, edge - 1, -edge};
    return kinds[draw() % 8];
}

static double draw_real(void)
{
    static const double edges[] = {0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-1070, 0x1p-140, 1e300};
    const double x = (double)(int64_t)draw() * 0x1p-63;
    const double kinds[] = {x, x, x * 100, x * 1e5, x * 1e12, floor(x * 20) / 2, x * 1e-9, edges[draw() % 8]};
    return kinds[draw() % 8];
}

static void check(pith_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", pith_error_message());
        exit(status == PITH_ERROR_UNAVAILABLE && !device ? SKIPPED : EXIT_FAILURE);
    }
}

#define SEND(v, T, count, from) \
    check(pith_view_create(device, #from, PITH_TYPE(T), PITH_SHAPE(count), &views[v])); \
    check(pith_view_write(views[v], PITH_TYPE(T), count, from))

#define COMPARE(k, seed) do { \
    static k##_record given, records[N], plain_records[N]; \
    static k##_cell cells[N * CELLS], plain_cells[N * CELLS]; \
    static uint64_t out[N], plain_out[N]; \
    PLAIN(k); \
    state = seed; \
    k##_fill(&given, cells); \
    for (int i = 0; i < N; ++i) \
        bits[i] = draw_integer(), reals[i] = draw_real(), k##_fill(&records[i], &cells[CELLS * i]); \
    memcpy(plain_records, records, sizeof records); \
    memcpy(plain_cells, cells, sizeof cells); \
    for (int i = 0; i < N; ++i) \
        k##_plain(i, given, bits, reals, plain_records, plain_cells, plain_out); \
    SEND(0, uint64_t, N, bits); SEND(1, double, N, reals); SEND(2, k##_record, N, records); \
    SEND(3, k##_cell, N * CELLS, cells); SEND(4, uint64_t, N, out); \
    check(k(pith_device_queue(device), pith_range(0, N), given, views[0], views[1], views[2], views[3], \
            views[4])); \
    check(pith_view_read(views[2], PITH_TYPE(k##_record), N, records)); \
    check(pith_view_read(views[3], PITH_TYPE(k##_cell), N * CELLS, cells)); \
    check(pith_view_read(views[4], PITH_TYPE(uint64_t), N, out)); \
    int wrong = 0; \
    for (int i = 0; i < N; ++i) \
        wrong += k##_digest(out[i], &records[i], &cells[CELLS * i]) != \
                 k##_digest(plain_out[i], &plain_records[i], &plain_cells[CELLS * i]); \
    printf("%d\n", wrong); \
    for (int v = 0; v < 5; ++v) \
        pith_view_release(views[v]); \
} while (0)
"""
)


@dataclass(frozen=True)
class Batch:
    build: Path
    compiler: list[str]
    libraries: list[str]
    devices: list[str]
    seeds: range
    level: str


class StepError(Exception):
    pass


class NoDeviceError(Exception):
    pass


def driver(kernels: list[Kernel]) -> str:
    """A program that prints, for each kernel, how many iterations differ on the device that it is given."""
    lines = [DRIVER]
    for kernel in kernels:
        parts = leaves(kernel.record, "(*record)") + [(f"cells[{k}]", kernel.cell) for k in range(CELLS)]
        parameters = f"{kernel.name}_record *record, {kernel.name}_cell *cells"
        lines += [f"static void {kernel.name}_fill({parameters}) {{"]
        lines += [f"{text} = draw_{'real' if of.real else 'integer'}();" for text, of in parts]
        lines += [f"}}\nstatic uint64_t {kernel.name}_digest(uint64_t h, {parameters}) {{"]
        lines += [*(observe(*part) for part in parts), "return h; }"]
    lines += ["int main(int argc, char **argv) {", "check(pith_device_open(argv[1], &device));"]
    lines += [f"COMPARE({kernel.name}, {kernel.seed});" for kernel in kernels]
    return "\n".join([*lines, "pith_device_close(device);", "}\n"])


def execute(folder: Path, *command: str | Path) -> str:
    try:
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    except subprocess.TimeoutExpired as error:
        raise StepError(str(error)) from error
    if ran.returncode == SKIPPED:
        raise NoDeviceError(ran.stderr)
    if ran.returncode:
        raise StepError(f"{shlex.join(map(str, command))} ended with {ran.returncode}:\n{ran.stderr[:3000]}")
    return ran.stdout


def compare(batch: Batch, kernels: list[Kernel], folder: Path) -> list[tuple[Kernel, str]]:
    (folder / "kernels.h").write_text(HEADER + "\n".join(kernel.text for kernel in kernels))
    (folder / "main.c").write_text(driver(kernels))
    options, level = LEVELS[batch.level]
    cc = [*batch.compiler, "-w", f"-I{INCLUDE}", "-ffp-contract=off"]
    execute(folder, batch.build / "pith-kernels", *options, "kernels.h", "-o", "kernels.o", "--", *cc, level)
    # Without -frounding-math, gcc gives 0.0 - (double)0 a minus sign.
    execute(folder, *cc, "-DWITHOUT_PITH", "-frounding-math", "-c", "-x", "c", "kernels.h", "-o", "plain.o")
    execute(
        folder,
        *cc,
        "main.c",
        "kernels.o",
        "plain.o",
        batch.build / "libpith.a",
        *batch.libraries,
        "-o",
        "main",
    )
    return [
        (kernel, f"{wrong} of {ITERATIONS} iterations differ on {device}")
        for device in batch.devices
        for kernel, wrong in zip(kernels, execute(folder, folder / "main", device).split(), strict=True)
        if wrong != "0"
    ]


def failures(batch: Batch, kernels: list[Kernel] | None = None) -> list[tuple[Kernel, str]]:
    """What fails to build or to run is halved until the kernels at fault stand alone."""
    kernels = kernels or [Generator(seed).kernel() for seed in batch.seeds]
    try:
        with tempfile.TemporaryDirectory(prefix="pith-random-") as folder:
            return compare(batch, kernels, Path(folder))
    except StepError as error:
        half = len(kernels) // 2
        found = failures(batch, kernels[:half]) + failures(batch, kernels[half:]) if half else []
        return found or [(kernel, str(error)) for kernel in kernels]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds pith-kernels and libpith.a")
    parser.add_argument("--seed", type=int, default=1, help="the number of the first kernel")
    parser.add_argument("--kernels", type=int, default=25)
    parser.add_argument("--devices", default="serial", help="separated by commas")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--batch", type=int, default=25, help="kernels in a file")
    parser.add_argument(
        "--levels", default="3,0,1,0,0,1,0,0", help="optimisation of each batch in turn: 0, 1 or 3"
    )
    parser.add_argument("--cc", default=os.environ.get("CC", "cc"), help="the compiler and its flags")
    parser.add_argument("--libraries", default="-fopenmp -pthread -lm -lz -ldl", help="what libpith.a needs")
    parser.add_argument("--print", action="store_true", help="only print the kernel file")
    given = parser.parse_args()
    seeds, levels = range(given.seed, given.seed + given.kernels), given.levels.split(",")
    if given.seed < 0 or min(given.kernels, given.batch, given.jobs) < 1 or not set(levels) <= set(LEVELS):
        parser.error("counts are positive, a seed is not negative, and a level is 0, 1 or 3")
    if given.print:
        print(HEADER + "\n".join(Generator(seed).kernel().text for seed in seeds))
        return 0

    shared = (
        given.build.resolve(),
        shlex.split(given.cc),
        shlex.split(given.libraries),
        given.devices.split(","),
    )
    batches = [
        Batch(*shared, seeds[first : first + given.batch], levels[k % len(levels)])
        for k, first in enumerate(range(0, len(seeds), given.batch))
    ]
    failed: set[int] = set()
    with ProcessPoolExecutor(given.jobs) as pool:
        try:
            for batch, found in zip(batches, pool.map(failures, batches), strict=True):
                for kernel, reason in found:
                    print(f"FAILED --seed {kernel.seed} --kernels 1 --levels {batch.level}: {reason}")
                    print(kernel.text if kernel.seed not in failed and len(failed) < 3 else "", flush=True)
                    failed.add(kernel.seed)
        except NoDeviceError as error:
            print(f"skipped: {error}")
            pool.shutdown(cancel_futures=True)
            return 1 if failed else SKIPPED
    print(f"{len(seeds) - len(failed)} of {len(seeds)} kernels agree with plain C on {given.devices}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
