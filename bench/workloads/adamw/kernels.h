#include <float.h>
#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

/* Two weights share a byte of codes, and BLOCK_PAIRS bytes share a scale. */
enum { BLOCK_PAIRS = 64 };

enum { AHEAD = 16 * BLOCK_PAIRS }; /* where a CPU fetches, some arrays before the update and one after */

typedef struct float_pair {
    alignas(8) float v[2];
} float_pair;

typedef struct adamw_settings {
    float beta1, beta2, to_mean, to_square; /* the last two are 1 - beta */
    float retained;                         /* 1 - lr weight_decay */
    float rate, eps;                        /* both times sqrt(1 - beta2^t), and the rate over 1 - beta1^t */
} adamw_settings;

static const float mean_levels[16] = {-0.8875F, -0.6625F, -0.4375F, -0.2125F, -0.0775F, -0.0325F,
                                      -0.0055F, 0,        0.0055F,  0.0325F,  0.0775F,  0.2125F,
                                      0.4375F,  0.6625F,  0.8875F,  1};

/* The levels mirror about code 7, but for the last. A look-up is a vector's slowest operation, so a CPU
 * compares the code with each distance from there. */
static inline float mean_level(int code)
{
    if (!PITH_ON_CPU)
        return mean_levels[code];
    const int away = code < 7 ? 7 - code : code - 7;
    uint32_t size = 0;
    for (int step = 1; step <= 8; step++)
        size |= -(uint32_t)(away == step) & pith_f32_bits(mean_levels[7 + step]);
    return pith_f32_from_bits(size | ((uint32_t)(code - 7) & 1U << 31));
}

/* A tie goes to the lower code, which below zero is the one farther out, so there the size is taken one float
 * larger. */
static inline int mean_code(float ratio)
{
    const float size = pith_f32_from_bits(pith_f32_bits(fabsf(ratio)) + (ratio < 0));
    const bool four = size > 0.145F; /* a binary search among the seven midpoints */
    const bool two = size > (four ? 0.55F : 0.019F);
    const float high = four ? 0.775F : 0.055F;
    const float low = four ? 0.325F : 0.00275F;
    const int steps = (four ? 4 : 0) + (two ? 2 : 0) + (size > (two ? high : low));
    return 7 + (ratio < 0 ? -steps : steps) + (ratio > 0.94375F);
}

/* For a ratio from 0 to 1. */
static inline int square_code(float ratio)
{
    return pith_max((int)ceilf(16 * ratio - 1.5F), 0);
}

/* The bits of a size, which order as sizes do; a CPU vectorises the maximum of integers. */
static inline int32_t size_bits(float x)
{
    return (int32_t)pith_f32_bits(fabsf(x));
}

/* A team per block. A member keeps the new moments of its `share` of the pairs in private arrays until the
 * scales are known. A GPU unrolls its turns, and so must skip those past the end of a short block. */
PITH_TEAM(adamw_step, team, (FIXED, int, share), (VALUE, adamw_settings, s), (VALUE, pith_index, pairs),
          (INOUT, float_pair, weight), (IN, float_pair, grad), (INOUT, uint8_t, m_code),
          (INOUT, uint8_t, v_code), (INOUT, float, m_scale), (INOUT, float, v_scale))
{
    const pith_index block = pith_league_rank(team);
    const pith_index first = block * BLOCK_PAIRS + pith_team_rank(team);
    const pith_index apart = pith_team_size(team);
    const int left = (int)pith_min(pairs - block * BLOCK_PAIRS, BLOCK_PAIRS) - pith_team_rank(team);
    const int own = (left + pith_team_size(team) - 1) / pith_team_size(team);
    const int turns = PITH_ON_CPU ? own : share;
    const float old_mean_scale = s.beta1 * m_scale[block];
    const float old_square_scale = s.beta2 * v_scale[block] / 16;

    pith_prefetch(weight + first + AHEAD, BLOCK_PAIRS);
    pith_prefetch(m_code + first + AHEAD, BLOCK_PAIRS);
    pith_prefetch(v_code + first + AHEAD, BLOCK_PAIRS);

    /* The old levels come first, so that the update is a plain loop over weights. */
    float mean[2 * BLOCK_PAIRS];
    float square[2 * BLOCK_PAIRS];
    float w[2 * BLOCK_PAIRS];
    float g[2 * BLOCK_PAIRS];
    int32_t top_mean = 0;
    int32_t top_square = 0;
    PITH_UNROLL
    for (pith_index k = 0; k < turns; k++) {
        const bool exists = PITH_ON_CPU || k < own;
        const float_pair zeros = {{0, 0}};
        const int m = exists ? m_code[first + k * apart] : 0;
        const int v = exists ? v_code[first + k * apart] : 0;
        const float_pair weights = exists ? weight[first + k * apart] : zeros;
        const float_pair gradients = exists ? grad[first + k * apart] : zeros;
        for (int side = 0; side < 2; side++) {
            w[2 * k + side] = weights.v[side];
            g[2 * k + side] = gradients.v[side];
        }
        mean[2 * k] = mean_level(m & 15);
        mean[2 * k + 1] = mean_level(m >> 4);
        square[2 * k] = (float)((v & 15) + 1);
        square[2 * k + 1] = (float)((v >> 4) + 1);
    }
    PITH_UNROLL
    for (int i = 0; i < 2 * turns; i++) {
        if (!PITH_ON_CPU && i / 2 >= own)
            continue;
        mean[i] = mean[i] * old_mean_scale + s.to_mean * g[i];
        square[i] = square[i] * old_square_scale + s.to_square * g[i] * g[i];
        w[i] = w[i] * s.retained - s.rate * (mean[i] * pith_fast_divf(1, pith_fast_sqrtf(square[i]) + s.eps));
        top_mean = pith_max(top_mean, size_bits(mean[i]));
        top_square = pith_max(top_square, size_bits(square[i]));
    }
    PITH_TEAM_JOIN(team, MAX, int32_t, top_mean);
    PITH_TEAM_JOIN(team, MAX, int32_t, top_square);
    const float mean_scale = pith_f32_from_bits((uint32_t)top_mean);
    const float square_scale = pith_f32_from_bits((uint32_t)top_square);
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team) {
        m_scale[block] = mean_scale;
        v_scale[block] = square_scale;
    }
    pith_prefetch(grad + first + AHEAD, BLOCK_PAIRS);

    /* Under a scale of zero every moment is zero, and so is its ratio. */
    const float per_mean = 1 / pith_max(mean_scale, FLT_MIN);
    const float per_square = 1 / pith_max(square_scale, FLT_MIN);
    PITH_UNROLL
    for (pith_index k = 0; k < turns; k++) {
        if (!PITH_ON_CPU && k >= own)
            continue;
        const float_pair next = {{w[2 * k], w[2 * k + 1]}};
        weight[first + k * apart] = next;
        m_code[first + k * apart] =
            (uint8_t)(mean_code(mean[2 * k] * per_mean) | mean_code(mean[2 * k + 1] * per_mean) << 4);
        v_code[first + k * apart] = (uint8_t)(square_code(square[2 * k] * per_square) |
                                              square_code(square[2 * k + 1] * per_square) << 4);
    }
}
