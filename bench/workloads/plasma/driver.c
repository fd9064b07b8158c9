#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"nx", "cells along the wave", {WHOLE, 4, 16384}, .presets = {16, 64, 512}},
    {"ny", "cells across it", {WHOLE, 4, 16384}, .presets = {12, 64, 512}},
    {"per_cell", "electrons in each", {WHOLE, 1, 65536}, .presets = {8, 256, 64}},
    {"steps", "time steps per repetition", {WHOLE, 1, 1000000}, .presets = {3, 40, 20}},
    {"variant", "Landau damping, or the particles' steps in a frozen field",
     .choices = {"landau", "particles"}},
    {0},
};

static pith_index node_count(const problem *p)
{
    return whole(p, "nx") * whole(p, "ny");
}

static pith_index start_count(const problem *p)
{
    return node_count(p) + 1;
}

static pith_index electron_count(const problem *p)
{
    return node_count(p) * whole(p, "per_cell");
}

static const formula formulas[] = {{"nodes", .value = node_count},
                                   {"nodes + 1", .value = start_count},
                                   {"electrons", .value = electron_count},
                                   {0}};

static const array_spec arrays[] = {
    {"x", WORK, PITH_F64, .shape = {"electrons"}},
    {"y", WORK, PITH_F64, .shape = {"electrons"}},
    {"vx", WORK, PITH_F64, .shape = {"electrons"}},
    {"vy", WORK, PITH_F64, .shape = {"electrons"}},
    {"spare", WORK, PITH_F64, .shape = {"electrons"}},
    {"cells", WORK, PITH_I32, .shape = {"electrons"}},
    {"order", WORK, PITH_I32, .shape = {"electrons"}},
    {"starts", WORK, PITH_I32, .shape = {"nodes + 1"}},
    {"field_x", WORK, PITH_F64, .shape = {"nodes"}},
    {"field_y", WORK, PITH_F64, .shape = {"nodes"}},
    {"charge", WORK, PITH_F64, .shape = {"nodes"}, .variants = "landau"},
    {"potential", WORK, PITH_F64, .shape = {"nodes"}, .variants = "landau"},
    {"density", OUTPUT, PITH_F64, .shape = {"ny", "nx"}},
    {"energy", OUTPUT, PITH_F64, .shape = {"steps"}, .variants = "landau"},
    {0},
};

static bool within_limit(const problem *p)
{
    return electron_count(p) <= INT32_MAX;
}

static cost cost_of(const problem *p)
{
    const double moves = (double)electron_count(p) * real(p, "steps");
    return (cost){.bytes = 80 * moves, .operations = 70 * moves};
}

static mesh mesh_of(const problem *p)
{
    return (mesh){(int)whole(p, "nx"), (int)whole(p, "ny"), TURN / WAVE_NUMBER / real(p, "nx")};
}

/* ---- The field ---- */

static pith_status make_solver(trial *t)
{
    if (!is_variant(t->problem, "landau"))
        return PITH_OK;
    pith_device *device = pith_queue_device(t->queue);
    const mesh m = mesh_of(t->problem);
    const pith_index nodes = node_count(t->problem);
    PITH_SCOPED(pith_view) *offsets = NULL, *columns = NULL, *values = NULL;
    PITH_TRY(pith_view_create(device, "offsets", PITH_I64, PITH_SHAPE(nodes + 1), &offsets));
    PITH_TRY(pith_view_create(device, "columns", PITH_I32, PITH_SHAPE(5 * nodes), &columns));
    PITH_TRY(pith_view_create(device, "values", PITH_F64, PITH_SHAPE(5 * nodes), &values));
    PITH_TRY(plasma_laplacian(t->queue, pith_range_2d(0, m.ny, 0, m.nx), m, offsets, columns, values));
    pith_matrix *laplacian;
    pith_solver *solver;
    PITH_TRY(pith_matrix_wrap(t->queue, nodes, nodes, offsets, columns, values, &laplacian));
    const pith_status status = pith_solver_create(
        t->queue, laplacian, &(pith_solver_options){PITH_CG, PITH_AMG, .rtol = 1e-10}, &solver);
    pith_matrix_release(laplacian);
    t->state = solver;
    return status;
}

