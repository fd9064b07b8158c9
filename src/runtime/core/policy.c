/* Making policies, and checking them against a kernel and a device. */
#include "runtime/core/integers.h"
#include "runtime/core/launch.h"
#include "runtime/core/status.h"

#include <limits.h>

/* A range's kind is its rank. A modifier that does not apply leaves a kind that says so. */
enum { LEAGUE = PITH_MAX_RANK + 1, BAD_TILES, BAD_LANES, BAD_RESIDENT, MISTYPED };

/* Low enough that a range padded to whole tiles can still be counted. */
#define MAX_INDICES ((pith_index)1 << 59)

pith_policy pith_range_3d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                          pith_index begin2, pith_index end2)
{
    return (pith_policy){.kind_ = 3, .begin_ = {begin0, begin1, begin2}, .end_ = {end0, end1, end2}};
}

/* `range` with one more dimension before its own. */
static pith_policy within(pith_index begin, pith_index end, pith_policy range)
{
    for (int d = 2; d >= 0; --d) {
        range.outer_begin_[d] = d ? range.outer_begin_[d - 1] : begin;
        range.outer_end_[d] = d ? range.outer_end_[d - 1] : end;
    }
    range.kind_ += 1;
    return range;
}

pith_policy pith_range_4d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                          pith_index begin2, pith_index end2, pith_index begin3, pith_index end3)
{
    return within(begin0, end0, pith_range_3d(begin1, end1, begin2, end2, begin3, end3));
}

pith_policy pith_range_5d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                          pith_index begin2, pith_index end2, pith_index begin3, pith_index end3,
                          pith_index begin4, pith_index end4)
{
    return within(begin0, end0, pith_range_4d(begin1, end1, begin2, end2, begin3, end3, begin4, end4));
}

pith_policy pith_range_6d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                          pith_index begin2, pith_index end2, pith_index begin3, pith_index end3,
                          pith_index begin4, pith_index end4, pith_index begin5, pith_index end5)
{
    return within(begin0, end0,
                  pith_range_5d(begin1, end1, begin2, end2, begin3, end3, begin4, end4, begin5, end5));
}

pith_policy pith_range_2d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1)
{
    return (pith_policy){.kind_ = 2, .begin_ = {0, begin0, begin1}, .end_ = {1, end0, end1}};
}

pith_policy pith_range(pith_index begin, pith_index end)
{
    return (pith_policy){.kind_ = 1, .begin_ = {0, 0, begin}, .end_ = {1, 1, end}};
}

pith_policy pith_league(pith_index teams, int team_size)
{
    return (pith_policy){
        .kind_ = LEAGUE, .team_size_ = team_size, .vector_length_ = 1, .end_ = {1, 1, teams}};
}

pith_policy pith_vectorized(pith_policy league, int length)
{
    league.kind_ = league.kind_ == LEAGUE ? LEAGUE : BAD_LANES;
    league.vector_length_ = length;
    return league;
}

pith_policy pith_resident(pith_policy league, int threads)
{
    league.kind_ = league.kind_ == LEAGUE ? LEAGUE : BAD_RESIDENT;
    league.resident_ = threads;
    return league;
}

static pith_policy with_tiles(pith_policy range, int rank, const pith_index tile[3])
{
    range.kind_ = range.kind_ == rank ? rank : BAD_TILES;
    for (int d = 0; d < 3; ++d)
        range.tile_[d] = tile[d];
    return range;
}

pith_policy pith_tiled_2d(pith_policy range, pith_index tile0, pith_index tile1)
{
    return with_tiles(range, 2, (pith_index[]){PITH_AUTO, tile0, tile1});
}

pith_policy pith_tiled_3d(pith_policy range, pith_index tile0, pith_index tile1, pith_index tile2)
{
    return with_tiles(range, 3, (pith_index[]){tile0, tile1, tile2});
}

pith_policy pith_static(pith_policy policy, pith_index grain)
{
    policy.dynamic_ = false;
    policy.grain_ = grain;
    return policy;
}

pith_policy pith_dynamic(pith_policy policy, pith_index grain)
{
    policy.dynamic_ = true;
    policy.grain_ = grain;
    return policy;
}

pith_policy pith_mistyped_policy_(void)
{
    return (pith_policy){.kind_ = MISTYPED};
}

static pith_status check_kind(int given, int wanted)
{
    static const char *const makers[] = {"nothing",       "pith_range",    "pith_range_2d", "pith_range_3d",
                                         "pith_range_4d", "pith_range_5d", "pith_range_6d", "pith_league"};
    if (given == wanted)
        return PITH_OK;
    if (given == BAD_TILES)
        return pith_refuse("pith_tiled_2d and pith_tiled_3d apply only to a range of their own rank");
    if (given == BAD_LANES)
        return pith_refuse("pith_vectorized applies only to a league");
    if (given == BAD_RESIDENT)
        return pith_refuse("pith_resident applies only to a league");
    if (given == MISTYPED)
        return pith_refuse("the ends of a range, and a number of teams, must be integers of 32 or 64 bits");
    return pith_refuse("the policy must come from %s, not from %s", makers[wanted],
                       makers[given > 0 && given <= LEAGUE ? given : 0]);
}

