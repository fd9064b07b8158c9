/* Scattered sums over several ranks. */
#include "distributed_kernels.h"
#include "ranks.h"

#include <math.h>

enum { ROWS = 3000, TERMS = 60000 };

/* All ranks' terms, and this rank's share. Half of them go to a few rows, whose bins then carry. */
typedef struct {
    pith_index *places, first, end;
    pith_view *terms, *expected;
} deposit;

static deposit draw_deposit(void)
{
    deposit d = {test_zeros(TERMS, sizeof(pith_index)), (pith_index)TERMS * test_rank / test_ranks,
                 (pith_index)TERMS * (test_rank + 1) / test_ranks, NULL, random_vector(PITH_CF64, ROWS, 3)};
    double *terms = test_random(TERMS, 1);
    const double *draws = test_random(TERMS, 2);
    for (int k = 0; k < TERMS; ++k) {
        d.places[k] = (pith_index)(fabs(draws[k]) * (k % 2 ? ROWS - 1 : 3));
        terms[k] = k % 2 ? ldexp(terms[k], k % 401 - 200) : 0x1p17 + terms[k];
    }
    d.terms = test_view(PITH_F64, PITH_SHAPE(TERMS), terms);
    assert_ok(deposit_pairs(test_queue, pith_range(0, TERMS),
                            test_view(PITH_I64, PITH_SHAPE(TERMS), d.places), d.terms, d.expected));
    return d;
}

static void replicas_get_the_sums_of_all_ranks(void **state)
{
    (void)state;
    const deposit d = draw_deposit();
    pith_view *sums = random_vector(PITH_CF64, ROWS, 3);
    assert_ok(deposit_pairs(test_queue,
                            pith_mpi_replicated(pith_range(d.first, d.end), default_partition(ROWS)),
                            test_view(PITH_I64, PITH_SHAPE(TERMS), d.places), d.terms, sums));
    assert_equal_views(sums, d.expected);
}

/* Every third term of an own row goes through a ghost too, and each term of another row has its own. */
static void ghosts_pass_their_terms_to_the_owners(void **state)
{
    (void)state;
    const deposit d = draw_deposit();
    pith_mpi_partition *p = ragged_partition(ROWS);
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(p);
    pith_index *wanted = test_zeros(TERMS, sizeof *wanted), ghosts = 3;
    wanted[1] = 1;
    wanted[2] = 2;
    for (pith_index k = d.first; k < d.end; ++k) {
        const pith_index row = d.places[k];
        const bool is_own = row >= own->first && row < own->first + own->count && k % 3;
        if (!is_own && row >= 3)
            wanted[ghosts++] = row;
        d.places[k] = is_own ? row - own->first : own->count + (row < 3 ? row : ghosts - 1);
    }
    pith_mpi_halo *halo;
    assert_ok(pith_mpi_halo_create(test_queue, p, PITH_CF64, ghosts, wanted, &halo));
    pith_view *sums = test_view(PITH_CF64, PITH_SHAPE(own->count + ghosts), NULL);
    pith_view *rows = test_slice(sums, PITH_SLICES(pith_span(0, own->count)));
    assert_ok(pith_copy(test_queue, rows, own_rows(p, random_vector(PITH_CF64, ROWS, 3))));
    pith_view *places = test_view(PITH_I64, PITH_SHAPE(TERMS), d.places);
    const pith_policy share = pith_mpi_assembled(pith_range(d.first, d.end), halo);

    assert_all_fail(PITH_ERROR_ARGUMENT,
                    deposit_pairs(test_queue, share, places, d.terms,
                                  IS_LAST ? test_view(PITH_CF64, PITH_SHAPE(TERMS + ROWS), NULL) : sums),
                    "own rows");
    assert_ok(deposit_pairs(test_queue, share, places, d.terms, sums));
    assert_equal_views(rows, own_rows(p, d.expected));
    assert_equal_views(test_slice(sums, PITH_SLICES(pith_span(own->count, own->count + ghosts))),
                       test_view(PITH_CF64, PITH_SHAPE(ghosts), NULL));
    pith_mpi_halo_destroy(halo);
}

static void a_failed_deposit_fails_everywhere(void **state)
{
    (void)state;
    const deposit d = draw_deposit();
    const pith_policy share = pith_mpi_replicated(pith_range(d.first, d.end), default_partition(ROWS));
    pith_view *places = test_view(PITH_I64, PITH_SHAPE(TERMS), d.places),
              *sums = random_vector(PITH_CF64, ROWS, 3);
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    deposit_pairs(test_queue, share, places, d.terms, IS_LAST ? NULL : sums), "NULL");
    if (test_ranks > 1)
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        deposit_pairs(test_queue, share, places, d.terms,
                                      IS_LAST ? random_vector(PITH_CF64, ROWS + 1, 3) : sums),
                        "the length of a SCATTER view");
    assert_equal_views(sums, random_vector(PITH_CF64, ROWS, 3));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(replicas_get_the_sums_of_all_ranks),
    cmocka_unit_test(ghosts_pass_their_terms_to_the_owners),
    cmocka_unit_test(a_failed_deposit_fails_everywhere),
};
const test_group scatter_tests = {tests, COUNT(tests)};
