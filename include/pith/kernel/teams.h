/* Teams. The members of a team and the lanes of a member are both groups. */
#ifndef PITH_KERNEL_TEAMS_H
#define PITH_KERNEL_TEAMS_H

#include <pith/kernel/collectives.h>

typedef struct pith_team {
    pith_index league_rank_, league_size_;
    pith_group_ members_, lanes_;
} pith_team;

PITH_FUNCTION pith_index pith_league_rank(pith_team team)
{
    return team.league_rank_;
}

PITH_FUNCTION pith_index pith_league_size(pith_team team)
{
    return team.league_size_;
}

PITH_FUNCTION int pith_team_rank(pith_team team)
{
    return team.members_.rank_;
}

PITH_FUNCTION int pith_team_size(pith_team team)
{
    return team.members_.size_;
}

PITH_FUNCTION int pith_vector_rank(pith_team team)
{
    return team.lanes_.rank_;
}

PITH_FUNCTION int pith_vector_length(pith_team team)
{
    return team.lanes_.size_;
}

PITH_FUNCTION void pith_team_barrier(pith_team team)
{
    pith_wait_(team.members_, team.members_.size_ * team.lanes_.size_);
}

PITH_FUNCTION void pith_vector_barrier(pith_team team)
{
    pith_wait_(team.lanes_, team.lanes_.size_);
}

/* Bit r is the `condition` of lane r. */
PITH_FUNCTION uint32_t pith_vector_ballot(pith_team team, bool condition)
{
    return pith_ballot_(team.lanes_, condition);
}

/* Bit r is set if the lowest `bits` bits of `value`, from 0 to 32, are the same in lane r as in the caller.
 */
PITH_FUNCTION uint32_t pith_vector_match(pith_team team, uint32_t value, int bits)
{
    return pith_match_(team.lanes_, value, bits);
}

#endif
