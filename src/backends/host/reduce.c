/* Reductions on a CPU, in the fixed order. The leaves of its tree are a range's chunks or a league's teams,
 * and any aligned run of them can be reduced alone. */
#include "backends/host/run.h"
#include "core/integers.h"
#include "core/order.h"

#include <string.h>

typedef struct {
    pith_order order;
    pith_index leaves, run_length;
} forest;

/* Sets `work` to the largest box of consecutive terms that starts at `term` and has at most `most` of them.
 * Returns their number, counting those that a tile at the range's edge lacks. */
static pith_index next_box(const pith_domain *domain, const pith_order *order, pith_index term,
                           pith_index most, pith_work_ *work)
{
    pith_index digit[6], terms = 1;
    pith_split_term(order, term, digit);
    bool whole = true; /* the box so far fills the tile in the inner dimensions */
    for (int d = 2; d >= 0; --d) {
        const pith_index tile = order->radix[3 + d];
        const pith_index length = whole ? pith_smaller(tile - digit[3 + d], most / terms) : 1;
        const pith_index from = digit[d] * tile + digit[3 + d];
        work->begin[d] = domain->begin[d] + pith_smaller(from, domain->extent[d]);
        work->end[d] = domain->begin[d] + pith_smaller(from + length, domain->extent[d]);
        whole = whole && length == tile;
        terms *= length;
    }
    work->lane = term % PITH_CHUNK_LANES_;
    work->lane_step[1] = order->radix[5] % PITH_CHUNK_LANES_;
    work->lane_step[0] = order->radix[5] * order->radix[4] % PITH_CHUNK_LANES_;
    return terms;
}

/* Leaves the leaf's value at work->value. */
static void reduce_leaf(pith_run *run, const pith_order *order, pith_work_ *work, pith_index leaf)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_domain *domain = &run->launch->domain;
    if (kernel->pattern == PITH_PATTERN_TEAM_) {
        work->begin[2] = leaf;
        work->end[2] = leaf + 1;
        pith_run_loop(run, work);
        return;
    }
    const pith_index first = leaf * order->chunk, end = pith_smaller(first + order->chunk, order->terms);
    for (pith_index term = first; term < end;) {
        work->opens = term == first;
        if (kernel->rank == 1) {
            work->begin[2] = domain->begin[2] + first;
            work->end[2] = domain->begin[2] + end;
            term = end;
        } else {
            term += next_box(domain, order, term, end - term, work);
        }
        work->closes = term == end;
        pith_run_loop(run, work);
    }
}

/* Joins neighbours as soon as both are there, so one value is pending for each set bit of the count so far.
 */
static void reduce_runs(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    const forest *trees = plan;
    const pith_index size = run->value_bytes;
    char *const pending = work->value;
    for (pith_index tree = first; tree < end; ++tree) {
        const pith_index start = tree * trees->run_length,
                         leaves = pith_smaller(trees->run_length, trees->leaves - start);
        char *top = pending;
        for (pith_index done = 1; done <= leaves; ++done, top += size) {
            work->value = top;
            reduce_leaf(run, &trees->order, work, start + done - 1);
            for (pith_index pairs = done; top > pending && (pairs % 2 == 0 || done == leaves);
                 pairs /= 2, top -= size)
                run->launch->kernel->join(top - size, top);
        }
        memcpy(run->shared + tree * size, pending, (size_t)size);
    }
    work->value = pending;
}

pith_status pith_run_reduce(pith_run *run)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_domain *domain = &run->launch->domain;
    const bool league = kernel->pattern == PITH_PATTERN_TEAM_;
    forest trees = {.order = pith_order_of(domain)};
    trees.leaves = league || domain->count == 0 ? domain->count : trees.order.chunks;

    /* Enough runs that equal shares of them are nearly equal shares of the work. */
    const pith_index wanted = run->runner.supervise      ? 64
                              : run->runner.threads == 1 ? 1
                                                         : 64 * run->runner.threads;
    trees.run_length = domain->spread ? 1 : pith_power_above(pith_pieces(trees.leaves, wanted));
    const pith_index count = pith_pieces(trees.leaves, trees.run_length);
    const pith_status status = pith_run_reserve(run, pith_larger(count, 1));
    if (status)
        return status;

    kernel->start(run->shared);
    pith_run_share(run, reduce_runs, &trees, count, trees.run_length * (league ? 1 : trees.order.chunk));
    if (domain->spread) {
        domain->spread->take(domain->spread, kernel, run->shared, count);
        return PITH_OK;
    }
    for (pith_index apart = 1; apart < count; apart *= 2)
        for (pith_index left = 0; left + apart < count; left += 2 * apart)
            kernel->join(run->shared + left * run->value_bytes,
                         run->shared + (left + apart) * run->value_bytes);
    return PITH_OK;
}
