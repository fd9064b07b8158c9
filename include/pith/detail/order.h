/* The fixed order of a reduction, which docs/reproducibility.md promises. */
#ifndef PITH_DETAIL_ORDER_H
#define PITH_DETAIL_ORDER_H

/* Lane l of a chunk takes its terms l, l + 256, and so on. On a GPU a lane is a thread. */
#define PITH_CHUNK_LANES_ 256

/* A team's scan has fewer than 2 to this power of terms. */
#define PITH_SCAN_LEVELS_ 48

#endif
