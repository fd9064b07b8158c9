/* Products and sums of matrices. Each finds its pattern first, and then its values, so that the second step
 * can be repeated alone. */
#include "sparse/algebra/algebra.h"

#include "runtime/core/integers.h"
#include "sparse/algebra/pattern_kernels.h"
#include "sparse/algebra/table_kernels.h"
#include "sparse/algebra/value_kernels.h"
#include "sparse/build/entries.h"

#include <pith/algorithms.h>
#include <pith/copy.h>

enum { TEAM_THREADS = 128, TABLE_PASSES = 2, MOST_MARK_WORDS = 1 << 24 };

pith_status pith_matrix_from_lengths(pith_queue *queue, pith_view *offsets, pith_index cols, pith_type type,
                                     pith_matrix **matrix)
{
    const pith_index rows = offsets->info.count - 1;
    pith_view lengths = pith_view_window(offsets, 0, PITH_I64, rows);
    PITH_SCOPED(pith_view) *columns = NULL, *values = NULL;
    int64_t entries;
    PITH_TRY(pith_prefix_sum_exclusive(queue, offsets, &lengths));
    PITH_TRY(pith_queue_fence(queue));
    PITH_TRY(pith_array_read(offsets, rows, &entries));
    PITH_TRY(pith_array_create(queue, "columns", PITH_I32, entries, &columns));
    if (type)
        PITH_TRY(pith_array_create(queue, "values", type, entries, &values));
    return pith_matrix_assemble(cols, offsets, columns, values, matrix);
}

/* ---- Patterns ---- */

/* Teams of about TEAM_THREADS whose members, with so many lanes, take `count` tasks, but at most `most`
 * teams. */
static pith_status plan_league(const pith_queue *queue, int lanes, pith_index count, pith_index most,
                               pith_policy *league, pith_index *members)
{
    int size;
    PITH_TRY(pith_league_shape(queue->device, pith_vectorized(pith_league(1, TEAM_THREADS / lanes), lanes),
                               &size, NULL));
    *league = pith_vectorized(pith_league(pith_smaller(pith_ceil_div(count, size), most), size), lanes);
    *members = size;
    return PITH_OK;
}

/* The passes take ever longer rows, and the last any. One counts them if `columns` is NULL, and else lists
 * them. */
static pith_status visit_rows(pith_queue *queue, int number, const pith_matrix *a, const pith_matrix *b,
                              pith_view *offsets, pith_view *columns, bool *has_longer)
{
    static const int bits[] = {6, 9, 0}, lanes[] = {8, 32, 32};
    const pith_index rows = a->info.rows, words = b->info.cols / 32 + 1,
                     units = queue->device->info.compute_units;
    const pith_pattern_pass pass = {rows, number ? pith_room_in(bits[number - 1]) : 0, columns != NULL,
                                    bits[number]};
    const pith_index teams = number < TABLE_PASSES ? 0 : pith_smaller(4 * units, MOST_MARK_WORDS / words + 1);
    PITH_WORKSPACE(work, queue, {PITH_I32, 0}, {PITH_I32, 1}, {PITH_U32, teams * words});
    columns = columns ? columns : &work.view[0];
    *has_longer = false;
    if (number == TABLE_PASSES) {
        PITH_TRY(pith_fill(queue, &work.view[2], PITH_U32, &(uint32_t){0}));
        return pith_visit_long_rows(queue, pith_vectorized(pith_league(teams, 16), lanes[number]), pass,
                                    words, PITH_PATTERN(a), PITH_PATTERN(b), offsets, columns, &work.view[2]);
    }
    pith_policy league;
    pith_index members;
    int32_t found = 0;
    PITH_TRY(plan_league(queue, lanes[number], rows, 256 * units, &league, &members));
    PITH_TRY(pith_fill(queue, &work.view[1], PITH_I32, &found));
    PITH_TRY(pith_visit_short_rows(queue, league, pass, PITH_PATTERN(a), PITH_PATTERN(b), offsets, columns,
                                   &work.view[1], members << (pass.bits + 1)));
    PITH_TRY(pith_queue_fence(queue));
    PITH_TRY(pith_array_read(&work.view[1], 0, &found));
    *has_longer = found;
    return PITH_OK;
}

static pith_status give_values(pith_queue *queue, pith_type type, pith_matrix *matrix)
{
    matrix->info.type = type;
    return type ? pith_array_create(queue, "values", type, matrix->info.entries, &matrix->info.values)
                : PITH_OK;
}

