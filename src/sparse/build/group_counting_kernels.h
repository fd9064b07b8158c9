/* Kernels that group a list of entries by their target row, on the host's threads: a counting sort. Each
 * thread takes one part of the list and has counters of its own, so three rows are as fast as three million.
 */
#ifndef PITH_SPARSE_BUILD_GROUP_COUNTING_KERNELS_H
#define PITH_SPARSE_BUILD_GROUP_COUNTING_KERNELS_H

#include "sparse/build/entry_helpers.h"

/* See pith_entry_list. The kernels call its columns `given`. */
typedef struct pith_counting {
    pith_index entries, rows, cols, parts;
    int32_t source, words, mirrored;
    uint32_t signs[4];
} pith_counting;

/* The target rows whose counters one thread turns into cursors. */
#define PITH_CURSOR_ROWS 1024

/* How many entries ahead a thread asks for the places that it will write. */
#define PITH_SCATTER_AHEAD ((pith_index)16)

/* A part has counters only for rows [low, high), which are few if the matrix is banded. */
typedef struct pith_part {
    pith_index low, high;
    pith_index base;    /* row r's counter is counters[base + r] */
    pith_index entries; /* with their mirror images */
} pith_part;

static inline pith_index pith_part_begin(const pith_counting job, pith_index part)
{
    return pith_min((job.entries + job.parts - 1) / job.parts * part, job.entries);
}

PITH_FOR(pith_measure_parts, p, (VALUE, pith_counting, job), (IN, int32_t, targets), (IN, int32_t, given),
         (OUT, pith_part, parts))
{
    const pith_index begin = pith_part_begin(job, p), end = pith_part_begin(job, p + 1);
    pith_index images = 0;
    int32_t low = INT32_MAX, last = -1;
    for (pith_index k = begin; k < end; ++k) {
        low = pith_min(low, targets[k]);
        last = pith_max(last, targets[k]);
    }
    for (pith_index k = job.mirrored ? begin : end; k < end; ++k) {
        low = pith_min(low, given[k]);
        last = pith_max(last, given[k]);
        images += given[k] != targets[k];
    }
    parts[p].low = pith_min(low, last + 1);
    parts[p].high = last + 1;
    parts[p].entries = end - begin + images;
}

PITH_SCAN(pith_place_parts, p, last, (SUM, pith_index, counters), (SUM, pith_index, entries),
          (INOUT, pith_part, parts))
{
    if (last)
        parts[p].base = *counters - parts[p].low;
    *counters += parts[p].high - parts[p].low;
    *entries += parts[p].entries;
}

PITH_FOR(pith_count_parts, p, (VALUE, pith_counting, job), (IN, pith_part, parts), (IN, int32_t, targets),
         (IN, int32_t, given), (OUT, int64_t, counters))
{
    const pith_part part = parts[p];
    const pith_index begin = pith_part_begin(job, p), end = pith_part_begin(job, p + 1);
    for (pith_index row = part.low; row < part.high; ++row)
        counters[part.base + row] = 0;
    for (pith_index k = begin; k < end; ++k)
        ++counters[part.base + targets[k]];
    for (pith_index k = job.mirrored ? begin : end; k < end; ++k)
        counters[part.base + given[k]] += given[k] != targets[k];
}

/* Without `placing`, puts the length of row r in offsets[r + 1]. With it, and the offsets complete, replaces
 * each count with the place of the part's first entry in that row. */
PITH_FOR(pith_sum_parts, block, (VALUE, pith_counting, job), (VALUE, int32_t, placing),
         (IN, pith_part, parts), (INOUT, int64_t, counters), (INOUT, int64_t, offsets))
{
    const pith_index first = block * PITH_CURSOR_ROWS, end = pith_min(first + PITH_CURSOR_ROWS, job.rows);
    int64_t running[PITH_CURSOR_ROWS];
    for (pith_index row = first; row < end; ++row)
        running[row - first] = placing ? offsets[row] : 0;
    for (pith_index p = 0; p < job.parts; ++p) {
        const pith_part part = parts[p];
        for (pith_index row = pith_max(first, part.low); row < pith_min(end, part.high); ++row) {
            const int64_t count = counters[part.base + row];
            if (placing)
                counters[part.base + row] = running[row - first];
            running[row - first] += count;
        }
    }
    if (placing)
        return;
    for (pith_index row = first; row < end; ++row)
        offsets[row + 1] = running[row - first];
    if (block == 0)
        offsets[0] = 0;
}

/* An image is placed right after its entry, so that the rows of an ordered triangle come out sorted. */
PITH_FOR(pith_scatter_parts, p, (VALUE, pith_counting, job), (IN, pith_part, parts), (IN, int32_t, targets),
         (IN, int32_t, given), (IN, int64_t, given_offsets), (IN, uint32_t, given_values),
         (INOUT, int64_t, cursors), (OUT, int32_t, columns), (OUT, uint32_t, values))
{
    const pith_index base = parts[p].base, end = pith_part_begin(job, p + 1);
    pith_index row = 0;
    for (pith_index k = pith_part_begin(job, p); k < end;) {
        pith_index stop = job.mirrored ? k + 1 : end;
        if (job.source == PITH_FROM_OFFSETS) {
            row = pith_row_of(given_offsets, job.cols, row, k);
            stop = pith_min(end, given_offsets[row + 1]);
        }
        for (; k < stop; ++k) {
            if (k + 2 * PITH_SCATTER_AHEAD < end) {
                pith_prefetch(&cursors[base + targets[k + 2 * PITH_SCATTER_AHEAD]], 1);
                pith_prefetch(columns + cursors[base + targets[k + PITH_SCATTER_AHEAD]], 1);
                if (job.words > 0)
                    pith_prefetch(values + cursors[base + targets[k + PITH_SCATTER_AHEAD]] * job.words, 1);
            }
            const pith_index place = cursors[base + targets[k]]++;
            columns[place] = job.source == PITH_FROM_COLUMNS   ? given[k]
                             : job.source == PITH_FROM_OFFSETS ? (int32_t)row
                                                               : (int32_t)k;
            PITH_MOVE_VALUE(job.words, values, place, given_values, k);
        }
        const pith_index latest = k - 1;
        if (job.mirrored && given[latest] != targets[latest]) {
            const pith_index image = cursors[base + given[latest]]++;
            columns[image] = targets[latest];
            for (int word = 0; word < job.words; ++word)
                values[image * job.words + word] = given_values[latest * job.words + word] ^ job.signs[word];
        }
    }
}

#endif
