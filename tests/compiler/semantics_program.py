"""The files of a program that runs the kernels of kernels.py, which stress C's semantics."""

from __future__ import annotations

from collections.abc import Sequence

from c_types import leaves
from expressions import ITERATIONS, PRELUDE
from kernels import CELLS, Kernel, observe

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
    f"enum {{ N = {ITERATIONS}, CELLS = {CELLS}, SKIPPED = 77 }};"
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
    if (wrong) \
        printf("%d of %d iterations differ on %s", wrong, N, argv[1]); \
    putchar('\n'); \
    for (int v = 0; v < 5; ++v) \
        pith_view_release(views[v]); \
} while (0)
"""
)


def driver(kernels: Sequence[Kernel]) -> str:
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


def files(kernels: Sequence[Kernel]) -> dict[str, str]:
    return {
        "kernels.h": HEADER + "\n".join(kernel.text for kernel in kernels),
        "plain.c": '#define WITHOUT_PITH\n#include "kernels.h"\n',
        "main.c": driver(kernels),
    }