static pith_status find_product_pattern(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                        pith_matrix **c)
{
    PITH_SCOPED(pith_view) *offsets = NULL;
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, a->info.rows + 1, &offsets));
    int passes = 0;
    bool has_longer = true;
    while (has_longer)
        PITH_TRY(visit_rows(queue, passes++, a, b, offsets, NULL, &has_longer));
    PITH_TRY(pith_matrix_from_lengths(queue, offsets, b->info.cols, 0, c));
    for (int pass = 0; pass < passes; ++pass)
        PITH_TRY(visit_rows(queue, pass, a, b, PITH_PATTERN(*c), &has_longer));
    return give_values(queue, a->info.type, *c);
}

/* A NULL `b` is the identity. */
static pith_status find_sum_pattern(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                    pith_matrix **c)
{
    const pith_index rows = a->info.rows;
    PITH_TRY(pith_matrix_allocate(queue, rows, a->info.cols, a->info.entries + (b ? b->info.entries : rows),
                                  0, c));
    PITH_TRY(pith_join_rows(queue, pith_range(0, rows + 1), rows, !b, PITH_PATTERN(a),
                            PITH_PATTERN(b ? b : a), PITH_PATTERN(*c)));
    PITH_TRY(pith_make_canonical(queue, c));
    return give_values(queue, a->info.type, *c);
}

/* ---- Values ---- */

static pith_status require_room(pith_index lacking)
{
    return lacking == PITH_INDEX_MAX
               ? PITH_OK
               : pith_refuse(
                     "row %ld of the result is not sorted, or lacks an entry that the operands give it",
                     lacking);
}

/* Makes *c unless it is there. A small product takes one worker, since each must clear its table. */
static pith_status multiply_in_tables(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                      pith_matrix **c)
{
    const pith_index rows = a->info.rows, cols = b->info.cols;
    const pith_index workers = pith_smaller(queue->device->info.compute_units, a->info.entries / 1024 + 1);
    const pith_policy each = pith_dynamic(pith_range(0, workers), 1);
    const bool lists = !*c;
    pith_index last_slot;
    PITH_TRY(pith_size_tables(queue, pith_rows_of(a), &last_slot, cols, PITH_PATTERN(a), b->info.offsets));
    const pith_table_plan plan = {rows, cols, pith_smaller(rows / (64 * workers) + 1, 4096),
                                  pith_align(pith_larger(last_slot, 0) + 1 + PITH_GROUP, PITH_GROUP),
                                  cols / 64 + cols / 4096 + PITH_GROUP};
    PITH_WORKSPACE(work, queue, {PITH_U64, workers * plan.slots}, {PITH_I32, workers * plan.slots},
                   {a->info.type, workers * plan.slots}, {PITH_U64, workers * plan.words});
    PITH_WORKSPACE(counters, queue, {PITH_I64, workers}, {PITH_I64, 1});
    pith_view *lacking = &counters.view[0], *taken = &counters.view[1], *keys = &work.view[0];
    if (lists) {
        PITH_SCOPED(pith_view) *offsets = NULL;
        PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, rows + 1, &offsets));
        PITH_TRY(pith_fill(queue, taken, PITH_I64, &(int64_t){0}));
        PITH_TRY(
            pith_count_in_tables(queue, each, plan, PITH_PATTERN(a), PITH_PATTERN(b), taken, keys, offsets));
        PITH_TRY(pith_matrix_from_lengths(queue, offsets, cols, a->info.type, c));
    }
    PITH_TRY(pith_fill(queue, taken, PITH_I64, &(int64_t){0}));
    PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_multiply_in_tables, )(
        queue, each, lacking, plan, lists, PITH_CSR(a), PITH_CSR(b), PITH_CSR(*c), taken, keys, &work.view[1],
        &work.view[2], &work.view[3]));
    PITH_TRY(pith_queue_fence(queue));
    pith_index first = PITH_INDEX_MAX;
    for (pith_index worker = 0, row; worker < workers; ++worker) {
        PITH_TRY(pith_array_read(lacking, worker, &row));
        first = pith_smaller(first, row);
    }
    return require_room(first);
}

static bool suits_tables(const pith_queue *queue, const pith_matrix *a)
{
    return queue->device->info.host_memory && a->info.type;
}

