/* What both kinds of product share, for one type. */

static inline PITH_T PITH_TYPED(pith_narrow)(double re, double im)
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    return PITH_TYPED(pith_make)((PITH_T_REAL)re, (PITH_T_REAL)im);
#else
    (void)im;
    return (PITH_T)re;
#endif
}

#define PITH_NOTHING PITH_TYPED(pith_narrow)(0, 0)

typedef struct PITH_TYPED(pith_factors) {
    PITH_T alpha, beta;
    bool reads_y;
} PITH_TYPED(pith_factors);

static inline PITH_TYPED(pith_factors) PITH_TYPED(pith_factors_of)(const pith_product product)
{
    PITH_TYPED(pith_factors) factors;
    factors.alpha = PITH_TYPED(pith_narrow)(product.alpha.re, product.alpha.im);
    factors.beta = PITH_TYPED(pith_narrow)(product.beta.re, product.beta.im);
    factors.reads_y = pith_real(factors.beta) != 0 || pith_imag(factors.beta) != 0;
    return factors;
}

static inline void PITH_TYPED(pith_store_row)(const PITH_TYPED(pith_factors) factors, PITH_T sum, PITH_T *y)
{
    const PITH_T scaled = pith_mul(factors.alpha, sum);
    if (factors.reads_y)
        *y = pith_add(scaled, pith_mul(factors.beta, *y));
    else
        *y = scaled;
}

static inline void PITH_TYPED(pith_store_piece)(const pith_product product, const pith_row_task piece,
                                                PITH_T sum, PITH_T *y, PITH_T *sums)
{
    if (piece.kind == PITH_TASK_PIECE)
        sums[piece.row] = sum;
    else
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + piece.row);
}

static inline PITH_T PITH_TYPED(pith_join_lanes)(PITH_T *lanes)
{
    for (pith_index width = PITH_ROW_LANES / 2; width > 0; width /= 2)
        for (pith_index l = 0; l < width; ++l)
            lanes[l] = pith_add(lanes[2 * l], lanes[2 * l + 1]);
    return lanes[0];
}

#include "sparse/product/shares_generic.h"
#include "sparse/product/teams_generic.h"

PITH_TEAM(PITH_TYPED(pith_join_pieces), team, (VALUE, pith_product, product), (IN, pith_split_row, splits),
          (IN, int64_t, offsets), (IN, PITH_T, sums), (INOUT, PITH_T, y), (SCRATCH, PITH_T, staged))
{
    const pith_index first = splits[pith_league_rank(team)].first, row = splits[pith_league_rank(team)].row;
    const pith_index pieces = pith_row_pieces(offsets[row + 1] - offsets[row]);
    PITH_TEAM_FOR(team, l, PITH_ROW_LANES) {
        PITH_T sum = PITH_NOTHING;
        for (pith_index piece = l; piece < pieces; piece += PITH_ROW_LANES)
            sum = pith_add(sum, sums[first + piece]);
        staged[l] = sum;
    }
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team) {
        PITH_T lanes[PITH_ROW_LANES];
        for (int l = 0; l < PITH_ROW_LANES; ++l)
            lanes[l] = staged[l];
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), PITH_TYPED(pith_join_lanes)(lanes),
                                   y + row);
    }
}

PITH_FOR(PITH_TYPED(pith_gather_values), k, (IN, int64_t, positions), (IN, PITH_T, values),
         (OUT, PITH_T, gathered))
{
    gathered[k] = values[positions[k]];
}

PITH_FOR(PITH_TYPED(pith_pack_x), k, (IN, int32_t, order), (IN, PITH_T, x), (OUT, PITH_T, packed))
{
    packed[k] = x[order[k]];
}

#undef PITH_NOTHING
