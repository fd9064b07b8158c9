/* A replay gives the bits of the separate calls. */
#include "sequence_kernels.h"
#include "support.h"

#include <string.h>

enum { FIELDS = 4, MARGIN = 3, KINDS = 18, LINKS = 14 };

typedef struct {
    pith_index rows, columns;
    pith_view *fields[FIELDS], *flats[FIELDS], *sum;
} mesh;

static mesh make_mesh(pith_index rows, pith_index columns)
{
    mesh m = {rows, columns, .sum = test_view(PITH_F32, PITH_SHAPE(1), NULL)};
    for (int k = 0; k < FIELDS; ++k) {
        m.fields[k] = test_view(PITH_F32, PITH_SHAPE(rows, columns), NULL);
        assert_ok(pith_view_reinterpret(m.fields[k], PITH_F32, PITH_SHAPE(rows * columns), &m.flats[k]));
        assert_ok(pith_random_fill_normal(test_queue, test_keep(m.flats[k]), 1, (uint64_t)k));
    }
    return m;
}

static int draw(uint64_t *state, int count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)(*state >> 33) % count;
}

static pith_status add_link(const mesh *m, uint64_t *random, int kinds, float dt)
{
    const int a = draw(random, FIELDS), b = (a + 1 + draw(random, FIELDS - 1)) % FIELDS;
    const int down = draw(random, 2 * MARGIN + 1) - MARGIN, across = draw(random, 2 * MARGIN + 1) - MARGIN;
    const pith_index count = m->rows * m->columns,
                     first = MARGIN + draw(random, 2) * draw(random, (int)m->rows / 2);
    const pith_policy inner = pith_range_2d(first, m->rows - MARGIN, MARGIN, m->columns - MARGIN),
                      whole = pith_range_2d(0, m->rows, 0, m->columns), all = pith_range(0, count);
    pith_queue *q = test_queue;
    switch (draw(random, kinds)) {
    case 0:
        return blur(q, inner, (int)m->columns, m->flats[a], m->flats[b]);
    case 1:
        return flat(q, pith_range(MARGIN * m->columns, count - MARGIN * m->columns), down * m->columns,
                    m->flats[a], m->flats[b]);
    case 2:
        return guarded(q, whole, m->fields[a], m->fields[b]);
    case 3:
        return top_and_bottom(q, pith_range(0, m->columns), m->fields[a]);
    case 4:
        return sides(q, pith_range(0, m->rows), m->fields[a]);
    case 5:
        return pith_copy(q, m->fields[b], m->fields[a]);
    case 6:
        return pith_vector_scale_add_scale(q, m->flats[b], PITH_REAL(0.5), PITH_REAL(-0.25), m->flats[a]);
    case 9:
        return halves(q, pith_range(0, count / 2), count / 2, m->flats[a], m->flats[b]);
    case 10:
        return total_into(q, inner, m->sum, m->fields[a]);
    case 11:
        return nudge(q, all, m->sum, m->flats[b]);
    case 12:
        return mirror(q, all, count, m->flats[a], m->flats[b]);
    case 13:
        return wrap(q, whole, m->fields[a], m->fields[b]);
    case 14:
        return running_into(q, all, m->sum, m->flats[a], m->flats[b]);
    case 15:
        return spread(q, all, m->flats[a], test_slice(m->flats[b], PITH_SLICES(pith_span(0, 100))));
    case 16:
        return pith_vector_norm_into(q, m->sum, m->flats[a]);
    default:
        return shift(q, inner, down, across, dt, m->fields[a], m->fields[b]);
    }
}

/* Odd seeds keep to the links that a CPU tiles in long waves. */
static void call_chain(const mesh *m, uint64_t seed, float dt)
{
    uint64_t random = seed;
    assert_ok(
        shift(test_queue, pith_range_2d(0, m->rows, 0, m->columns), 0, 0, dt, m->fields[0], m->fields[1]));
    for (int k = 0; k < LINKS; ++k)
        assert_ok(add_link(m, &random, seed % 2 ? 9 : KINDS, dt));
}

static void assert_equal(pith_view *a, pith_view *b)
{
    const pith_view_info *info = pith_view_describe(a);
    assert_memory_equal(test_read(a), test_read(b), (size_t)(info->count * pith_type_size(info->type)));
}

static pith_sequence *end_recording(void)
{
    pith_sequence *made;
    assert_ok(pith_sequence_end(test_queue, &made));
    return made;
}

