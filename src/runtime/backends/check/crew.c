#include "runtime/backends/check/crew.h"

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
} hand;

struct pith_crew {
    char *stacks;
    pith_index stack_bytes; /* of each, with its guard */
    ucontext_t scheduler;
    pith_loop_function_ *loop;
    hand hands[PITH_CREW_THREADS], *current;
};

static _Thread_local pith_crew *working;

pith_crew *pith_crew_create(void)
{
    return calloc(1, sizeof(pith_crew));
}

static void unmap_stacks(const pith_crew *crew)
{
    if (crew->stacks)
        munmap(crew->stacks, (size_t)(PITH_CREW_THREADS * crew->stack_bytes));
}

void pith_crew_destroy(pith_crew *crew)
{
    unmap_stacks(crew);
    free(crew);
}

pith_status pith_crew_reserve(pith_crew *crew, pith_index stack_bytes)
{
    const pith_index bytes = pith_power_above(stack_bytes + 2 * (pith_index)PITH_GUARD_STACK);
    if (bytes <= crew->stack_bytes)
        return PITH_OK;
    char *stacks = pith_map_stacks(PITH_CREW_THREADS, bytes);
    if (!stacks)
        return pith_out_of_memory();
    unmap_stacks(crew);
    crew->stacks = stacks;
    crew->stack_bytes = bytes;
    return PITH_OK;
}

/* ---- What a thread of the team calls ---- */

static void begin_hand(void)
{
    /* The stack is set up, and AddressSanitizer would otherwise sweep all of it at every switch. */
    working->current->context.uc_stack.ss_size = 0;
    working->loop(&working->current->work);
    working->current->state = DONE;
}

void pith_crew_fetch_(int level, int source, uint32_t *words, int count)
{
    hand *self = working->current;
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

void pith_crew_wait_(int level)
{
    pith_crew_fetch_(level, 0, NULL, 0);
}

/* ---- The scheduler ---- */

/* If `threads` hands all wait for each other in the same way, makes their exchange and lets them go on. */
static bool release(hand *hands, int threads, int stride, int level)
{
    for (const hand *each = hands; each < hands + threads; ++each)
        if (each->state != WAITING || each->level != level || each->count != hands->count)
            return false;
    for (int k = 0; k < threads; ++k) {
        const int source = hands[k].source;
        if (source < 0 || source >= threads / stride)
            pith_run_fail("a broadcast names rank %d, in a group of %d", source, threads / stride);
        else if (hands->count > 0)
            memcpy(hands[k].received, hands[source * stride + k % stride].offered,
                   (size_t)hands->count * sizeof(uint32_t));
        hands[k].state = READY;
    }
    return true;
}

static void prepare(pith_crew *crew, int k, const pith_work_ *work)
{
    hand *each = &crew->hands[k];
    each->work = *work;
    each->work.team_rank = k / work->vector_length;
    each->work.vector_rank = k % work->vector_length;
    each->state = READY;
    getcontext(&each->context);
    each->context.uc_stack.ss_sp = crew->stacks + k * crew->stack_bytes + PITH_GUARD_STACK;
    each->context.uc_stack.ss_size = (size_t)(crew->stack_bytes - PITH_GUARD_STACK);
    each->context.uc_link = &crew->scheduler;
    makecontext(&each->context, begin_hand, 0);
}

static void resume(pith_crew *crew, hand *next)
{
    crew->current = next;
    swapcontext(&crew->scheduler, &next->context);
}

bool pith_crew_run(pith_crew *crew, pith_loop_function_ *loop, const pith_work_ *work)
{
    const int lanes = work->vector_length, threads = work->team_size * lanes;
    const pith_index step = pith_scrambling_step(threads);
    working = crew;
    crew->loop = loop;
    for (int k = 0; k < threads; ++k)
        prepare(crew, k, work);

    bool moved = true;
    for (pith_index turn = work->begin[2] % threads + 1; moved; ++turn) {
        for (pith_index k = 0; k < threads; ++k)
            if (crew->hands[(turn + k) * step % threads].state == READY)
                resume(crew, &crew->hands[(turn + k) * step % threads]);
        moved = release(crew->hands, threads, lanes, PITH_MEMBERS_);
        for (int first = 0; first < threads; first += lanes)
            moved |= release(crew->hands + first, lanes, 1, PITH_LANES_);
    }
    for (int k = 0; k < threads; ++k)
        if (crew->hands[k].state != DONE)
            return false;
    return true;
}
