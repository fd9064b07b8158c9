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
    pith_workspace workspace;
    pith_status status = pith_workspace_begin(queue, PITH_NEEDS({PITH_U8, count}), &workspace);
    if (!status)
        status = pith_fill(queue, &workspace.view[0], PITH_U8, &(uint8_t){0});
    if (!status)
        status = pith_permutation_mark(queue, all, &outside, count, &workspace.view[0], p->is_wide,
                                       &p->narrow, &p->wide);
    if (!status)
        status = pith_permutation_find_gap(queue, all, &missing, &workspace.view[0]);
    pith_workspace_drop(&workspace);
    if (!status && outside < count)
        return pith_refuse("%s: element %ld of the permutation '%s' is outside [0, %ld)", call, outside,
                           label, count);
    if (!status && missing < count)
        return pith_refuse("%s: the permutation '%s' repeats an index, and lacks %ld", call, label, missing);
    return status;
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
    if (pith_check_vectors(call, queue, "v", v, "x", x) ||
        pith_check_array(call, queue, "p", p, PITH_INDEX_TYPES) || pith_check_lengths(call, v, p))
        return PITH_ERROR_ARGUMENT;
    const pith_index count = v->info.count;
    const bool is_wide = p->info.type == PITH_I64;
    indices targets = {is_wide, pith_view_window(p, 0, PITH_I32, is_wide ? 0 : count),
                       pith_view_window(p, 0, PITH_I64, is_wide ? count : 0)};
    pith_status status = check_permutation(call, queue, &targets, count);
    if (status)
        return status;

    pith_workspace workspace;
    status = pith_separate(queue, v, &x, NULL, &workspace);
    if (!status)
        status = move(queue, v, x, &targets, scatters);
    pith_workspace_drop(&workspace);
    return status;
}

pith_status pith_vector_permute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p)
{
    return permute(__func__, queue, v, x, p, true);
}

pith_status pith_vector_unpermute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p)
{
    return permute(__func__, queue, v, x, p, false);
}
