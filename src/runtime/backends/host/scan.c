/* Scans on a CPU. Each block's total is found first; the block is then scanned from the join of the totals
 * before it. The blocks go in rounds, so that the second pass finds them in the cache.
 *
 * Where the order shows, as with reals, it is that of detail/term_scan.h, and a block keeps all its terms.
 * The last block then has a place beyond the last term, for the total. */
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"

#include <string.h>

enum { BLOCK = 4096, KEPT_BYTES = 16 << 10, BLOCKS_PER_THREAD = 16, LEVELS = 64 };

typedef struct {
    pith_index length; /* of a block, a power of two */
    pith_index kept;   /* the values that it keeps after its own */
    pith_index first_block;
    bool last;
} pass;

/* run->shared holds the result; then for each bit of the number of blocks so far, their join and what comes
 * before them; and then each block of the round. */
static char *level_value(const pith_run *run, int level, bool before)
{
    return run->shared + (1 + 2 * level + before) * run->value_bytes;
}

static char *block_value(const pith_run *run, const pass *current, pith_index block)
{
    return level_value(run, LEVELS, false) + block * (1 + current->kept) * run->value_bytes;
}

static void run_ordered(pith_run *run, const pass *current, pith_work_ *work, char *own)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_index size = run->value_bytes, count = work->end[2] - work->begin[2];
    const int padded = (int)pith_smaller(pith_power_above(count + 1), current->length);
    char *const terms = work->value = own + size;
    work->first = work->begin[2];
    if (current->last)
        kernel->hand_down(terms, padded, own);
    if (current->last && count < current->length)
        memcpy(run->shared, terms + count * size, (size_t)size);
    if (count > 0)
        pith_run_loop(run, work);
    if (current->last)
        return;
    for (pith_index k = count; k < padded; ++k)
        kernel->start(terms + k * size);
    kernel->sum_up(terms, padded);
    memcpy(own, terms + (padded - 1) * size, (size_t)size);
}

static void run_blocks(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    const pass *current = plan;
    const pith_domain *domain = &run->launch->domain;
    work->opens = work->closes = !current->last;
    work->last = current->last;
    for (pith_index block = first; block < end; ++block) {
        const pith_index offset = (current->first_block + block) * current->length;
        work->begin[2] = domain->begin[2] + offset;
        work->end[2] = work->begin[2] + pith_smaller(current->length, domain->count - offset);
        work->value = block_value(run, current, block);
        if (current->kept > 0)
            run_ordered(run, current, work, work->value);
        else
            pith_run_loop(run, work);
    }
}

/* Replaces the total of the next block with what comes before it, which run->shared has; and moves that on.
 */
static void pass_block(const pith_run *run, pith_index block, char *total)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const size_t size = (size_t)run->value_bytes;
    const int top = __builtin_ctzl(~(uint64_t)block);
    memcpy(level_value(run, top, false), total, size);
    memcpy(total, run->shared, size);
    for (int level = 0; level < top; ++level) {
        kernel->join(level_value(run, level, false), level_value(run, top, false));
        memcpy(level_value(run, top, false), level_value(run, level, false), size);
    }
    memcpy(level_value(run, top, true), top > 0 ? level_value(run, top - 1, true) : total, size);
    memcpy(run->shared, level_value(run, top, true), size);
    kernel->join(run->shared, level_value(run, top, false));
}

pith_status pith_run_scan(pith_run *run)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_index count = run->launch->domain.count;
    pass current = {.length = kernel->sum_up
                                  ? pith_smaller(pith_power_below(KEPT_BYTES / run->value_bytes), BLOCK)
                                  : BLOCK};
    current.kept = kernel->sum_up ? current.length : 0;
    const pith_index blocks = kernel->sum_up ? count / current.length + 1 : pith_ceil_div(count, BLOCK);
    const pith_index round = pith_smaller(BLOCKS_PER_THREAD * (pith_index)run->runner.threads, blocks);
    PITH_TRY(pith_run_reserve(run, 1 + 2 * LEVELS + round * (1 + current.kept)));

    kernel->start(run->shared);
    for (; current.first_block < blocks; current.first_block += round) {
        const pith_index here = pith_smaller(round, blocks - current.first_block);
        current.last = false;
        pith_run_share(run, run_blocks, &current, here, current.length);
        for (pith_index block = 0; block < here; ++block)
            pass_block(run, current.first_block + block, block_value(run, &current, block));
        current.last = true;
        pith_run_share(run, run_blocks, &current, here, current.length);
    }
    return PITH_OK;
}
