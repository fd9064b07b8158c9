/* Teams. The members of a team and the lanes of a member are both groups, so each loop and collective is
 * written once, for a group. */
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

/* The variable arguments of a loop are `n`, or `begin, end`. An unrolled loop counts with an int. */
#define PITH_TEAM_FOR(team, j, ...) PITH_GROUP_FOR_((team).members_, j, __VA_ARGS__)
#define PITH_TEAM_FOR_UNROLLED(team, j, n) PITH_GROUP_FOR_UNROLLED_((team).members_, j, n)
#define PITH_TEAM_SUM(team, T, s, j, ...) PITH_TEAM_REDUCE(team, SUM, T, s, j, __VA_ARGS__)
#define PITH_TEAM_REDUCE(team, mode, T, s, j, ...) \
    PITH_GROUP_REDUCE_((team).members_, mode, T, s, j, __VA_ARGS__)
#define PITH_TEAM_SCAN(team, mode, T, s, last, j, ...) \
    PITH_GROUP_SCAN_((team).members_, mode, T, s, last, j, __VA_ARGS__)
#define PITH_TEAM_JOIN(team, mode, T, s) PITH_GROUP_JOIN_((team).members_, mode, T, s)
#define PITH_TEAM_BROADCAST(team, T, s, rank) \
    PITH_GROUP_FETCH_((team).members_, T, s, rank, (team).members_.size_)
#define PITH_TEAM_SINGLE(team) PITH_ONLY_IF_((team).members_.rank_ == 0 && (team).lanes_.rank_ == 0)

#define PITH_VECTOR_FOR(team, j, ...) PITH_GROUP_FOR_((team).lanes_, j, __VA_ARGS__)
#define PITH_VECTOR_FOR_UNROLLED(team, j, n) PITH_GROUP_FOR_UNROLLED_((team).lanes_, j, n)
#define PITH_VECTOR_SUM(team, T, s, j, ...) PITH_VECTOR_REDUCE(team, SUM, T, s, j, __VA_ARGS__)
#define PITH_VECTOR_REDUCE(team, mode, T, s, j, ...) \
    PITH_GROUP_REDUCE_((team).lanes_, mode, T, s, j, __VA_ARGS__)
#define PITH_VECTOR_SCAN(team, mode, T, s, last, j, ...) \
    PITH_GROUP_SCAN_((team).lanes_, mode, T, s, last, j, __VA_ARGS__)
#define PITH_VECTOR_JOIN(team, mode, T, s) PITH_GROUP_JOIN_((team).lanes_, mode, T, s)
#define PITH_VECTOR_BROADCAST(team, T, s, rank) \
    PITH_GROUP_FETCH_((team).lanes_, T, s, rank, (team).lanes_.size_)
#define PITH_VECTOR_SINGLE(team) PITH_ONLY_IF_((team).lanes_.rank_ == 0)

/* A CPU copies bytes where a GPU would convert, so the build refuses elements of two types. */
/* clang-format off */
#if defined(PITH_ON_GPU_)
#define pith_vector_stream(team, to, from, count) \
    PITH_VECTOR_FOR(team, pith_streamed_, count) (to)[pith_streamed_] = (from)[pith_streamed_]
#elif defined(PITH_TARGET_LINT_)
#define pith_vector_stream(team, to, from, count) \
    PITH_VECTOR_FOR(team, pith_streamed_, count) *(to) = _Generic(*(from), __typeof__((void)0, *(to)): *(from))
#else
#define pith_vector_stream(team, to, from, count) \
    PITH_VECTOR_SINGLE(team) pith_stream_((char *)(to), (const char *)(from), \
                                          (count) * (pith_index)sizeof *(to), (team).lanes_.avx512_)
#endif
/* clang-format on */

/* A loop rather than an `if`, so that a following `else` cannot attach to it. */
#define PITH_ONLY_IF_(condition) PITH_ONLY_IF_AS_(condition, PITH_PASTE_(pith_single_, __LINE__))
#define PITH_ONLY_IF_AS_(condition, open) for (bool open = (condition); open; open = false)

#endif
