#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"nx", "points along x, the halo included", {WHOLE, 9, INT32_MAX}, .presets = {29, 160, 308}},
    {"ny", "points along y", {WHOLE, 9, INT32_MAX}, .presets = {21, 160, 308}},
    {"nz", "points along z", {WHOLE, 9, INT32_MAX}, .presets = {19, 160, 308}},
    {"dxinv_x", "reciprocal spacing along x", {REAL_ABOVE, 0, 1e100}, .presets = {0.01, 0.01, 0.01}},
    {"dxinv_y", "reciprocal spacing along y", {REAL_ABOVE, 0, 1e100}, .presets = {0.02, 0.02, 0.02}},
    {"dxinv_z", "reciprocal spacing along z", {REAL_ABOVE, 0, 1e100}, .presets = {0.03, 0.03, 0.03}},
    {0},
};

#define STATE \
    .shape = {"4", "nz", "ny", "nx"}, .uniform = {REAL, 0.02121, 1.02121}, .valid = {REAL, -1e100, 1e100}

static const array_spec arrays[] = {
    {"cons", INPUT, PITH_F64, STATE},
    {"q", INPUT, PITH_F64, STATE},
    {"flux", OUTPUT, PITH_F64, .shape = {"5", "nz", "ny", "nx"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double points = real(p, "nx") * real(p, "ny") * real(p, "nz");
    double interior = (real(p, "nx") - 2 * HALO) * (real(p, "ny") - 2 * HALO) * (real(p, "nz") - 2 * HALO);
    return (cost){.bytes = 8 * (8 * points + 5 * interior), .operations = 206 * interior};
}

/* The interior stays poisoned, so this takes the six faces one at a time. */
static pith_status clear_halo(trial *t)
{
    pith_view *flux = view_of(t, "flux");
    for (int face = 0; face < 6; face++) {
        int dimension = 1 + face / 2;
        pith_index begin = face % 2 ? pith_view_describe(flux)->shape.extent[dimension] - HALO : 0;
        pith_slices slices = PITH_SLICES(pith_all(), pith_all(), pith_all(), pith_all());
        slices.slice[dimension] = pith_span(begin, begin + HALO);
        PITH_SCOPED(pith_view) *layers = NULL;
        PITH_TRY(pith_view_slice(flux, slices, &layers));
        PITH_TRY(pith_fill(t->queue, layers, PITH_F64, &(double){0}));
    }
    return PITH_OK;
}

/* The most planes of a tile, which reads 2 * HALO more. */
enum { DEPTH = 100 };

/* Cuts the interior into tiles of equal depth, and returns their number. */
static pith_index cut_into_tiles(grid *g, int wide, int tall)
{
    const pith_index planes = g->extent[Z] - 2 * HALO;
    g->tile[X] = wide;
    g->tile[Y] = tall;
    g->tile[Z] = (int)divide_up(planes, divide_up(planes, DEPTH));
    return tiles_along(*g, X) * tiles_along(*g, Y) * tiles_along(*g, Z);
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    const pith_index nx = whole(p, "nx");
    const pith_index ny = whole(p, "ny");
    const pith_index nz = whole(p, "nz");
    grid g = {.stride = {1, nx, nx * ny},
              .field = nx * ny * nz,
              .dxinv = {real(p, "dxinv_x"), real(p, "dxinv_y"), real(p, "dxinv_z")},
              .extent = {(int)nx, (int)ny, (int)nz}};
    pith_view *cons = view_of(t, "cons");
    pith_view *q = view_of(t, "q");
    pith_view *flux = view_of(t, "flux");
    if (suits(t, PLAIN_KERNELS))
        return hypterm_points(t->queue, pith_range_3d(HALO, nz - HALO, HALO, ny - HALO, HALO, nx - HALO), g,
                              cons, q, flux);
    if (suits(t, CPU_KERNELS)) {
        const pith_index vectors = divide_up(nx - (pith_index)2 * HALO, VECTOR);
        const int wide = VECTOR * (int)divide_up(vectors, divide_up(vectors, RUN / VECTOR));
        const pith_policy tiles = pith_dynamic(pith_league(cut_into_tiles(&g, wide, LINES), 1), 1);
        const pith_index room = (pith_index)HALO * LINES * ROW;
        return hypterm_rows(t->queue, tiles, g, cons, q, flux, room, room);
    }

    sheet s = {24, 16}; /* as many columns as a compute unit has registers for */
    while (s.wide * s.tall > t->device->max_team_size ||
           (pith_index)sizeof(double) * EQUATIONS * equation_step(s) > t->device->scratch_bytes)
        s = s.wide > s.tall ? (sheet){s.wide * 3 / 4, s.tall} : (sheet){s.wide, s.tall * 3 / 4};
    const int members = s.wide * s.tall;
    const pith_policy tiles = pith_league(cut_into_tiles(&g, s.wide, s.tall), members);
    return hypterm_columns(t->queue, pith_resident(tiles, members), s.wide, s.tall, g, cons, q, flux,
                           (pith_index)EQUATIONS * equation_step(s));
}

const workload hypterm_workload = {
    .name = "hypterm",
    .summary = "the inviscid term of the Navier-Stokes equations",
    .pattern = "league of marching tiles; 25-point stencil of 13 fields",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .clear = clear_halo,
    .run = run,
    .check = hypterm_check,
};
