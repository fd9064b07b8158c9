#include "system.h"

#include <math.h>

static int parts_of(pith_type type)
{
    return type == PITH_CF32 || type == PITH_CF64 ? 2 : 1;
}

static bool is_single(pith_type type)
{
    return type == PITH_F32 || type == PITH_CF32;
}

static void put(void *array, pith_type type, pith_index k, pith_cf64 z)
{
    for (int part = 0; part < parts_of(type); ++part) {
        if (is_single(type))
            ((float *)array)[k * parts_of(type) + part] = (float)(part ? z.im : z.re);
        else
            ((double *)array)[k * parts_of(type) + part] = part ? z.im : z.re;
    }
}

static pith_cf64 get(const void *array, pith_type type, pith_index k)
{
    double z[2] = {0};
    for (int part = 0; part < parts_of(type); ++part)
        z[part] = is_single(type) ? ((const float *)array)[k * parts_of(type) + part]
                                  : ((const double *)array)[k * parts_of(type) + part];
    return (pith_cf64){z[0], z[1]};
}

static linear_system make_system(pith_queue *queue, pith_type type, int n, const int64_t *offsets,
                                 const int32_t *columns, const void *values, const void *b)
{
    linear_system s = {.queue = queue};
    assert_ok(pith_matrix_create(queue, n, n, offsets, columns, type, values, &s.a));
    assert_ok(pith_view_create(pith_queue_device(queue), "b", type, PITH_SHAPE(n), &s.b));
    assert_ok(pith_view_create(pith_queue_device(queue), "x", type, PITH_SHAPE(n), &s.x));
    assert_ok(pith_view_write(s.b, type, n, b));
    return s;
}

linear_system grid_system(pith_queue *queue, pith_type type, int side, double drift)
{
    const int n = side * side, steps[] = {-side, -1, 0, 1, side};
    const double *u = test_random(3L * n, 5);
    int64_t *offsets = test_zeros(n + 1, sizeof *offsets), count = 0;
    int32_t *columns = test_zeros(5L * n, sizeof *columns);
    void *values = test_zeros(5L * n, sizeof(pith_cf64)), *b = test_zeros(n, sizeof(pith_cf64));
    for (int row = 0; row < n; offsets[++row] = count, u += 3) {
        put(b, type, row, (pith_cf64){u[0], u[1]});
        for (int k = 0; k < 5; ++k) {
            const int column = row + steps[k], way = (k > 2) - (k < 2);
            if (column < 0 || column >= n)
                continue;
            columns[count] = column;
            put(values, type, count++,
                way ? (pith_cf64){-1 + drift * way, 0.25 * way}
                    : (pith_cf64){4.25 + 9 * pow(u[2], 4), drift});
        }
    }
    return make_system(queue, type, n, offsets, columns, values, b);
}

linear_system dense_system(int n, const double *rows, const double *b)
{
    int64_t *offsets = test_zeros(n + 1, sizeof *offsets);
    int32_t *columns = test_zeros((pith_index)n * n, sizeof *columns);
    for (int k = 0; k < n * n; ++k) {
        columns[k] = k % n;
        offsets[k / n + 1] = k + 1;
    }
    return make_system(test_queue, PITH_F64, n, offsets, columns, rows, b);
}

void release_system(linear_system *s)
{
    pith_matrix_release(s->a);
    pith_view_release(s->b);
    pith_view_release(s->x);
}

pith_solver_result solve_system(const linear_system *s, pith_solver_options options, pith_status status)
{
    pith_solver *solver;
    pith_solver_result result;
    assert_ok(pith_solver_create(s->queue, s->a, &options, &solver));
    assert_fails(status, pith_solver_solve(s->queue, solver, s->b, s->x, &result), "");
    assert_int_equal(result.stop == PITH_STOP_CONVERGED, status == PITH_OK);
    pith_solver_destroy(solver);
    return result;
}

double residual_of(const linear_system *s)
{
    const pith_matrix_info *a = pith_matrix_describe(s->a);
    const int64_t *offsets = test_read(a->offsets);
    const int32_t *columns = test_read(a->columns);
    const void *values = test_read(a->values), *b = test_read(s->b), *x = test_read(s->x);
    double r_norm = 0, b_norm = 0;
    for (pith_index row = 0; row < a->rows; ++row) {
        pith_cf64 r = get(b, a->type, row);
        b_norm = hypot(b_norm, hypot(r.re, r.im));
        for (pith_index k = offsets[row]; k < offsets[row + 1]; ++k) {
            const pith_cf64 v = get(values, a->type, k), w = get(x, a->type, columns[k]);
            r = (pith_cf64){r.re - (v.re * w.re - v.im * w.im), r.im - (v.re * w.im + v.im * w.re)};
        }
        r_norm = hypot(r_norm, hypot(r.re, r.im));
    }
    return r_norm / b_norm;
}

triplets room_for_triplets(pith_index count)
{
    return (triplets){test_zeros(count, sizeof(int32_t)), test_zeros(count, sizeof(int32_t)),
                      test_zeros(count, sizeof(double)), 0};
}

void add_triplet(triplets *to, int row, int column, double value)
{
    to->rows[to->count] = row;
    to->columns[to->count] = column;
    to->values[to->count++] = value;
}

linear_system assembled_system(pith_index n, triplets given)
{
    linear_system s = {test_queue, NULL,
                       pith_view_retain(test_view(PITH_F64, PITH_SHAPE(n), test_random(n, 9))),
                       pith_view_retain(test_view(PITH_F64, PITH_SHAPE(n), NULL))};
    const pith_shape shape = PITH_SHAPE(given.count);
    assert_ok(pith_matrix_from_triplets(test_queue, n, n, test_view(PITH_I32, shape, given.rows),
                                        test_view(PITH_I32, shape, given.columns),
                                        test_view(PITH_F64, shape, given.values), &s.a));
    return s;
}

static double coefficient_at(diffusion d, int row, int column)
{
    return (row / 8 + column / 8) % 2 ? d.contrast : 1;
}

linear_system diffusion_system(diffusion d)
{
    const int n = d.side * d.side;
    triplets all = room_for_triplets(9L * n);
    for (int i = 0; i < n; ++i) {
        add_triplet(&all, i, i, d.shift);
        for (int way = 0; way < 4; ++way) {
            const int row = i / d.side + (way == 0) - (way == 1),
                      column = i % d.side + (way == 2) - (way == 3);
            const bool is_inside = row >= 0 && row < d.side && column >= 0 && column < d.side;
            const double own = coefficient_at(d, i / d.side, i % d.side),
                         other = is_inside ? coefficient_at(d, row, column) : own;
            const double face = 2 * own * other / (own + other) * (way < 2 ? 1 : d.stretch);
            add_triplet(&all, i, i, is_inside || d.is_held ? face : 0);
            if (is_inside)
                add_triplet(&all, i, row * d.side + column, -face);
        }
    }
    return assembled_system(n, all);
}
