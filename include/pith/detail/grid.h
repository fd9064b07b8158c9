/* What the library tells a GPU kernel about its launch. Part of the ABI; see abi.h. */
#ifndef PITH_DETAIL_GRID_H
#define PITH_DETAIL_GRID_H

#include <pith/scalars.h>

/* A queue's work buffer holds a fault code, then counters that are zero between launches, then partial
 * results, and then as many bytes for the tile statuses of scans. */
#define PITH_TICKETS_OFFSET_ 128
#define PITH_PARTIALS_OFFSET_ 32768

/* A range within [0, this) has indices of 32 bits. */
#define PITH_NARROW_END_ (1U << 30)

/* The most lanes in a thread's gang, and the most rows. */
#define PITH_GPU_GANG_ 4

/* A compiler joins stores into a wide one only if no other store to their view comes between. */
#define PITH_BY_ROWS_ 1
#define PITH_BY_LANES_ 2

/* Consecutive indices that a thread takes in a scan of two passes. */
#define PITH_SCAN_RUN_ 4

/* A scan in one pass has up to 32 to this power of tiles. */
#define PITH_LOOK_BACK_LEVELS_ 6
#define PITH_WIDEST_LOOK_BACK_ 64 /* bytes of its reducers */

/* The indices of a launch. A range of lower rank, or a league, uses the last dimensions. */
typedef struct pith_box_ {
    pith_index begin_[3], extent_[3];
    pith_index origin_[3]; /* the tile or chunk of the first block: the first, or the last to run backwards */
    pith_index skipped_; /* the first indices of each row, which only bring the tiles into line with memory */
    pith_index span_;    /* a tile's length along the first dimension, if its block gathers atomics */
} pith_box_;

typedef struct pith_league_ {
    pith_index first_, end_, size_; /* this launch runs teams [first, end) of `size` */
    pith_index scratch_bytes_;      /* per team */
} pith_league_;

/* A unit is a chunk of a range, a tile of a scan, a team, or a partial result. */
typedef struct pith_tree_ {
    pith_index terms_, chunk_; /* in the whole range, and per unit */
    pith_index first_;         /* this launch's first unit */
    pith_index units_;
    /* Where partial results are read and written, as indices. In a scan of one pass: where its tile statuses
     * begin, in bytes, and the launch's number. */
    pith_index from_, to_;
    pith_index finishes_; /* nonzero if this launch also joins all the units and stores the result */
} pith_tree_;

/* The views that a scan reads in order. Their addresses come apart from the pointers, because a compiler
 * forgets that a pointer is restrict once it has been turned into a number. */
#define PITH_LEADS_ 2
typedef struct pith_leads_ {
    pith_index address_[PITH_LEADS_], tile_bytes_[PITH_LEADS_]; /* zero where there is none */
} pith_leads_;

/* A term's number has six digits: its tile's three coordinates, then its own in the tile. */
typedef struct pith_digits_ {
    pith_index radix_[6];
    pith_index step_[6]; /* PITH_CHUNK_LANES_ in those digits */
} pith_digits_;

#endif
