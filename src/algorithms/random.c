#include "algorithms/operands.h"
#include "algorithms/random_kernels.h"
#include "runtime/core/integers.h"

enum { BLOCK_BYTES = sizeof(pith_random_block) };

typedef pith_status filler(pith_queue *, pith_policy, pith_random_origin, pith_view *);

/* The kernels store whole, aligned blocks. What is left of the view is made elsewhere, and copied. */
static pith_status fill(pith_queue *queue, const pith_view *view, filler *kernel, pith_random_origin origin)
{
    const pith_type type = view->info.type,
                    block = pith_real_type(type) == PITH_F64 ? PITH_CF64 : PITH_TYPE(pith_random_block);
    const pith_index blocks = pith_starts_aligned(view, BLOCK_BYTES) ? view->bytes / BLOCK_BYTES : 0;
    const pith_index done = blocks * BLOCK_BYTES / view->element_bytes, left = view->info.count - done;
    pith_view whole = pith_view_window(view, 0, block, blocks),
              rest = pith_view_window(view, done, type, left);
    PITH_TRY(kernel(queue, pith_range(0, blocks), origin, &whole));
    if (left == 0)
        return PITH_OK;

    const pith_index more = pith_ceil_div(rest.bytes, BLOCK_BYTES);
    origin.block = (uint64_t)blocks;
    PITH_WORKSPACE(workspace, queue, {block, more});
    PITH_TRY(kernel(queue, pith_range(0, more), origin, workspace.view));
    pith_view made = pith_view_window(workspace.view, 0, type, left);
    return pith_copy(queue, &rest, &made);
}

pith_status pith_random_fill_uniform(pith_queue *queue, pith_view *view, uint64_t seed, uint64_t stream)
{
    PITH_TRY(pith_check_array(__func__, queue, "view", view, PITH_WORD_TYPES | PITH_SCALAR_TYPES));
    const pith_type type = pith_real_type(view->info.type);
    return fill(queue, view,
                pith_type_in(type, PITH_WORD_TYPES) ? pith_fill_bits
                                                    : PITH_FOR_REAL(type, pith_fill_uniform, ),
                (pith_random_origin){seed, stream, 0});
}

pith_status pith_random_fill_normal(pith_queue *queue, pith_view *view, uint64_t seed, uint64_t stream)
{
    PITH_TRY(pith_check_array(__func__, queue, "view", view, PITH_SCALAR_TYPES));
    return fill(queue, view, PITH_FOR_REAL(pith_real_type(view->info.type), pith_fill_normal, ),
                (pith_random_origin){seed, stream, 0});
}
