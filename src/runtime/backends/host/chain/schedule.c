#include "runtime/backends/host/chain/schedule.h"

#include "runtime/core/integers.h"
#include "runtime/core/scoped.h"

/* A slab that depends on more than these of one stage is taken to depend on all. */
enum { MANY_SLABS = 128 };

/* A tile for each slab of a stage. */
typedef struct {
    const pith_stage *stage;
    pith_tile *tiles;
    pith_index count;
    int last_phase;
} slabs;

static int share_of(const slabs *of, pith_index slab, int phase, int shares)
{
    return (int)(((2 * slab + 1) * shares + phase % 2 * of->count) / (2 * of->count) % shares);
}

/* Puts a slab no earlier than one that it depends on, which is in `share`, or in any if that is -1. */
static void follow(const slabs *of, pith_index slab, const pith_tile *needed, int shares)
{
    pith_tile *own = &of->tiles[slab];
    if (needed->phase < own->phase)
        return;
    const int phase = needed->phase + (needed->share != share_of(of, slab, needed->phase, shares));
    const int wave = phase == needed->phase ? needed->wave : 0;
    own->wave = phase > own->phase || wave > own->wave ? wave : own->wave;
    own->phase = phase;
}

static void follow_band(const slabs *earlier, const pith_band *theirs, const slabs *later,
                        const pith_band *own, int shares)
{
    const pith_stage *a = earlier->stage, *b = later->stage;
    pith_index low = own->low, high = own->high;
    if (!(theirs->writes || own->writes) || !pith_rows_in_common(theirs, own, &low, &high))
        return;
    for (pith_index slab = 0; slab < later->count; ++slab) {
        low = later->tiles[slab].first / b->row_terms;
        high = (later->tiles[slab].end - 1) / b->row_terms;
        if (!pith_rows_in_common(theirs, own, &low, &high))
            continue;
        low = low * a->row_terms / a->slab_terms;
        high = ((high + 1) * a->row_terms - 1) / a->slab_terms;
        if (high - low >= MANY_SLABS)
            follow(later, slab, &(pith_tile){earlier->last_phase, .share = -1}, shares);
        else
            for (; low <= high; ++low)
                follow(later, slab, &earlier->tiles[low], shares);
    }
}

static void place_stage(slabs *all, int stage, int shares, pith_index waves)
{
    slabs *own = &all[stage];
    const pith_stage *whole = own->stage;
    for (pith_index slab = 0; slab < own->count; ++slab)
        own->tiles[slab] = (pith_tile){.stage = stage,
                                       slab * whole->slab_terms,
                                       pith_smaller((slab + 1) * whole->slab_terms, whole->terms)};
    for (const slabs *earlier = all; earlier < own; ++earlier)
        for (int j = 0; j < earlier->stage->bands.count; ++j)
            for (int k = 0; k < whole->bands.count; ++k)
                follow_band(earlier, &earlier->stage->bands.all[j], own, &whole->bands.all[k], shares);
    for (pith_index slab = 0; slab < own->count; ++slab) {
        pith_tile *tile = &own->tiles[slab];
        tile->share = share_of(own, slab, tile->phase, shares);
        tile->wave = (int)pith_larger(tile->wave, slab * waves / own->count);
        own->last_phase = (int)pith_larger(own->last_phase, tile->phase);
    }
}

static int compare_tiles(const void *left, const void *right)
{
    const pith_tile *a = left, *b = right;
    const pith_index differences[] = {a->phase - b->phase, a->share - b->share, a->wave - b->wave,
                                      a->stage - b->stage, a->first - b->first};
    for (int k = 0; k < 5; ++k)
        if (differences[k])
            return differences[k] < 0 ? -1 : 1;
    return 0;
}

static void merge_neighbours(pith_schedule *in)
{
    pith_tile *last = in->tiles;
    for (const pith_tile *next = last + 1; next < in->tiles + in->count; ++next)
        if (next->phase == last->phase && next->share == last->share && next->stage == last->stage &&
            next->first == last->end)
            last->end = next->end;
        else
            *++last = *next;
    in->count = last + 1 - in->tiles;
}

pith_status pith_schedule_stages(const pith_stage *stages, int count, int shares, pith_index waves,
                                 pith_schedule *made)
{
    PITH_HEAP slabs *all = NULL;
    PITH_TRY(PITH_ALLOCATE(all, count));
    made->count = 0;
    for (int k = 0; k < count; ++k) {
        all[k] = (slabs){&stages[k], .count = pith_ceil_div(stages[k].terms, stages[k].slab_terms)};
        made->count += all[k].count;
    }
    PITH_TRY(PITH_ALLOCATE(made->tiles, made->count));
    for (int k = 0; k < count; ++k) {
        all[k].tiles = k ? all[k - 1].tiles + all[k - 1].count : made->tiles;
        place_stage(all, k, shares, waves);
    }
    qsort(made->tiles, (size_t)made->count, sizeof *made->tiles, compare_tiles);
    merge_neighbours(made);
    return PITH_OK;
}
