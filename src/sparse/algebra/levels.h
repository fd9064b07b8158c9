/* What the kernels that follow a pith_schedule share. */
#ifndef PITH_SPARSE_ALGEBRA_LEVELS_H
#define PITH_SPARSE_ALGEBRA_LEVELS_H

#include "sparse/algebra/rows.h"

/* Where the share of team `rank` begins, among the rows of a level. */
static inline pith_index pith_share_of_level(pith_team team, const int32_t *starts, int32_t level,
                                             pith_index rank)
{
    return starts[level] + (starts[level + 1] - starts[level]) * rank / pith_league_size(team);
}

#endif