pith_status pith_league_shape(const pith_device *device, pith_policy league, int *team_size,
                              int *vector_length)
{
    if (!device)
        return pith_refuse_null("the device");
    PITH_TRY(check_kind(league.kind_, LEAGUE));
    if (league.team_size_ < 0)
        return pith_refuse("the team size %d is negative", league.team_size_);
    if (league.vector_length_ < 0)
        return pith_refuse("the vector length %d is negative", league.vector_length_);

    const int wished_lanes = league.vector_length_ == PITH_AUTO ? INT_MAX : league.vector_length_;
    const pith_index lanes = pith_power_below(pith_smaller(wished_lanes, device->info.max_vector_length));
    /* A GPU's automatic team is a number of threads, and the check device's a number of members. */
    const pith_index automatic =
        device->info.is_gpu ? pith_ceil_div(device->automatic_team, lanes) : device->automatic_team;
    const pith_index members = league.team_size_ == PITH_AUTO ? automatic : league.team_size_;
    if (team_size)
        *team_size = (int)pith_smaller(members, device->info.max_team_size / lanes);
    if (vector_length)
        *vector_length = (int)lanes;
    return PITH_OK;
}

static pith_status read_extents(const pith_policy *policy, int rank, pith_domain *domain)
{
    bool overflows = false, empty = false;
    domain->count = domain->extent[0] = domain->extent[1] = 1;
    domain->box.rank = rank;
    for (int k = 0; k < rank; ++k) {
        const int d = k + 3 - rank;
        const pith_index begin = domain->box.begin[k] = d < 0 ? policy->outer_begin_[k] : policy->begin_[d];
        const pith_index end = domain->box.end[k] = d < 0 ? policy->outer_end_[k] : policy->end_[d];
        if (end < begin)
            return policy->kind_ == LEAGUE
                       ? pith_refuse("the number of teams, %ld, is negative", end)
                       : pith_refuse("dimension %d of the range ends at %ld, before it begins at %ld", k, end,
                                     begin);
        pith_index extent;
        empty |= end == begin;
        overflows |= __builtin_sub_overflow(end, begin, &extent);
        overflows |= __builtin_mul_overflow(domain->count, extent, &domain->count);
        domain->begin[d < 0 ? 0 : d] = d <= 0 && rank > 3 ? 0 : begin;
        domain->extent[d < 0 ? 0 : d] = d <= 0 ? domain->count : extent;
    }
    for (int d = 0; d < 3; ++d) {
        if (policy->tile_[d] < 0)
            return pith_refuse("the tile's extent %ld is negative", policy->tile_[d]);
        domain->tile[d] = policy->tile_[d];
        domain->tiled |= policy->tile_[d] != PITH_AUTO;
    }
    if (empty)
        domain->count = domain->extent[0] = domain->extent[1] = domain->extent[2] = 0;
    else if (overflows || domain->count > MAX_INDICES)
        return pith_refuse("a launch may have at most 2^59 indices");
    return PITH_OK;
}

pith_status pith_read_policy(const pith_device *device, const pith_kernel_ *kernel, const pith_policy *policy,
                             pith_domain *domain)
{
    *domain = (pith_domain){.dynamic = policy->dynamic_,
                            .grain = policy->grain_,
                            .resident = policy->resident_,
                            .distributed = policy->distributed_};
    PITH_TRY(kernel->pattern == PITH_PATTERN_TEAM_
                 ? pith_league_shape(device, *policy, &domain->team_size, &domain->vector_length)
                 : check_kind(policy->kind_, kernel->dimensions));
    if (kernel->has_one_member)
        domain->team_size = 1;
    if (policy->distributed_ && kernel->pattern == PITH_PATTERN_SCAN_)
        return pith_refuse("a scan cannot be distributed over several processes");
    if (policy->exchange_ && !kernel->scatters)
        return pith_refuse("the policy sums SCATTER views over several processes, but the kernel has none");
    if (policy->grain_ < 0)
        return pith_refuse("the grain %ld is negative", policy->grain_);
    if (policy->resident_ < 0)
        return pith_refuse("the number of resident threads, %ld, is negative", policy->resident_);
    PITH_TRY(read_extents(policy, kernel->dimensions, domain));
    if (!domain->distributed || !domain->distributed->tile || kernel->value_size == 0)
        return PITH_OK;
    domain->tiled = true;
    return domain->distributed->tile(domain->distributed, kernel, domain->box.begin, domain->box.end,
                                     domain->tile + 3 - kernel->dimensions);
}
