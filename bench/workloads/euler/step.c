#include "step.h"

#include "runtime/core/status.h"

static gas_views gas_of(const flow *f, int stage)
{
    pith_view *const *v = f->fields;
    return (gas_views){v[stage], v[1 - stage], v[2], v[3], v[4], v[5], v[6], f->clock, 1.0 / (double)f->nx};
}

/* Rows and columns, counted from the first that is no ghost. */
static pith_policy cells(const flow *f, pith_index top, pith_index bottom, pith_index left, pith_index right,
                         pith_index reach)
{
    const pith_policy range = pith_range_2d(GHOSTS + top, GHOSTS + bottom, GHOSTS + left, GHOSTS + right);
    return f->clip ? f->clip(f->grid, range, reach) : range;
}

pith_status flow_start(pith_queue *queue, const flow *f)
{
    PITH_TRY(pith_vector_fill(queue, f->clock, PITH_REAL(0)));
    return euler_start(queue, cells(f, 0, f->ny, 0, f->nx, 0), gas_of(f, 0), f->problem,
                       (double)f->ny / (double)f->nx);
}

pith_status flow_find_speed(pith_queue *queue, const flow *f)
{
    return euler_find_speed_into(queue, cells(f, 0, f->ny, 0, f->nx, 0), f->fastest, gas_of(f, 0));
}

pith_status flow_stage(pith_queue *queue, const flow *f, int stage)
{
    const gas_views g = gas_of(f, stage);
    const pith_index nx = f->nx, ny = f->ny;
    if (stage == 0)
        PITH_TRY(euler_tick(queue, pith_range(0, 1), g, f->problem == SOD ? SOD_TIME : INFINITY, f->fastest));
    PITH_TRY(euler_reflect_y(queue, cells(f, -GHOSTS, 0, 0, nx, GHOSTS), g, GHOSTS));
    PITH_TRY(euler_reflect_y(queue, cells(f, ny, ny + GHOSTS, 0, nx, GHOSTS), g, GHOSTS + ny));
    PITH_TRY(euler_reflect_x(queue, cells(f, -GHOSTS, ny + GHOSTS, -GHOSTS, 0, GHOSTS), g, GHOSTS));
    PITH_TRY(euler_reflect_x(queue, cells(f, -GHOSTS, ny + GHOSTS, nx, nx + GHOSTS, GHOSTS), g, GHOSTS + nx));
    PITH_TRY(euler_primitives(queue, cells(f, -GHOSTS, ny + GHOSTS, -GHOSTS, nx + GHOSTS, GHOSTS), g));
    PITH_TRY(euler_slopes_x(queue, cells(f, 0, ny, -1, nx + 1, 1), g));
    PITH_TRY(euler_slopes_y(queue, cells(f, -1, ny + 1, 0, nx, 1), g));
    PITH_TRY(euler_fluxes_x(queue, cells(f, 0, ny, 0, nx + 1, 1), g));
    PITH_TRY(euler_fluxes_y(queue, cells(f, 0, ny + 1, 0, nx, 1), g));
    return (stage == 0 ? euler_predict : euler_correct)(queue, cells(f, 0, ny, 0, nx, 0), g);
}
