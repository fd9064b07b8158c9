/* Tiling across the launches of a chain. Each is cut into slabs along its outermost index, and a slab depends
 * on the earlier ones that touch its bytes.
 *
 * In a phase, each share of the work runs the slabs in its part of the ranges that need nothing from another
 * share in that phase. It goes through them in waves, each of which takes a few rows through all the
 * launches. What is left lies around the borders between the parts, so the next phase moves the borders by
 * half a part. */
#ifndef PITH_BACKENDS_HOST_CHAIN_SCHEDULE_H
#define PITH_BACKENDS_HOST_CHAIN_SCHEDULE_H

#include "runtime/core/bands.h"

/* A launch, or the joining of a reduction's chunks. */
typedef struct pith_stage {
    pith_bands bands;
    pith_index terms, row_terms; /* indices in all, and for each value of the outermost */
    pith_index slab_terms;
} pith_stage;

/* Terms [first, end) of a stage. */
typedef struct pith_tile {
    int phase, share, wave, stage;
    pith_index first, end;
} pith_tile;

/* The tiles are in order of their first five fields. */
typedef struct pith_schedule {
    pith_tile *tiles;
    pith_index count;
} pith_schedule;

/* The ranges are to be crossed in `waves` waves in all. The caller frees the tiles. */
pith_status pith_schedule_stages(const pith_stage *stages, int count, int shares, pith_index waves,
                                 pith_schedule *made);

#endif
