#include "runtime/backends/host/chain/chain.h"

#include "runtime/backends/host/chain/schedule.h"
#include "runtime/core/machine.h"
#include "runtime/core/order.h"
#include "runtime/core/scoped.h"
#include "runtime/core/types.h"

enum {
    LONG_RANGE = 1 << 15,
    SHARE_TERMS = 8 << 10,  /* that make a thread worth its waits */
    WAVE_BYTES = 512 << 10, /* that a wave brings into a core's own cache */
    SLABS_PER_SHARE = 16,
    MOST_SLABS = 8192,
    SLAB_BYTES = 512,    /* at least, of a view */
    GRACE_TICKS = 30000, /* before a thread that waits takes up the share of one that has not come */
};

/* One share of one phase. */
typedef struct {
    _Alignas(PITH_ALIGNMENT) _Atomic uint64_t taken; /* the number of the last run in which some thread did */
    const pith_tile *first, *end;
} turn;

typedef struct {
    _Alignas(PITH_ALIGNMENT) _Atomic uint64_t finished; /* turns, in all runs */
    uint64_t turns;                                     /* that have tiles */
} phase;

/* What runs a stage. The one after a reduction's has no step, and joins the chunks. */
typedef struct {
    pith_step *step;
    pith_run run;
    pith_order order;
} runner_of_stage;

struct pith_chain {
    int count, shares, phase_count;
    pith_stage *stages;
    runner_of_stage *runners;
    pith_schedule schedule;
    phase *phases;
    turn *turns;
    uint64_t runs;
    pith_index stack_bytes;
};

/* ---- Making one ---- */

/* Some launches do better with the schedule, the tiles or the copies that they get alone, and under
 * contraction the bits depend on those. */
bool pith_can_chain(const pith_launch *launch, int threads)
{
    const pith_kernel_ *kernel = launch->kernel;
    const pith_domain *domain = &launch->domain;
    bool is_special = domain->box.end[0] - domain->box.begin[0] < 4L * threads ||
                      kernel->cpu_shape.transposes || kernel->cpu_shape.rows > 1 || !kernel->footprint;
    for (int k = 0; k < kernel->parameter_count; ++k)
        is_special |= kernel->parameters[k].copies != NULL;
    return kernel->pattern == PITH_PATTERN_RANGE_ && kernel->dimensions <= 3 && !kernel->scatters &&
           !kernel->lanes_differ && domain->count > 0 && !domain->tiled && !domain->dynamic &&
           !domain->grain && !(is_special && domain->count >= LONG_RANGE);
}

static void *allocate_lines(pith_index count, size_t size)
{
    const size_t bytes = (size_t)pith_align(count * (pith_index)size, PITH_ALIGNMENT);
    void *lines = aligned_alloc(PITH_ALIGNMENT, bytes);
    return lines ? memset(lines, 0, bytes) : NULL;
}

/* Both stages of a reduction write the place of its chunks' values, which puts the second after all of the
 * first. */
static pith_status add_join(pith_chain *c, runner_of_stage *of, pith_stage *chunks)
{
    const pith_launch *launch = &of->step->launch;
    pith_run *run = &of->run;
    pith_stage *join = &c->stages[c->count++];
    const pith_index shared = pith_align(of->order.chunks * run->value_bytes, PITH_ALIGNMENT);
    run->personal_bytes = pith_align(PITH_CHUNK_LANES_ * run->value_bytes, PITH_ALIGNMENT);
    run->shared = allocate_lines(1, (size_t)(shared + c->shares * run->personal_bytes));
    if (!run->shared)
        return pith_out_of_memory();
    run->personal = run->shared + shared;
    *join = (pith_stage){.terms = 1, .row_terms = 1, .slab_terms = 1};
    pith_band values = {(intptr_t)run->shared, .width = shared, .writes = true};
    PITH_TRY(pith_add_band(&join->bands, values));
    for (int k = 0; k < launch->kernel->parameter_count; ++k)
        if (launch->kernel->parameters[k].role == PITH_ROLE_REDUCER_)
            PITH_TRY(pith_add_whole_view(&join->bands, pith_view_argument(launch, k), 1, true));
    values.high = chunks->terms / chunks->row_terms - 1;
    return pith_add_band(&chunks->bands, values);
}

