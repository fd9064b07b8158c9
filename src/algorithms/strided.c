#include "algorithms/strided.h"

#include "algorithms/operands.h"
#include "algorithms/strided_kernels.h"
#include "runtime/core/fenv.h"
#include "runtime/core/recording.h"
#include "runtime/core/types.h"
#include "runtime/core/workspace.h"

#include <string.h>

bool pith_same_packing(const pith_view *a, const pith_view *b)
{
    for (int d = 0; d < a->info.shape.rank; ++d)
        if (a->held[d].count > 1 && a->axes[d].stride_ != b->axes[d].stride_)
            return false;
    return a->info.contiguous;
}

/* A dimension that only continues the one inside it, on both sides, is merged into it. */
static void add_dimension(pith_walk *walk, pith_index extent, pith_index to, pith_index from)
{
    const pith_index last = walk->rank - 1;
    if (extent == 1)
        return;
    if (last >= 0 && to == walk->to[last] * walk->extent[last] &&
        from == walk->from[last] * walk->extent[last]) {
        walk->extent[last] *= extent;
        return;
    }
    walk->extent[walk->rank] = extent;
    walk->to[walk->rank] = to;
    walk->from[walk->rank++] = from;
}

/* Goes through `to` in the order of its memory. The source's strides are in elements, and may be zero. */
static pith_walk plan_walk(const pith_view *to, const pith_index *from_stride)
{
    const pith_index words = to->element_bytes / pith_type_size(pith_word_type(to));
    int order[PITH_MAX_RANK];
    pith_order_dimensions(to->info.shape.rank, to->info.stride, order);
    pith_walk walk = {.extent = {1}};
    add_dimension(&walk, words, 1, 1);
    for (int k = 0; k < to->info.shape.rank; ++k)
        add_dimension(&walk, to->held[order[k]].count, words * to->axes[order[k]].stride_,
                      words * from_stride[order[k]]);
    return walk;
}

static pith_status copy_words(pith_queue *queue, const pith_view *to, const pith_view *from, pith_walk walk)
{
    pith_index rows = 1;
    for (int d = 1; d < walk.rank; ++d)
        rows *= walk.extent[d];
    pith_view to_words = pith_span_of_words(to), from_words = pith_span_of_words(from);
    return PITH_FOR_WORD(to_words.info.type, pith_copy_words)(
        queue, pith_range_2d(0, rows, 0, walk.extent[0]), walk, &to_words, &from_words);
}

pith_status pith_copy_strided(pith_queue *queue, const pith_view *to, const pith_view *from)
{
    if (!pith_same_packing(to, from))
        return copy_words(queue, to, from, plan_walk(to, from->info.stride));
    pith_view to_words = pith_span_of_words(to), from_words = pith_span_of_words(from);
    return PITH_FOR_WORD(to_words.info.type, pith_copy_run)(queue, pith_range(0, to_words.info.count),
                                                            &to_words, &from_words);
}

/* One evenly spaced run of equal words, which is what nearly every fill is. */
static pith_status fill_words(pith_queue *queue, const pith_view *to, pith_walk walk, const void *value)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } word;
    const pith_type type = pith_word_type(to);
    const pith_policy run = pith_range(0, walk.extent[0]);
    memcpy(&word, value, (size_t)pith_type_size(type));
    pith_view words = pith_span_of_words(to);
    return type == PITH_U64   ? pith_fill_words_u64(queue, run, word.u64, walk.to[0], &words)
           : type == PITH_U32 ? pith_fill_words_u32(queue, run, word.u32, walk.to[0], &words)
           : type == PITH_U16 ? pith_fill_words_u16(queue, run, word.u16, walk.to[0], &words)
                              : pith_fill_words_u8(queue, run, word.u8, walk.to[0], &words);
}

pith_status pith_fill_strided(pith_queue *queue, const pith_view *to, const void *value)
{
    PITH_DEFAULT_FENV;
    const pith_index word = pith_type_size(pith_word_type(to));
    const pith_walk run = plan_walk(to, to->info.stride);
    if (run.rank <= 1 && memcmp(value, (const char *)value + word, (size_t)(to->element_bytes - word)) == 0)
        return fill_words(queue, to, run, value);

    /* Otherwise copy one element to all. Releasing it waits for the queue, so `value` is not needed after
     * this. */
    static const pith_index standing_still[PITH_MAX_RANK];
    const pith_memory host = {.bytes = to->element_bytes, .on_host = true, .base = (void *)value};
    PITH_SCOPED(pith_view) *one = NULL;
    PITH_TRY(pith_view_create_with(queue->device, to->info.label, to->info.type, PITH_SHAPE(1),
                                   &(pith_view_options){.uninitialized = true}, &one));
    PITH_TRY(queue->device->backend->transfer(queue, one->address, (pith_address){&host, 0}, host.bytes));
    if (pith_is_recording(queue)) /* the sequence keeps it */
        pith_device_wait(queue->device);
    return copy_words(queue, to, one, plan_walk(to, standing_still));
}
