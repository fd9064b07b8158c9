/* Whether two strided views share a byte.
 *
 * Count a's bytes up from its first and b's down from its last. They share one exactly when the distance from
 * a's first byte to b's last is a sum of multiples of the strides, each multiple within its extent. */
#include "runtime/core/integers.h"
#include "runtime/core/view.h"

/* Subviews of one array need a handful of steps; the problem in general is NP-complete. */
enum { MAX_STEPS = 1 << 14, MAX_TERMS = 2 * PITH_MAX_RANK };

typedef struct {
    pith_index stride, most; /* stands for stride * [0, most] */
} term;

typedef struct {
    term terms[MAX_TERMS]; /* by rising stride */
    int count, steps;
    pith_index slack; /* the bytes within the two elements */
} equation;

static void add_terms(equation *to, const pith_view *view)
{
    for (int d = 0; d < view->info.shape.rank; ++d) {
        if (view->held[d].count < 2)
            continue;
        const term added = {view->axes[d].stride_ * view->element_bytes, view->held[d].count - 1};
        int at = to->count++;
        for (; at > 0 && to->terms[at - 1].stride > added.stride; --at)
            to->terms[at] = to->terms[at - 1];
        to->terms[at] = added;
    }
}

/* A term whose stride is a multiple of a smaller one's, and within its reach, only extends that one. */
static void merge_terms(equation *in)
{
    int kept = 0;
    for (int k = 0; k < in->count; ++k) {
        const term next = in->terms[k];
        term *last = kept > 0 ? &in->terms[kept - 1] : NULL;
        if (last && next.stride % last->stride == 0 && next.stride / last->stride <= last->most + 1)
            last->most += next.most * (next.stride / last->stride);
        else
            in->terms[kept++] = next;
    }
    in->count = kept;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level per term */
static bool solvable(equation *in, int count, pith_index distance)
{
    if (count == 0)
        return distance <= in->slack;
    const term largest = in->terms[count - 1];
    pith_index others = in->slack, divisor = largest.stride;
    for (int k = 0; k < count - 1; ++k) {
        others += in->terms[k].stride * in->terms[k].most;
        divisor = pith_common_divisor(divisor, in->terms[k].stride);
    }
    if (distance % divisor > in->slack)
        return false;
    const pith_index fewest = pith_ceil_div(pith_larger(distance - others, 0), largest.stride);
    for (pith_index n = pith_smaller(largest.most, distance / largest.stride); n >= fewest; --n)
        if (++in->steps > MAX_STEPS || solvable(in, count - 1, distance - n * largest.stride))
            return true;
    return false;
}

bool pith_views_overlap(const pith_view *a, const pith_view *b)
{
    /* Different storage is the same memory only if the user wrapped it. */
    const bool related = a->storage == b->storage || a->storage->borrowed || b->storage->borrowed;
    const bool same_space = a->info.host_memory
                                ? b->info.host_memory
                                : !b->info.host_memory && a->info.device->backend == b->info.device->backend;
    if (!related || !same_space || a->bytes == 0 || b->bytes == 0)
        return false;

    const pith_index apart =
        (pith_index)((uintptr_t)b->address.memory->base - (uintptr_t)a->address.memory->base) +
        b->address.offset - a->address.offset;
    if (apart >= a->bytes || -apart >= b->bytes)
        return false;
    equation both = {.slack = a->element_bytes + b->element_bytes - 2};
    add_terms(&both, a);
    add_terms(&both, b);
    merge_terms(&both);
    return solvable(&both, both.count, apart + b->bytes - 1);
}
