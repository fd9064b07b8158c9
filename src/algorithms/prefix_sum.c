#include "algorithms/operands.h"
#include "algorithms/prefix_sum_kernels.h"
#include "runtime/core/status.h"

static pith_type unsigned_form(pith_type type)
{
    return type == PITH_I32 ? PITH_U32 : type == PITH_I64 ? PITH_U64 : type;
}

static pith_status check_sums(const char *call, const pith_queue *queue, const pith_view *sums,
                              const pith_view *terms, bool inclusive)
{
    PITH_TRY(pith_check_array(call, queue, "terms", terms, PITH_WORD_TYPES | PITH_REAL_TYPES));
    const pith_type type = terms->info.type, wider = type == PITH_I32   ? PITH_I64
                                                     : type == PITH_U32 ? PITH_U64
                                                                        : type;
    PITH_TRY(pith_check_array(call, queue, "sums", sums, 1 << type | 1 << wider));
    return !inclusive && sums->info.count == terms->info.count + 1 ? PITH_OK
                                                                   : pith_check_lengths(call, sums, terms);
}

#define FOR_SUMS(type, kernel)                \
    ((type) == PITH_U32   ? kernel##_u32_into \
     : (type) == PITH_U64 ? kernel##_u64_into \
                          : PITH_FOR_REAL(type, kernel, _into))

/* `terms` does not overlap `sums`, unless `in_place`. */
static pith_status scan(pith_queue *queue, pith_view *total, const pith_view *sums, const pith_view *terms,
                        bool inclusive, bool in_place)
{
    const pith_index count = terms->info.count;
    const pith_policy all = pith_range(0, count);
    const pith_type type = total->info.type;
    pith_view to = pith_view_window(sums, 0, type, count);
    pith_view from = pith_view_window(terms, 0, unsigned_form(terms->info.type), count);
    if (from.info.type != type)
        return pith_prefix_sum_widening_into(queue, all, total, inclusive,
                                             terms->info.type == PITH_I32 ? 1U << 31 : 0, &to, &from);
    if (inclusive && !in_place && !pith_type_in(type, PITH_REAL_TYPES) &&
        pith_parallelism_of(queue) != PITH_HOST_THREADS)
        return (type == PITH_U32 ? pith_prefix_sum_shifted_u32_into
                                 : pith_prefix_sum_shifted_u64_into)(queue, all, total, count, &to, &from);
    return in_place ? FOR_SUMS(type, pith_prefix_sum_in_place)(queue, all, total, inclusive, &to)
                    : FOR_SUMS(type, pith_prefix_sum)(queue, all, total, inclusive, &to, &from);
}

static pith_status prefix_sum(const char *call, pith_queue *queue, pith_view *sums, pith_view *terms,
                              bool inclusive)
{
    PITH_TRY(check_sums(call, queue, sums, terms, inclusive));
    const pith_index count = terms->info.count;
    const pith_type type = unsigned_form(sums->info.type);
    const bool in_place = sums->info.type == terms->info.type && pith_same_start(sums, terms);
    const bool copies = !in_place && pith_views_overlap(sums, terms), has_total = sums->info.count > count;

    /* The kernel must leave its total somewhere. */
    PITH_SCOPED(pith_workspace) workspace = {0};
    if (copies || !has_total)
        PITH_TRY(pith_workspace_begin(queue, PITH_NEEDS({type, 1}, {terms->info.type, copies ? count : 0}),
                                      &workspace));
    if (copies)
        PITH_TRY(pith_copy(queue, &workspace.view[1], terms));
    pith_view last = pith_view_window(sums, count, type, has_total);
    return scan(queue, has_total ? &last : &workspace.view[0], sums, copies ? &workspace.view[1] : terms,
                inclusive, in_place);
}

pith_status pith_prefix_sum_inclusive(pith_queue *queue, pith_view *sums, pith_view *terms)
{
    return prefix_sum(__func__, queue, sums, terms, true);
}

pith_status pith_prefix_sum_exclusive(pith_queue *queue, pith_view *sums, pith_view *terms)
{
    return prefix_sum(__func__, queue, sums, terms, false);
}