static void release(trial *t)
{
    pith_solver_destroy(t->state);
}

/* The potential of the step before is the guess. */
static pith_status find_field(trial *t, mesh m, pith_index step)
{
    pith_view *charge = view_of(t, "charge"), *potential = view_of(t, "potential");
    PITH_SCOPED(pith_view) *energy = NULL;
    if (step == 0)
        PITH_TRY(pith_vector_fill(t->queue, potential, PITH_REAL(0)));
    PITH_TRY(
        plasma_charge(t->queue, pith_range(0, node_count(t->problem)), m, view_of(t, "density"), charge));
    PITH_TRY(pith_solver_solve(t->queue, t->state, charge, potential, NULL));
    PITH_TRY(pith_view_slice(view_of(t, "energy"), PITH_SLICES(pith_at(step)), &energy));
    return plasma_field_into(t->queue, pith_range_2d(0, m.ny, 0, m.nx), energy, m, potential,
                             view_of(t, "field_x"), view_of(t, "field_y"));
}

/* ---- The electrons ---- */

/* Neighbours in memory then reach neighbouring nodes. Each array takes the place of the spare one. */
static pith_status sort_by_cell(trial *t, mesh m, electrons_views *all, pith_view **spare)
{
    pith_view *cells = view_of(t, "cells"), *order = view_of(t, "order");
    PITH_TRY(plasma_find_cells(t->queue, pith_range(0, electron_count(t->problem)), m, *all, cells));
    PITH_TRY(pith_group_by_key(t->queue, cells, view_of(t, "starts"), order));
    pith_view **const each[] = {&all->x, &all->y, &all->vx, &all->vy};
    for (int k = 0; k < 4; k++) {
        pith_view *sorted = *spare;
        PITH_TRY(pith_gather(t->queue, sorted, *each[k], order));
        *spare = *each[k];
        *each[k] = sorted;
    }
    return PITH_OK;
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    const mesh m = mesh_of(p);
    const pith_policy each = pith_range(0, electron_count(p));
    electrons_views all = {view_of(t, "x"), view_of(t, "y"), view_of(t, "vx"), view_of(t, "vy")};
    pith_view *spare = view_of(t, "spare"), *density = view_of(t, "density");
    pith_view *field_x = view_of(t, "field_x"), *field_y = view_of(t, "field_y");
    PITH_TRY(plasma_load(t->queue, each, m, electron_count(p), all));
    PITH_TRY(plasma_freeze(t->queue, pith_range_2d(0, m.ny, 0, m.nx), m, field_x, field_y));
    for (pith_index step = 0; step < whole(p, "steps"); step++) {
        if (step % STEPS_BETWEEN_SORTS == 0)
            PITH_TRY(sort_by_cell(t, m, &all, &spare));
        PITH_TRY(pith_fill(t->queue, density, PITH_F64, &(double){0}));
        PITH_TRY(plasma_deposit(t->queue, each, m, 1 / real(p, "per_cell"), all, density));
        if (is_variant(p, "landau"))
            PITH_TRY(find_field(t, m, step));
        PITH_TRY(plasma_push(t->queue, each, m, step ? DT : DT / 2, field_x, field_y, all));
    }
    return PITH_OK;
}

/* The density: red above the mean, and blue below. */
static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const double *density = (const double *)output_elements(p, "density") + row * whole(p, "nx");
    for (pith_index j = 0; j < whole(p, "nx"); j++) {
        const uint8_t pale = (uint8_t)(255 * (1 - fmin(fabs(density[j] - 1) / (2 * RIPPLE), 1)));
        pixels[j] = density[j] > 1 ? (rgb){255, pale, pale} : (rgb){pale, pale, 255};
    }
}

const workload plasma_workload = {
    .name = "plasma",
    .summary = "Landau damping by particles in cells",
    .pattern = "cell lists, a scattered sum and multigrid",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = "fewer than 2^31 electrons",
    .within_limit = within_limit,
    .cost = cost_of,
    .prepare = make_solver,
    .release = release,
    .run = run,
    .check = plasma_check,
    .picture = {"nx", "ny", 1, paint},
};