static void compare_chains(pith_index rows, pith_index columns, uint64_t seeds)
{
    const bool joins = test_backend_is("serial") || test_backend_is("openmp") || test_backend_is("cuda");
    for (uint64_t seed = 0; seed < seeds; ++seed) {
        const mesh called = make_mesh(rows, columns), replayed = make_mesh(rows, columns);
        assert_ok(pith_sequence_begin(test_queue));
        call_chain(&replayed, seed, 0);
        pith_sequence *chain = end_recording();
        for (int step = 1; step <= 3; ++step) {
            const float dt = 0.125F * (float)step;
            call_chain(&called, seed, dt);
            assert_ok(pith_sequence_set(chain, "dt", PITH_F32, &dt));
            assert_ok(pith_sequence_replay(test_queue, chain));
        }
        if (seed % 2)
            assert_int_equal(pith_sequence_describe(chain)->joined_steps, joins ? LINKS + 1 : 0);
        pith_sequence_destroy(chain);
        for (int k = 0; k < FIELDS; ++k)
            assert_equal(called.fields[k], replayed.fields[k]);
        assert_equal(called.sum, replayed.sum);
        test_release_kept();
    }
}

static void random_chains_keep_their_bits(void **state)
{
    (void)state;
    if (!pith_device_describe(test_device)->host_memory) {
        compare_chains(40, 37, 6);
        if (test_backend_is("cuda")) {
            compare_chains(131, 127, 150);
            compare_chains(1500, 700, 20);
        }
        return;
    }
    compare_chains(20, 11, 100);
    compare_chains(131, 127, 150);
    compare_chains(1500, 700, 10);
}

static void sparse_products_and_copies_are_replayed(void **state)
{
    (void)state;
    pith_matrix *a;
    pith_view *x[2], *pinned;
    pith_sequence *power = NULL;
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_2D, 20, NULL, &a));
    assert_ok(pith_view_create_with(test_device, "pinned", PITH_F64, PITH_SHAPE(400),
                                    &(pith_view_options){.pinned = true}, &pinned));
    test_keep(pinned);
    for (int replays = 1; replays >= 0; --replays) {
        x[replays] = test_view(PITH_F64, PITH_SHAPE(400), test_random(400, 1));
        pith_view *y = test_view(PITH_F64, PITH_SHAPE(400), NULL);
        if (replays)
            assert_ok(pith_sequence_begin(test_queue));
        for (int k = 0; k < (replays ? 1 : 3); ++k) {
            assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(0.25), a, x[replays], PITH_REAL(0), y));
            assert_ok(
                pith_matrix_multiply_transposed(test_queue, PITH_REAL(1), a, y, PITH_REAL(1), x[replays]));
            assert_ok(pith_prefix_sum_inclusive(test_queue, x[replays], x[replays]));
        }
        if (replays) {
            assert_ok(pith_copy(test_queue, pinned, x[1]));
            power = end_recording();
        }
    }
    pith_matrix_release(a);
    for (int k = 0; k < 3; ++k)
        assert_ok(pith_sequence_replay(test_queue, power));
    pith_sequence_destroy(power);
    assert_equal(x[0], x[1]);
    assert_equal(x[0], pinned);
}

static void values_are_set_by_name(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(2), NULL);
    assert_ok(pith_sequence_begin(test_queue));
    assert_ok(drift(test_queue, pith_range(0, 2), (motion_views){x, 1}, 2));
    assert_ok(stay_below(test_queue, pith_range(0, 2), 100, x));
    pith_sequence *s = end_recording();
    assert_same(*(double *)test_read(x), 0);
    assert_ok(pith_sequence_replay(test_queue, s));
    assert_ok(pith_sequence_set(s, "drift.dt", PITH_F64, &(double){10}));
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_set(s, "dt", PITH_F32, &(float){0}),
                 "has the type double");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_set(s, "dx", PITH_F64, &(double){0}), "no kernel");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_set(s, "speed", PITH_I32, &(int){0}), "FIXED");
    assert_ok(pith_sequence_replay(test_queue, s));
    assert_same(*(double *)test_read(x), 22);

    assert_ok(pith_sequence_set(s, "limit", PITH_F64, &(double){1}));
    const pith_status at_once = pith_sequence_replay(test_queue, s);
    assert_fails(PITH_ERROR_KERNEL, at_once ? at_once : pith_queue_fence(test_queue), "x[k] < limit");
    assert_ok(pith_sequence_set(s, "limit", PITH_F64, &(double){100}));
    assert_ok(pith_sequence_replay(test_queue, s));
    assert_ok(pith_queue_fence(test_queue));
    pith_sequence_destroy(s);
}

