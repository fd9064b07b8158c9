/* Policies: the indices that a launch covers, and how they are shared out. Making a policy never fails;
 * the launch checks it. A launch may have up to 2^59 indices. */
#ifndef PITH_POLICY_H
#define PITH_POLICY_H

#include <pith/device.h>

/* Leaves a team size, vector length, tile extent or grain to Pith. */
#define PITH_AUTO 0

/* A value, made and changed by the functions below. Its fields are not part of the API. */
typedef struct pith_policy {
    int kind_, dynamic_, team_size_, vector_length_;
    pith_index begin_[3], end_[3], tile_[3], grain_, resident_;
    pith_index outer_begin_[3], outer_end_[3]; /* the dimensions before the last three */
    struct pith_distributed_range_ *distributed_;
    const struct pith_sum_exchange_ *exchange_;
} pith_policy;

/* The indices [begin, end) in each dimension. The last dimension varies fastest. Over an empty range a launch
 * runs nothing and gives each reducer its starting value; an end before its begin is an error. */
PITH_API pith_policy pith_range(pith_index begin, pith_index end);
PITH_API pith_policy pith_range_2d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1);
PITH_API pith_policy pith_range_3d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                                   pith_index begin2, pith_index end2);
PITH_API pith_policy pith_range_4d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                                   pith_index begin2, pith_index end2, pith_index begin3, pith_index end3);
PITH_API pith_policy pith_range_5d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                                   pith_index begin2, pith_index end2, pith_index begin3, pith_index end3,
                                   pith_index begin4, pith_index end4);
PITH_API pith_policy pith_range_6d(pith_index begin0, pith_index end0, pith_index begin1, pith_index end1,
                                   pith_index begin2, pith_index end2, pith_index begin3, pith_index end3,
                                   pith_index begin4, pith_index end4, pith_index begin5, pith_index end5);

/* `teams` teams, or none. The size is a wish: a device uses the most members it can up to it, 1 on a CPU. */
PITH_API pith_policy pith_league(pith_index teams, int team_size);

/* Gives each member of a league's teams `length` lanes for its vector loops, in place of one. This too is
 * a wish, rounded down to a power of two; PITH_AUTO asks for the most, a warp on a GPU. */
PITH_API pith_policy pith_vectorized(pith_policy league, int length);

/* Asks an NVIDIA GPU to keep at least `threads` threads of a league on each compute unit, by giving each
 * fewer registers. It changes no result. With too many, private values spill to memory; PITH_AUTO leaves it
 * to the compiler. */
PITH_API pith_policy pith_resident(pith_policy league, int threads);

/* Visits a range tile by tile. An extent may be PITH_AUTO. A reduction's order follows its tiles. */
PITH_API pith_policy pith_tiled_2d(pith_policy range, pith_index tile0, pith_index tile1);
PITH_API pith_policy pith_tiled_3d(pith_policy range, pith_index tile0, pith_index tile1, pith_index tile2);

/* How CPU threads share the work; neither changes a result. Static, the default, deals pieces of `grain`
 * indices or teams out in turn, or with PITH_AUTO one equal share to each thread. Dynamic gives the next
 * piece to whichever thread is free. A grain is rounded up to Pith's own blocks. */
PITH_API pith_policy pith_static(pith_policy policy, pith_index grain);
PITH_API pith_policy pith_dynamic(pith_policy policy, pith_index grain);

/* The members and lanes that the teams of `league` get on `device`. Either output may be NULL. The one kind
 * of kernel that gets fewer members is in docs/reproducibility.md. */
PITH_API pith_status pith_league_shape(const pith_device *device, pith_policy league, int *team_size,
                                       int *vector_length);

#endif
