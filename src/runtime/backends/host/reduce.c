/* Reductions on a CPU, in the fixed order. The leaves of its tree are a range's chunks or a league's teams,
 * and any aligned run of them can be reduced alone. */
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"
#include "runtime/core/order.h"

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

void pith_reduce_chunks(pith_run *run, const pith_order *order, pith_work_ *work, pith_index first,
                        pith_index end)
{
    void *const pending = work->value;
    for (pith_index leaf = first; leaf < end; ++leaf) {
        work->value = run->shared + leaf * run->value_bytes;
        reduce_leaf(run, order, work, leaf);
    }
    work->value = pending;
}

/* As reduce_runs, for the commonest case, where a run is one leaf. */
static void reduce_leaves(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    pith_reduce_chunks(run, &((const forest *)plan)->order, work, first, end);
}

/* Joins `count` values into the first. */
static void join_tree(const pith_run *run, char *values, pith_index count)
{
    const pith_index size = run->value_bytes;
    for (pith_index apart = 1; apart < count; apart *= 2)
        for (pith_index left = 0; left + apart < count; left += 2 * apart)
            run->launch->kernel->join(values + left * size, values + (left + apart) * size);
}

void pith_join_chunks(pith_run *run, pith_index count)
{
    join_tree(run, run->shared, count);
    run->launch->kernel->finish(run->shared);
    pith_deliver_results(run->launch, run->shared);
}

/* The runs in the largest subtree that begins at run `first` and lies before `end`. */
static pith_index subtree_length(pith_index first, pith_index end)
{
    const pith_index room = pith_power_below(end - first);
    return first == 0 ? room : pith_smaller(first & -first, room);
}

/* The thread that finishes a share joins the subtrees that lie within it, and leaves their values together.
 * That spares the caller both the joins and fetching every run's value from another core's cache. */
static void join_share(const pith_run *run, int share, pith_index first, pith_index end)
{
    const pith_index size = run->value_bytes;
    for (char *root = pith_share_values(run, share); first < end;
         first += subtree_length(first, end), root += size) {
        join_tree(run, run->shared + first * size, subtree_length(first, end));
        memcpy(root, run->shared + first * size, (size_t)size);
    }
}

/* Completes the tree over `count` runs from what join_share left. */
static void join_shares(const pith_run *run, pith_index count)
{
    const pith_index size = run->value_bytes;
    for (int share = 1; share < run->shares; ++share)
        __builtin_prefetch(pith_share_values(run, share));

    char *pending[PITH_PENDING_VALUES];
    int top = -1;
    for (int share = 0; share < run->shares; ++share) {
        const pith_index end = pith_share_start(count, run->shares, share + 1);
        char *root = pith_share_values(run, share);
        for (pith_index done = pith_share_start(count, run->shares, share); done < end; root += size) {
            const pith_index length = subtree_length(done, end);
            done += length;
            pending[++top] = root;
            for (pith_index pair = length; top > 0 && (!(done & pair) || done == count); pair *= 2, --top)
                run->launch->kernel->join(pending[top - 1], pending[top]);
        }
    }
    memcpy(run->shared, pith_share_values(run, 0), (size_t)size);
}

pith_status pith_run_reduce(pith_run *run)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_domain *domain = &run->launch->domain;
    const bool league = kernel->pattern == PITH_PATTERN_TEAM_;
    forest trees = {.order = pith_order_of(domain)};
    trees.leaves = league || domain->count == 0 ? domain->count : trees.order.chunks;

    /* Enough runs that equal shares of them are nearly equal shares of the work. */
    const pith_index wanted = 64 * (pith_index)(run->runner.supervise ? 1 : run->runner.threads);
    trees.run_length = domain->distributed ? 1 : pith_power_above(pith_ceil_div(trees.leaves, wanted));
    const pith_index count = pith_ceil_div(trees.leaves, trees.run_length);
    PITH_TRY(pith_run_reserve(run, pith_larger(count, 1)));

    kernel->start(run->shared);
    run->conclude = domain->distributed ? NULL : join_share;
    pith_run_share(run, trees.run_length == 1 ? reduce_leaves : reduce_runs, &trees, count,
                   trees.run_length * (league ? 1 : trees.order.chunk));
    if (domain->distributed)
        domain->distributed->take(domain->distributed, kernel, run->shared, count);
    else if (run->shares > 0)
        join_shares(run, count);
    else
        join_tree(run, run->shared, count);
    return PITH_OK;
}