static pith_status add_stages(pith_chain *c, pith_device *device, const pith_runner *runner, pith_step *step)
{
    const pith_launch *launch = &step->launch;
    const pith_domain *domain = &launch->domain;
    runner_of_stage *own = &c->runners[c->count];
    pith_stage *stage = &c->stages[c->count++];
    own->step = step;
    own->order = pith_order_of(domain);
    step->has_new_values = false;
    pith_start_run(&own->run, device, runner, launch);
    c->stack_bytes = pith_larger(c->stack_bytes, pith_stack_for(launch->kernel));
    stage->terms = domain->count;
    stage->row_terms = domain->count / (domain->box.end[0] - domain->box.begin[0]);
    PITH_TRY(pith_find_bands(launch, &stage->bands));
    return launch->kernel->value_size > 0 ? add_join(c, own, stage) : PITH_OK;
}

/* The bytes that the chain walks through, with each view counted about once. */
static pith_index walked_bytes(const pith_chain *c)
{
    pith_index bytes = 0;
    for (const pith_stage *stage = c->stages; stage < c->stages + c->count; ++stage)
        for (const pith_band *band = stage->bands.all; band < stage->bands.all + stage->bands.count; ++band)
            bytes += band->writes ? (band->high - band->low + 1) * pith_smaller(band->pace, band->width) : 0;
    return bytes;
}

/* A slab is whole rows, or whole chunks of a reduction. */
static void cut_slabs(pith_stage *stage, const runner_of_stage *of, pith_index slabs)
{
    pith_index pace = 1;
    for (int k = 0; k < stage->bands.count; ++k)
        pace = pith_larger(pace, stage->bands.all[k].pace);
    const pith_index unit = of->run.value_bytes > 0
                                ? of->order.chunk
                                : stage->row_terms * pith_larger(pith_power_below(SLAB_BYTES / pace), 1);
    stage->slab_terms = unit * pith_ceil_div(pith_ceil_div(stage->terms, unit), slabs);
}

static pith_status list_turns(pith_chain *c)
{
    const pith_tile *const end = c->schedule.tiles + c->schedule.count;
    c->phase_count = end[-1].phase + 1;
    c->phases = allocate_lines(c->phase_count, sizeof(phase));
    c->turns = allocate_lines((pith_index)c->phase_count * c->shares, sizeof(turn));
    if (!c->phases || !c->turns)
        return pith_out_of_memory();
    for (const pith_tile *tile = c->schedule.tiles; tile < end; ++tile) {
        turn *own = &c->turns[tile->phase * c->shares + tile->share];
        c->phases[tile->phase].turns += !own->first;
        own->first = own->first ? own->first : tile;
        own->end = tile + 1;
    }
    return PITH_OK;
}

pith_status pith_chain_create(pith_device *device, const pith_runner *runner, pith_step *const *steps,
                              int count, pith_chain **chain)
{
    PITH_TRY(PITH_ALLOCATE(*chain, 1));
    pith_chain *c = *chain;
    pith_index terms = 0;
    for (int k = 0; k < count; ++k)
        terms += steps[k]->launch.domain.count;
    c->shares = (int)pith_larger(1, pith_smaller(runner->threads, pith_ceil_div(terms, SHARE_TERMS)));
    PITH_TRY(PITH_ALLOCATE(c->stages, 2L * count));
    PITH_TRY(PITH_ALLOCATE(c->runners, 2L * count));
    for (int k = 0; k < count; ++k)
        PITH_TRY(add_stages(c, device, runner, steps[k]));

    const pith_index wanted = walked_bytes(c) / WAVE_BYTES,
                     waves = wanted < 2L * c->shares ? 1 : pith_smaller(wanted, MOST_SLABS);
    for (int k = 0; k < c->count; ++k)
        if (c->runners[k].step)
            cut_slabs(&c->stages[k], &c->runners[k],
                      pith_larger(waves, (pith_index)SLABS_PER_SHARE * c->shares));
    PITH_TRY(pith_schedule_stages(c->stages, c->count, c->shares, waves, &c->schedule));
    return list_turns(c);
}

