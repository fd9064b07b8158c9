#include <pith/kernel.h>

/* MAX_TERMS squares of at most 255 fit in 32 bits. A member reads from STREAMS places at a time, which
 * keeps that many loads in flight. */
enum { MAX_TERMS = 65536, STREAMS = 8 };

typedef struct moments {
    uint32_t sum, squares;
} moments;

static inline moments moments_identity(void)
{
    const moments none = {0, 0};
    return none;
}

static inline moments moments_join(moments a, moments b)
{
    a.sum += b.sum;
    a.squares += b.squares;
    return a;
}

/* Of `count` values that are `stride` apart. */
static inline moments moments_of(const int32_t *x, pith_index stride, int count)
{
    moments total = moments_identity();
    PITH_UNROLL
    for (int k = 0; k < count; k++) {
        total.sum += (uint32_t)x[k * stride];
        total.squares += (uint32_t)(x[k * stride] * x[k * stride]);
    }
    return total;
}

PITH_FOR(channelsum_clear, c, (OUT, int64_t, sum), (OUT, int64_t, sumsq))
{
    sum[c] = 0;
    sumsq[c] = 0;
}

/* Each plane of one image and channel is cut into `pieces` of `length` values, and a team takes one. */
PITH_TEAM(channelsum_nchw, team, (VALUE, pith_index, channels), (VALUE, pith_index, area),
          (VALUE, pith_index, pieces), (VALUE, pith_index, length), (IN, int32_t, x), (INOUT, int64_t, sum),
          (INOUT, int64_t, sumsq))
{
    const pith_index plane = pith_league_rank(team) / pieces;
    const pith_index skipped = pith_league_rank(team) % pieces * length;
    const pith_index count = pith_min(length, area - skipped);
    const pith_index stride = count / STREAMS / 32 * 32; /* whole cache lines */
    const int32_t *piece = x + plane * area + skipped;
    moments total = moments_identity();
    PITH_TEAM_FOR(team, j, stride)
        total = moments_join(total, moments_of(piece + j, stride, STREAMS));
    PITH_TEAM_FOR(team, j, STREAMS * stride, count)
        total = moments_join(total, moments_of(piece + j, 0, 1));
    PITH_TEAM_JOIN(team, CUSTOM, moments, total);
    PITH_TEAM_SINGLE(team) {
        pith_atomic_add(&sum[plane % channels], (int64_t)total.sum);
        pith_atomic_add(&sumsq[plane % channels], (int64_t)total.squares);
    }
}

/* x as a matrix whose rows are a whole number of pixels; its last row may be short. A team takes a tile. */
typedef struct tiling {
    pith_index count, row_length, width, height, across;
} tiling;

/* Each member sums its own columns of the tile, in scratch. */
PITH_TEAM(channelsum_nhwc, team, (VALUE, pith_index, channels), (VALUE, tiling, tiles), (IN, int32_t, x),
          (INOUT, int64_t, sum), (INOUT, int64_t, sumsq), (SCRATCH, uint32_t, sums),
          (SCRATCH, uint32_t, squares))
{
    const pith_index first = pith_league_rank(team) % tiles.across * tiles.width;
    const pith_index columns = pith_min(tiles.width, tiles.row_length - first);
    const pith_index begin = pith_league_rank(team) / tiles.across * tiles.height * tiles.row_length;
    const pith_index end = pith_min(begin + tiles.height * tiles.row_length, tiles.count);
    const pith_index stride = (end - begin) / tiles.row_length / STREAMS * tiles.row_length;
    PITH_TEAM_FOR(team, j, columns) {
        sums[j] = 0;
        squares[j] = 0;
    }
    for (pith_index at = begin + first; at < begin + stride; at += tiles.row_length) {
        PITH_TEAM_FOR(team, j, columns) {
            const moments more = moments_of(x + at + j, stride, STREAMS);
            sums[j] += more.sum;
            squares[j] += more.squares;
        }
    }
    PITH_TEAM_FOR(team, j, columns) {
        moments total = {sums[j], squares[j]};
        for (pith_index at = begin + STREAMS * stride + first + j; at < end; at += tiles.row_length)
            total = moments_join(total, moments_of(x + at, 0, 1));
        pith_atomic_add(&sum[(first + j) % channels], (int64_t)total.sum);
        pith_atomic_add(&sumsq[(first + j) % channels], (int64_t)total.squares);
    }
}
