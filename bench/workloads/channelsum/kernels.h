#include <pith/kernel.h>

/* Partial sums have 32 bits, which hold MAX_TERMS squares of at most 255. */
enum { MAX_TERMS = 65536, BAND_PIXELS = 512 };

PITH_FOR(channelsum_clear, c, (OUT, int64_t, sum), (OUT, int64_t, sumsq))
{
    sum[c] = 0;
    sumsq[c] = 0;
}

/* Each plane of one image and channel is cut into `pieces` of MAX_TERMS values, and a team takes one. */
PITH_TEAM(channelsum_nchw, team, (VALUE, pith_index, channels), (VALUE, pith_index, area),
          (VALUE, pith_index, pieces), (IN, int32_t, x), (INOUT, int64_t, sum), (INOUT, int64_t, sumsq))
{
    const pith_index plane = pith_league_rank(team) / pieces;
    const pith_index skipped = pith_league_rank(team) % pieces * MAX_TERMS;
    const int32_t *piece = x + plane * area + skipped;
    uint32_t total = 0;
    uint32_t squares = 0;
    PITH_TEAM_FOR(team, j, pith_min(area - skipped, MAX_TERMS)) {
        total += (uint32_t)piece[j];
        squares += (uint32_t)(piece[j] * piece[j]);
    }
    PITH_TEAM_JOIN(team, SUM, uint32_t, total);
    PITH_TEAM_JOIN(team, SUM, uint32_t, squares);
    PITH_TEAM_SINGLE(team) {
        pith_atomic_add(&sum[plane % channels], (int64_t)total);
        pith_atomic_add(&sumsq[plane % channels], (int64_t)squares);
    }
}

PITH_FOR_2D(channelsum_nhwc, band, channel, (VALUE, pith_index, channels), (VALUE, pith_index, pixels),
            (IN, int32_t, x), (INOUT, int64_t, sum), (INOUT, int64_t, sumsq))
{
    const pith_index end = pith_min((band + 1) * BAND_PIXELS, pixels);
    uint32_t total = 0;
    uint32_t squares = 0;
    for (pith_index pixel = band * BAND_PIXELS; pixel < end; pixel++) {
        const int32_t value = x[pixel * channels + channel];
        total += (uint32_t)value;
        squares += (uint32_t)(value * value);
    }
    pith_atomic_add(&sum[channel], (int64_t)total);
    pith_atomic_add(&sumsq[channel], (int64_t)squares);
}