static pith_status multiply_in_teams(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                     const pith_matrix *c)
{
    enum { PIECE_PER_LANE = 8 };
    const pith_index rows = c->info.rows, entries = c->info.entries;
    const pith_index wide =
        pith_larger(b->info.entries / pith_larger(b->info.rows, 1), entries / pith_larger(rows, 1) / 4);
    const int lanes = (int)pith_smaller(pith_power_above(pith_larger(wide, 4)), 32);
    int32_t falls, row = INT32_MAX;
    pith_policy league;
    pith_index members;
    PITH_WORKSPACE(lacking, queue, {PITH_I32, 1});
    PITH_TRY(pith_find_falling_row(queue, pith_rows_of(b), &falls, PITH_PATTERN(b)));
    const pith_product_pieces pieces = {rows, entries, PIECE_PER_LANE * lanes, falls <= 0};
    PITH_TRY(plan_league(queue, lanes, rows + pith_ceil_div(entries, pieces.length), PITH_INDEX_MAX, &league,
                         &members));
    PITH_TRY(pith_fill(queue, &lacking.view[0], PITH_I32, &row));
    PITH_TRY(PITH_FOR_SCALAR(c->info.type, pith_product_values, )(
        queue, pieces.b_rises ? league : pith_vectorized(league, 1), pieces, PITH_CSR(a), PITH_CSR(b),
        PITH_CSR(c), &lacking.view[0], members * pieces.length, members * pieces.length));
    PITH_TRY(pith_queue_fence(queue));
    PITH_TRY(pith_array_read(&lacking.view[0], 0, &row));
    return require_room(row < INT32_MAX ? row : PITH_INDEX_MAX);
}

static pith_status set_product(pith_queue *queue, const pith_matrix *a, const pith_matrix *b, pith_matrix *c)
{
    return suits_tables(queue, a) ? multiply_in_tables(queue, a, b, &c)
           : c->info.type         ? multiply_in_teams(queue, a, b, c)
                                  : PITH_OK;
}

static pith_status add_to(pith_queue *queue, bool begins, pith_scalar factor, const pith_matrix *a,
                          const pith_matrix *c)
{
    pith_index lacking = PITH_INDEX_MAX;
    if (c->info.type)
        PITH_TRY(PITH_FOR_SCALAR(c->info.type, pith_add_values, )(queue, pith_rows_of(a), &lacking, begins,
                                                                  factor, PITH_CSR(a), PITH_CSR(c)));
    return require_room(lacking);
}

pith_status pith_multiply_matrices(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                   pith_matrix **product)
{
    PITH_SCOPED(pith_matrix) *made = NULL;
    if (suits_tables(queue, a))
        return multiply_in_tables(queue, a, b, product);
    if (!*product) {
        PITH_TRY(find_product_pattern(queue, a, b, &made));
        *product = PITH_KEEP(made);
    }
    return set_product(queue, a, b, *product);
}

pith_status pith_with_diagonal(pith_queue *queue, const pith_matrix *a, pith_matrix **full)
{
    PITH_SCOPED(pith_matrix) *made = NULL;
    if (!*full) {
        PITH_TRY(find_sum_pattern(queue, a, NULL, &made));
        *full = PITH_KEEP(made);
    }
    return add_to(queue, true, PITH_REAL(1), a, *full);
}

/* ---- The public calls ---- */

static const char *type_of(const pith_matrix *matrix)
{
    return matrix->info.type ? pith_type_name(matrix->info.type) : "no values";
}

static pith_status check_alike(const char *call, const pith_queue *queue, const pith_matrix *a,
                               const pith_matrix *b)
{
    PITH_TRY(pith_check_matrix(call, queue, a));
    PITH_TRY(pith_check_matrix(call, queue, b));
    if (a->info.type != b->info.type)
        return pith_refuse("%s: one matrix holds %s, and another %s", call, type_of(a), type_of(b));
    return PITH_OK;
}

static pith_status check_factors(const char *call, const pith_queue *queue, const pith_matrix *a,
                                 const pith_matrix *b)
{
    PITH_TRY(check_alike(call, queue, a, b));
    if (a->info.cols != b->info.rows)
        return pith_refuse("%s: a factor has %ld columns, but the next has %ld rows", call, a->info.cols,
                           b->info.rows);
    return PITH_OK;
}

static pith_status check_shape(const char *call, const pith_matrix *matrix, pith_index rows, pith_index cols)
{
    if (matrix->info.rows != rows || matrix->info.cols != cols)
        return pith_refuse("%s: a matrix is %ld x %ld, but must be %ld x %ld", call, matrix->info.rows,
                           matrix->info.cols, rows, cols);
    return PITH_OK;
}

