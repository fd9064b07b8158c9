/* A league on a GPU. A block is one team, or several if each fits in a warp. */

PITH_ENTRY_(pith_k_threads_) PITH_K_ENTRY_(_kernel_)(PITH_SIGNATURE_ PITH_SCRATCH_PARAMETER_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, pith_k_threads_);
    const pith_league_ pith_league = pith_packed.league_;
    const uint32_t pith_teams = pith_k_threads_ / (pith_k_members_ * pith_k_lanes_);
    const uint32_t pith_seat =
        pith_teams > 1 ? (uint32_t)pith_thread_() / (pith_k_members_ * pith_k_lanes_) : 0;
    PITH_SCRATCH unsigned char *const pith_scratch =
        PITH_SCRATCH_MEMORY_ + pith_seat * (uint32_t)pith_league.scratch_bytes_;

    pith_team pith_team_;
    pith_team_.league_rank_ = pith_league.first_ + pith_block_(0) * pith_teams + pith_seat;
    pith_team_.league_size_ = pith_league.size_;
    pith_team_.members_ = pith_group_of_(pith_k_members_, pith_k_lanes_, pith_slots);
    pith_team_.lanes_ = pith_group_of_(pith_k_lanes_, 1, pith_slots);
    if (pith_teams > 1 && pith_team_.league_rank_ >= pith_league.end_)
        return;

    if (pith_k_poisoned_) {
        const int pith_threads = pith_k_members_ * pith_k_lanes_;
#pragma unroll 1
        for (int pith_at = pith_thread_() % pith_threads; pith_at < (int)pith_league.scratch_bytes_;
             pith_at += pith_threads)
            pith_scratch[pith_at] = 0xFF; /* a NaN in either precision */
        pith_team_barrier(pith_team_);
    }

#ifdef PITH_K_REDUCERS_
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    PITH_BODY_(pith_team_ PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
    PITH_GROUP_JOIN_(pith_team_.members_, CUSTOM, PITH_VALUE_, pith_value);
    if (pith_team_.members_.rank_ == 0 && pith_team_.lanes_.rank_ == 0)
        PITH_PARTIALS_[pith_team_.league_rank_ - pith_league.first_] = pith_value;
#else
    PITH_BODY_(pith_team_ PITH_K_ARGUMENTS_());
#endif
}
