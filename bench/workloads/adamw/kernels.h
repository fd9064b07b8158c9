#include <float.h>
#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* Two weights share a byte of codes, and BLOCK_PAIRS bytes share a scale. */
enum { BLOCK_PAIRS = 64 };

typedef struct float_pair {
    alignas(8) float low;
    float high;
} float_pair;

typedef struct adamw_settings {
    float beta1, beta2, to_mean, to_square; /* the last two are 1 - beta */
    float retained;                         /* 1 - lr weight_decay */
    float rate, eps;                        /* both times sqrt(1 - beta2^t), and the rate over 1 - beta1^t */
} adamw_settings;

/* The levels mirror about code 7, at 0.0055, 0.0325, 0.0775, 0.2125, 0.4375, 0.6625 and 0.8875; the last is
 * 1. Those lie on three lines, which saves a look-up. */
static inline float mean_level(int code)
{
    const float steps = (float)(code - 7);
    const float away = fabsf(steps);
    const float near = away < 2 ? 0.0055F * away : 0.045F * away - 0.0575F;
    const float far = away < 8 ? 0.225F * away - 0.6875F : 1;
    return copysignf(away < 4 ? near : far, steps);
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

/* The bits of a size, which order as sizes do. A maximum of integers need not look for NaN. */
static inline int32_t size_bits(float x)
{
    return (int32_t)pith_f32_bits(fabsf(x));
}

typedef struct update {
    float weight, mean, square;
} update;

/* `mean` and `square` are what the betas retain of the old moments. */
static inline update updated(adamw_settings s, float weight, float gradient, float mean, float square)
{
    mean += s.to_mean * gradient;
    square += s.to_square * gradient * gradient;
    const float step = mean / (sqrtf(square) + s.eps);
    return (update){weight * s.retained - s.rate * step, mean, square};
}

/* A team per block. The new moments wait in scratch, BLOCK_PAIRS of each, until their scales are known. */
PITH_TEAM(adamw_step, team, (VALUE, adamw_settings, s), (VALUE, pith_index, pairs),
          (INOUT, float_pair, weight), (IN, float_pair, grad), (INOUT, uint8_t, m_code),
          (INOUT, uint8_t, v_code), (INOUT, float, m_scale), (INOUT, float, v_scale),
          (SCRATCH, float_pair, means), (SCRATCH, float_pair, squares))
{
    const pith_index block = pith_league_rank(team);
    const pith_index first = block * BLOCK_PAIRS;
    const int count = (int)pith_min(pairs - first, BLOCK_PAIRS);
    const float old_mean_scale = s.beta1 * m_scale[block];
    const float old_square_scale = s.beta2 * v_scale[block] / 16;
    int32_t top_mean = 0;
    int32_t top_square = 0;
    PITH_TEAM_FOR(team, k, count) {
        const int m = m_code[first + k];
        const int v = v_code[first + k];
        const float_pair g = grad[first + k];
        const float_pair w = weight[first + k];
        const update low = updated(s, w.low, g.low, mean_level(m & 15) * old_mean_scale,
                                   (float)((v & 15) + 1) * old_square_scale);
        const update high = updated(s, w.high, g.high, mean_level(m >> 4) * old_mean_scale,
                                    (float)((v >> 4) + 1) * old_square_scale);
        weight[first + k] = (float_pair){low.weight, high.weight};
        means[k] = (float_pair){low.mean, high.mean};
        squares[k] = (float_pair){low.square, high.square};
        top_mean = pith_max(top_mean, pith_max(size_bits(low.mean), size_bits(high.mean)));
        top_square = pith_max(top_square, pith_max(size_bits(low.square), size_bits(high.square)));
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

    /* Under a scale of zero every moment is zero, and so is its ratio. */
    const float per_mean = 1 / pith_max(mean_scale, FLT_MIN);
    const float per_square = 1 / pith_max(square_scale, FLT_MIN);
    PITH_TEAM_FOR(team, k, count) {
        m_code[first + k] =
            (uint8_t)(mean_code(means[k].low * per_mean) | mean_code(means[k].high * per_mean) << 4);
        v_code[first + k] = (uint8_t)(square_code(squares[k].low * per_square) |
                                      square_code(squares[k].high * per_square) << 4);
    }
}