/* Of a result from `a` and `b`, whose values are to be set again. */
static pith_status check_target(const char *call, const pith_queue *queue, const pith_matrix *a,
                                const pith_matrix *b, const pith_matrix *c)
{
    PITH_TRY(check_alike(call, queue, a, c));
    PITH_TRY(pith_check_has_values(call, queue, c));
    if (pith_views_overlap(c->info.values, a->info.values) ||
        pith_views_overlap(c->info.values, b->info.values))
        return pith_refuse("%s: the result shares its values with an operand", call);
    return check_shape(call, c, a->info.rows, b->info.cols);
}

static pith_status check_terms(const char *call, const pith_queue *queue, pith_scalar alpha,
                               const pith_matrix *a, pith_scalar beta, const pith_matrix *b)
{
    PITH_TRY(check_alike(call, queue, a, b));
    PITH_TRY(pith_check_factors(call, a, alpha, beta));
    return check_shape(call, b, a->info.rows, a->info.cols);
}

pith_status pith_matrix_product(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                pith_matrix **product)
{
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_check_result(__func__, product));
    PITH_TRY(check_factors(__func__, queue, a, b));
    PITH_TRY(pith_multiply_matrices(queue, a, b, &made));
    return pith_matrix_publish(queue, &made, product);
}

pith_status pith_matrix_product_values(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                       pith_matrix *product)
{
    PITH_TRY(check_factors(__func__, queue, a, b));
    PITH_TRY(check_target(__func__, queue, a, b, product));
    return pith_in_context(set_product(queue, a, b, product), "%s", __func__);
}

pith_status pith_matrix_triple_product(pith_queue *queue, const pith_matrix *r, const pith_matrix *a,
                                       const pith_matrix *p, pith_matrix **ap, pith_matrix **rap)
{
    PITH_SCOPED(pith_matrix) *right = NULL, *whole = NULL;
    if (ap)
        *ap = NULL;
    PITH_TRY(pith_check_result(__func__, rap));
    PITH_TRY(check_factors(__func__, queue, r, a));
    PITH_TRY(check_factors(__func__, queue, a, p));
    PITH_TRY(pith_multiply_matrices(queue, a, p, &right));
    PITH_TRY(pith_multiply_matrices(queue, r, right, &whole));
    PITH_TRY(pith_matrix_publish(queue, &whole, rap));
    if (ap)
        *ap = PITH_KEEP(right);
    return PITH_OK;
}

pith_status pith_matrix_triple_product_values(pith_queue *queue, const pith_matrix *r, const pith_matrix *a,
                                              const pith_matrix *p, pith_matrix *ap, pith_matrix *rap)
{
    PITH_TRY(check_factors(__func__, queue, a, p));
    PITH_TRY(check_target(__func__, queue, a, p, ap));
    PITH_TRY(check_factors(__func__, queue, r, ap));
    PITH_TRY(check_target(__func__, queue, r, ap, rap));
    PITH_TRY(pith_in_context(set_product(queue, a, p, ap), "%s: A P", __func__));
    return pith_in_context(set_product(queue, r, ap, rap), "%s", __func__);
}

pith_status pith_matrix_sum(pith_queue *queue, pith_scalar alpha, const pith_matrix *a, pith_scalar beta,
                            const pith_matrix *b, pith_matrix **sum)
{
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_check_result(__func__, sum));
    PITH_TRY(check_terms(__func__, queue, alpha, a, beta, b));
    PITH_TRY(find_sum_pattern(queue, a, b, &made));
    PITH_TRY(add_to(queue, true, alpha, a, made));
    PITH_TRY(add_to(queue, false, beta, b, made));
    return pith_matrix_publish(queue, &made, sum);
}

pith_status pith_matrix_sum_values(pith_queue *queue, pith_scalar alpha, const pith_matrix *a,
                                   pith_scalar beta, const pith_matrix *b, pith_matrix *sum)
{
    PITH_TRY(check_terms(__func__, queue, alpha, a, beta, b));
    PITH_TRY(check_target(__func__, queue, a, b, sum));
    PITH_TRY(pith_in_context(add_to(queue, true, alpha, a, sum), "%s", __func__));
    return pith_in_context(add_to(queue, false, beta, b, sum), "%s", __func__);
}
