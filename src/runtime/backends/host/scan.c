/* Scans on a CPU. Each block's total is reduced first; the block is then scanned in order, from the join of
 * the totals before it. The blocks go in rounds, so that the second pass finds them in the cache. */
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"

#include <string.h>

enum { BLOCK = 4096, BLOCKS_PER_THREAD = 16 };

typedef struct {
    pith_index first_block;
    bool last;
} pass;

/* run->shared holds the carry, a spare value, and then one value for each block of the round. */
static char *block_value(const pith_run *run, pith_index block)
{
    return run->shared + (2 + block) * run->value_bytes;
}

static void run_blocks(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    const pass *current = plan;
    const pith_domain *domain = &run->launch->domain;
    work->opens = work->closes = !current->last;
    work->last = current->last;
    for (pith_index block = first; block < end; ++block) {
        const pith_index offset = (current->first_block + block) * BLOCK;
        work->begin[2] = domain->begin[2] + offset;
        work->end[2] = work->begin[2] + pith_smaller(BLOCK, domain->count - offset);
        work->value = block_value(run, block);
        pith_run_loop(run, work);
    }
}

pith_status pith_run_scan(pith_run *run)
{
    const pith_kernel_ *kernel = run->launch->kernel;
    const pith_index blocks = pith_ceil_div(run->launch->domain.count, BLOCK);
    const pith_index round = BLOCKS_PER_THREAD * (pith_index)run->runner.threads;
    PITH_TRY(pith_run_reserve(run, 2 + round));

    const size_t size = (size_t)run->value_bytes;
    char *const carry = run->shared, *const total = run->shared + size;
    kernel->start(carry);
    for (pith_index first = 0; first < blocks; first += round) {
        const pith_index count = pith_smaller(round, blocks - first);
        pith_run_share(run, run_blocks, &(pass){first, false}, count, BLOCK);
        for (pith_index block = 0; block < count; ++block) {
            memcpy(total, block_value(run, block), size);
            memcpy(block_value(run, block), carry, size);
            kernel->join(carry, total);
        }
        pith_run_share(run, run_blocks, &(pass){first, true}, count, BLOCK);
    }
    return PITH_OK;
}