static void call_shifts(const mesh *m, int down)
{
    for (int k = 0; k < 4; ++k)
        assert_ok(shift(test_queue, pith_range_2d(40, m->rows - 40, 0, m->columns), down, 0, 1,
                        m->fields[k % 2], m->fields[1 - k % 2]));
}

static void a_new_subscript_is_checked_and_tiled_anew(void **state)
{
    (void)state;
    const pith_index side = pith_device_describe(test_device)->host_memory ? 900 : 90;
    const mesh called = make_mesh(side, side), replayed = make_mesh(side, side);
    assert_ok(pith_sequence_begin(test_queue));
    call_shifts(&replayed, 0);
    pith_sequence *s = end_recording();
    for (int down = 0; down <= 40; down += 40) {
        assert_ok(pith_sequence_set(s, "down", PITH_I32, &down));
        assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_set(s, "down", PITH_I32, &(int){41}),
                     "the range reaches");
        assert_ok(pith_sequence_replay(test_queue, s));
        call_shifts(&called, down);
    }
    pith_sequence_destroy(s);
    assert_equal(called.fields[0], replayed.fields[0]);
}

#define assert_refused(call, name)                                                  \
    do {                                                                            \
        assert_ok(pith_sequence_begin(test_queue));                                 \
        assert_fails(PITH_ERROR_ARGUMENT, call, name " cannot be recorded");        \
        assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_end(test_queue, &s), name); \
    } while (0)

static void what_cannot_be_recorded_is_refused_by_name(void **state)
{
    (void)state;
    const mesh m = make_mesh(4, 4);
    pith_matrix *a, *other;
    pith_solver *solver;
    pith_sequence *s;
    float numbers[16];
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_2D, 4,
                                   &(pith_generator_options){.type = PITH_F32}, &a));
    assert_refused(total(test_queue, pith_range_2d(0, 4, 0, 4), numbers, m.fields[0]), "total");
    assert_refused(pith_queue_fence(test_queue), "pith_queue_fence");
    assert_refused(pith_device_fence(test_device), "pith_device_fence");
    assert_refused(pith_view_read(m.flats[0], PITH_F32, 16, numbers), "pith_view_read");
    assert_refused(pith_deep_copy(m.flats[0], m.flats[1]), "pith_deep_copy");
    assert_refused(pith_vector_norm(test_queue, &(double){0}, m.flats[0]), "pith_vector_norm");
    assert_refused(pith_sort(test_queue, m.flats[0]), "pith_sort");
    assert_refused(pith_matrix_transpose(test_queue, a, &other), "pith_matrix_transpose");
    assert_refused(pith_matrix_copy(test_queue, a, &other), "pith_matrix_copy");
    assert_refused(pith_matrix_generate(test_queue, PITH_POISSON_2D, 4, NULL, &other),
                   "pith_matrix_generate");
    assert_refused(pith_matrix_market_write(test_queue, stdout, a), "pith_matrix_market_write");
    assert_refused(pith_solver_create(test_queue, a, NULL, &solver), "pith_solver_create");
    assert_ok(pith_solver_create(test_queue, a, NULL, &solver));
    assert_refused(pith_solver_solve(test_queue, solver, m.flats[0], m.flats[1], NULL), "pith_solver_solve");
    assert_null(s);
    pith_solver_destroy(solver);
    pith_matrix_release(a);
}

static void recording_is_begun_and_ended_once(void **state)
{
    (void)state;
    pith_sequence *s;
    pith_queue *other;
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(1), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_end(test_queue, &s), "not recording");
    assert_ok(pith_queue_create(test_device, &other));
    assert_ok(pith_sequence_begin(other));
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_begin(test_queue), "already recording");
    assert_ok(drift(test_queue, pith_range(0, 1), (motion_views){x, 1}, 2));
    assert_ok(drift(other, pith_range(0, 1), (motion_views){x, 5}, 2));
    pith_queue_destroy(other);
    assert_same(*(double *)test_read(x), 2);

    assert_ok(pith_sequence_begin(test_queue));
    s = end_recording();
    assert_ok(pith_sequence_replay(test_queue, s));
    assert_fails(PITH_ERROR_ARGUMENT, pith_sequence_replay(pith_device_queue(pith_host()), s),
                 "another device");
    pith_sequence_destroy(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_chains_keep_their_bits),
        cmocka_unit_test(sparse_products_and_copies_are_replayed),
        cmocka_unit_test(values_are_set_by_name),
        cmocka_unit_test(a_new_subscript_is_checked_and_tiled_anew),
        cmocka_unit_test(what_cannot_be_recorded_is_refused_by_name),
        cmocka_unit_test(recording_is_begun_and_ended_once),
    };
    return test_run_on_device(tests, COUNT(tests));
}
