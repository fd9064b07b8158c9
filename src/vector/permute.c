#include "vector/permute_kernels.h"
#include "vector/vectors.h"

/* A permutation as the kernels take it. */
typedef struct {
    bool is_wide;
    pith_view narrow, wide;
} indices;

static pith_status check_permutation(const char *call, pith_queue *queue, indices *p, pith_index count)
{
    const pith_policy all = pith_range(0, count);
    const char *label = p->wide.info.label;
    pith_index outside = PITH_INDEX_MAX, missing = PITH_INDEX_MAX;
    PITH_WORKSPACE(marks, queue, {PITH_U8, count});
    PITH_TRY(pith_fill(queue, marks.view, PITH_U8, &(uint8_t){0}));
    PITH_TRY(
        pith_permutation_mark(queue, all, &outside, count, marks.view, p->is_wide, &p->narrow, &p->wide));
    PITH_TRY(pith_permutation_find_gap(queue, all, &missing, marks.view));
    if (outside < count)
        return pith_refuse("%s: element %ld of the permutation '%s' is outside [0, %ld)", call, outside,
                           label, count);
    if (missing < count)
        return pith_refuse("%s: the permutation '%s' repeats an index, and lacks %ld", call, label, missing);
    return PITH_OK;
}

static pith_status move(pith_queue *queue, const pith_view *v, const pith_view *x, indices *p, bool scatters)
{
    const pith_type word = v->element_bytes == 4 ? PITH_U32 : v->element_bytes == 8 ? PITH_U64 : PITH_CF64;
    pith_view to = pith_view_window(v, 0, word, v->info.count),
              from = pith_view_window(x, 0, word, x->info.count);
    return (word == PITH_U32   ? pith_vector_move_u32
            : word == PITH_U64 ? pith_vector_move_u64
                               : pith_vector_move_cf64)(queue, pith_each_of(v), scatters, &to, &from,
                                                        p->is_wide, &p->narrow, &p->wide);
}

static pith_status permute(const char *call, pith_queue *queue, pith_view *v, pith_view *x,
                           const pith_view *p, bool scatters)
{
    PITH_TRY(pith_check_vectors(call, queue, "v", v, "x", x));
    PITH_TRY(pith_check_array(call, queue, "p", p, PITH_INDEX_TYPES));
    PITH_TRY(pith_check_lengths(call, v, p));
    const pith_index count = v->info.count;
    const bool is_wide = p->info.type == PITH_I64;
    indices targets = {is_wide, pith_view_window(p, 0, PITH_I32, is_wide ? 0 : count),
                       pith_view_window(p, 0, PITH_I64, is_wide ? count : 0)};
    PITH_TRY(check_permutation(call, queue, &targets, count));

    PITH_SCOPED(pith_workspace) copies;
    PITH_TRY(pith_separate(queue, v, &x, NULL, &copies));
    return move(queue, v, x, &targets, scatters);
}

pith_status pith_vector_permute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p)
{
    return permute(__func__, queue, v, x, p, true);
}

pith_status pith_vector_unpermute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p)
{
    return permute(__func__, queue, v, x, p, false);
}
