#include "runtime/backends/host/chain/replay.h"

#include "runtime/core/scoped.h"

enum { LONGEST_CHAIN = 64 };

/* Steps that are to be a chain, or one that runs alone. */
typedef struct {
    int count; /* 0 ends the list */
    pith_chain *chain;
} piece;

void pith_forget_chains(pith_device *device, void *plan)
{
    (void)device;
    for (piece *each = plan; each->count; ++each)
        pith_chain_destroy(each->chain);
    free(plan);
}

static bool is_large(const pith_device *device, const pith_view *view)
{
    return view && view->bytes > device->info.cache_bytes / 4 && view->bytes > 8 << 20;
}

/* Alone, a launch streams through a large view faster, so a chain must gain from finding it in the cache. */
static bool gains_from_chain(const pith_device *device, pith_step *const *steps, int count)
{
    const pith_launch *last = &steps[count]->launch;
    bool has_large = false;
    for (int k = 0; k < last->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(last, k);
        if (!is_large(device, view) || last->domain.count < view->info.count / 64)
            continue;
        has_large = true;
        for (int n = 0; n < count; ++n)
            for (int j = 0; j < steps[n]->launch.kernel->parameter_count; ++j)
                if (pith_takes_view(&steps[n]->launch, j) &&
                    pith_view_argument(&steps[n]->launch, j)->storage == view->storage)
                    return true;
    }
    return !has_large;
}

static pith_status cut_pieces(const pith_device *device, int threads, pith_segment *segment)
{
    piece *pieces;
    PITH_TRY(PITH_ALLOCATE(pieces, segment->count + 1));
    segment->plan = pieces;
    segment->joined = 0;
    for (int first = 0, count; first < segment->count; first += count) {
        pith_step *const *steps = segment->steps + first;
        bool gains = false;
        for (count = 1;
             first + count < segment->count && count < LONGEST_CHAIN &&
             pith_can_chain(&steps[0]->launch, threads) && pith_can_chain(&steps[count]->launch, threads);
             ++count)
            gains |= gains_from_chain(device, steps, count);
        count = gains ? count : 1;
        segment->joined += gains ? count : 0;
        pieces++->count = count;
    }
    return PITH_OK;
}

static pith_status run_chain(pith_device *device, const pith_runner *runner, pith_step *const *steps,
                             piece *of)
{
    if (of->chain && pith_chain_is_stale(of->chain))
        pith_chain_destroy(PITH_KEEP(of->chain));
    const pith_status status =
        of->chain ? PITH_OK : pith_chain_create(device, runner, steps, of->count, &of->chain);
    if (status)
        pith_chain_destroy(PITH_KEEP(of->chain));
    return status ? status : pith_chain_run(of->chain);
}

pith_status pith_replay_on_host(pith_queue *queue, const pith_runner *runner, pith_segment *segment)
{
    if (!segment->plan)
        PITH_TRY(cut_pieces(queue->device, runner->threads, segment));
    pith_step *const *steps = segment->steps;
    for (piece *each = segment->plan; each->count; steps += each++->count)
        PITH_TRY(each->count > 1 ? run_chain(queue->device, runner, steps, each)
                                 : pith_run_step(queue, *steps));
    return PITH_OK;
}
