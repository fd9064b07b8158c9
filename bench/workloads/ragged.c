#include "workloads/ragged.h"

#include <inttypes.h>

static pith_index length_of(ragged lengths, random_stream random, pith_index i)
{
    return lengths.unit * random_whole(random, i, lengths.least, lengths.most);
}

pith_index ragged_total(const problem *p, ragged lengths)
{
    const int64_t *offsets = input(p, "offsets");
    if (offsets)
        return offsets[lengths.items];
    const random_stream random = random_named("offsets");
    pith_index total = 0;
#pragma omp parallel for reduction(+ : total)
    for (pith_index i = 0; i < lengths.items; i++)
        total += length_of(lengths, random, i);
    return total;
}

/* A running total is serial, so the portion that holds the first element makes them all. */
void ragged_generate(portion part, ragged lengths)
{
    if (part.begin > 0 || part.end == 0)
        return;
    int64_t *offsets = part.data;
    offsets[0] = 0;
    for (pith_index i = 0; i < lengths.items; i++)
        offsets[i + 1] = offsets[i] + length_of(lengths, part.random, i);
}

outcome ragged_require(const problem *p, pith_index items, pith_index shortest, pith_index longest)
{
    const int64_t *offsets = input(p, "offsets");
    if (offsets[0] != 0)
        return REFUSAL("offsets[0] is %" PRId64 ", but must be 0", offsets[0]);
    for (pith_index i = 1; i <= items; i++) {
        const int64_t least = offsets[i - 1] + shortest;
        const int64_t most = offsets[i - 1] + longest;
        if (offsets[i] < least || offsets[i] > most)
            return REFUSAL("offsets[%" PRId64 "] is %" PRId64 ", but must be from %" PRId64 " to %" PRId64
                           ", for a length of %" PRId64 " to %" PRId64,
                           i, offsets[i], least, most, shortest, longest);
    }
    return DONE;
}