void pith_chain_destroy(pith_chain *chain)
{
    if (!chain)
        return;
    for (int k = 0; k < chain->count; ++k) {
        free(chain->stages[k].bands.all);
        free(chain->runners[k].run.shared);
    }
    free(chain->stages);
    free(chain->runners);
    free(chain->schedule.tiles);
    free(chain->phases);
    free(chain->turns);
    free(chain);
}

static bool has_moved(const pith_launch *launch, const pith_bands *before)
{
    pith_bands now = {0};
    bool differs =
        pith_find_bands(launch, &now) || now.count + (launch->kernel->value_size > 0) != before->count;
    for (int k = 0; !differs && k < now.count; ++k)
        differs = memcmp(&now.all[k], &before->all[k], offsetof(pith_band, writes)) != 0 ||
                  now.all[k].writes != before->all[k].writes;
    free(now.all);
    return differs;
}

bool pith_chain_is_stale(pith_chain *chain)
{
    bool is_stale = false;
    for (int k = 0; k < chain->count; ++k) {
        pith_step *step = chain->runners[k].step;
        if (step && step->has_new_values) {
            is_stale |= has_moved(&step->launch, &chain->stages[k].bands);
            step->has_new_values = false;
        }
    }
    return is_stale;
}

/* ---- Running one ---- */

static void run_tile(const pith_chain *c, const pith_tile *tile, int thread)
{
    runner_of_stage *of = &c->runners[tile->stage];
    if (!of->step) {
        pith_join_chunks(&of[-1].run, of[-1].order.chunks);
        return;
    }
    const pith_domain *domain = &of->step->launch.domain;
    pith_work_ work = pith_begin_work(&of->run, thread);
    if (of->run.value_bytes > 0) {
        pith_reduce_chunks(&of->run, &of->order, &work, tile->first / of->order.chunk,
                           pith_ceil_div(tile->end, of->order.chunk));
    } else {
        const int outermost = 3 - domain->box.rank;
        for (int d = 0; d < 3; ++d) {
            work.begin[d] =
                domain->begin[d] + (d == outermost ? tile->first / c->stages[tile->stage].row_terms : 0);
            work.end[d] = domain->begin[d] +
                          (d == outermost ? tile->end / c->stages[tile->stage].row_terms : domain->extent[d]);
        }
        of->run.loop(&work);
    }
    pith_end_work(&of->run);
}

static void take_turns(const pith_chain *c, int in, pith_index first, pith_index end, int thread)
{
    for (turn *each = c->turns + (pith_index)in * c->shares + first; first < end; ++first, ++each) {
        if (!each->first || each->taken == c->runs || atomic_exchange(&each->taken, c->runs) == c->runs)
            continue;
        for (const pith_tile *tile = each->first; tile < each->end; ++tile)
            run_tile(c, tile, thread);
        c->phases[in].finished += 1;
    }
}

/* A thread waits only for turns that another has begun, so it is no matter how many come. */
static void run_shares(void *context, int thread, pith_index first, pith_index end)
{
    const pith_chain *c = context;
    for (int in = 0; in < c->phase_count; ++in) {
        take_turns(c, in, first, end, thread);
        const phase *now = &c->phases[in];
        for (const int64_t start = pith_ticks();
             in + 1 < c->phase_count && now->finished < c->runs * now->turns;) {
            pith_pause();
            if (pith_ticks() - start > GRACE_TICKS) {
                take_turns(c, in, 0, c->shares, thread);
                sched_yield();
            }
        }
    }
}

static pith_status run_all(void *context)
{
    pith_chain *c = context;
    c->runs += 1;
    pith_run_pieces(&(pith_loop){c->shares, c->shares, .whole_shares = true, .stack_bytes = c->stack_bytes,
                                 .context = c, .run = run_shares});
    pith_status status = PITH_OK;
    for (int k = c->count; k-- > 0;) {
        pith_run *run = &c->runners[k].run;
        if (run->failed && atomic_exchange(&run->failed, false))
            status = pith_fail(PITH_ERROR_KERNEL, "%s: %s", run->launch->kernel->name, run->failure);
    }
    return status;
}

pith_status pith_chain_run(pith_chain *chain)
{
    return pith_with_stack(chain->stack_bytes, run_all, chain);
}
