#include "runtime/backends/check/fibers.h"

#include "runtime/backends/check/recorder.h"
#include "runtime/backends/host/run.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct {
    ucontext_t context;
    pith_work_ work;
    enum { READY, WAITING, DONE } state;
    int level, source, count; /* of the wait; `count` is 0 at a barrier */
    const uint32_t *offered;
    uint32_t *received;
} fiber;

struct pith_fibers {
    char *stacks;
    pith_index stack_bytes; /* of each, with its guard */
    ucontext_t scheduler;
    pith_loop_function_ *loop;
    fiber team[PITH_MAX_FIBERS], *current;
};

static _Thread_local pith_fibers *working;

pith_fibers *pith_fibers_create(void)
{
    return calloc(1, sizeof(pith_fibers));
}

static void unmap_stacks(const pith_fibers *fibers)
{
    if (fibers->stacks)
        munmap(fibers->stacks, (size_t)(PITH_MAX_FIBERS * fibers->stack_bytes));
}

void pith_fibers_destroy(pith_fibers *fibers)
{
    unmap_stacks(fibers);
    free(fibers);
}

pith_status pith_fibers_reserve(pith_fibers *fibers, pith_index stack_bytes)
{
    const pith_index bytes = pith_power_above(stack_bytes + 2 * (pith_index)PITH_GUARD_STACK);
    if (bytes <= fibers->stack_bytes)
        return PITH_OK;
    char *stacks = pith_map_stacks(PITH_MAX_FIBERS, bytes);
    if (!stacks)
        return pith_out_of_memory();
    unmap_stacks(fibers);
    fibers->stacks = stacks;
    fibers->stack_bytes = bytes;
    return PITH_OK;
}

/* ---- What a thread of the team calls ---- */

static void begin_fiber(void)
{
    /* The stack is set up, and AddressSanitizer would otherwise sweep all of it at every switch. */
    working->current->context.uc_stack.ss_size = 0;
    working->loop(&working->current->work);
    working->current->state = DONE;
}

void pith_fibers_fetch_(int level, int source, uint32_t *words, int count)
{
    fiber *self = working->current;
    const size_t bytes = (size_t)count * sizeof *words;
    uint32_t *received = alloca(bytes + 1);
    self->state = WAITING;
    self->level = level;
    self->source = source;
    self->count = count;
    self->offered = words;
    self->received = received;
    swapcontext(&self->context, &working->scheduler);
    if (count > 0)
        memcpy(words, received, bytes);
}

void pith_fibers_wait_(int level)
{
    pith_fibers_fetch_(level, 0, NULL, 0);
}

/* ---- The scheduler ---- */

/* If `threads` fibers all wait for each other in the same way, makes their exchange and lets them go on. */
static bool release(fiber *team, int threads, int stride, int level)
{
    for (const fiber *each = team; each < team + threads; ++each)
        if (each->state != WAITING || each->level != level || each->count != team->count)
            return false;
    for (int k = 0; k < threads; ++k) {
        const int source = team[k].source;
        if (source < 0 || source >= threads / stride)
            pith_run_fail("a broadcast names rank %d, in a group of %d", source, threads / stride);
        else if (team->count > 0)
            memcpy(team[k].received, team[source * stride + k % stride].offered,
                   (size_t)team->count * sizeof(uint32_t));
        team[k].state = READY;
    }
    if (team->count == 0)
        pith_record_barrier((int)(team - working->team), threads);
    return true;
}

static void prepare(pith_fibers *fibers, int k, const pith_work_ *work)
{
    fiber *each = &fibers->team[k];
    each->work = *work;
    each->work.team_rank = k / work->vector_length;
    each->work.vector_rank = k % work->vector_length;
    each->state = READY;
    getcontext(&each->context);
    each->context.uc_stack.ss_sp = fibers->stacks + k * fibers->stack_bytes + PITH_GUARD_STACK;
    each->context.uc_stack.ss_size = (size_t)(fibers->stack_bytes - PITH_GUARD_STACK);
    each->context.uc_link = &fibers->scheduler;
    makecontext(&each->context, begin_fiber, 0);
}

static void resume(pith_fibers *fibers, fiber *next)
{
    fibers->current = next;
    pith_record_thread((int)(next - fibers->team));
    swapcontext(&fibers->scheduler, &next->context);
}

bool pith_fibers_run(pith_fibers *fibers, pith_loop_function_ *loop, const pith_work_ *work)
{
    const int lanes = work->vector_length, threads = work->team_size * lanes;
    const pith_index step = pith_scrambling_step(threads);
    working = fibers;
    fibers->loop = loop;
    for (int k = 0; k < threads; ++k)
        prepare(fibers, k, work);

    bool moved = true;
    for (pith_index turn = work->begin[2] % threads + 1; moved; ++turn) {
        for (pith_index k = 0; k < threads; ++k)
            if (fibers->team[(turn + k) * step % threads].state == READY)
                resume(fibers, &fibers->team[(turn + k) * step % threads]);
        moved = release(fibers->team, threads, lanes, PITH_MEMBERS_);
        for (int first = 0; first < threads; first += lanes)
            moved |= release(fibers->team + first, lanes, 1, PITH_LANES_);
    }
    for (int k = 0; k < threads; ++k)
        if (fibers->team[k].state != DONE)
            return false;
    return true;
}
