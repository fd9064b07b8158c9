/* Each index adds 1. The first `few` also contend in every other way, with the values i + offset. */
PITH_FOR(PITH_TYPED(contend), i, (VALUE, pith_index, few), (VALUE, PITH_T, offset), (INOUT, PITH_T, cells),
         (INOUT, int32_t, tickets))
{
    tickets[(pith_index)pith_atomic_add(&cells[ADDED], 1)] += 1;
    if (i >= few)
        return;
    pith_atomic_min(&cells[LEAST], (PITH_T)i + offset);
    pith_atomic_max(&cells[MOST], (PITH_T)i + offset);
    pith_atomic_add(&cells[TAKEN_OUT], pith_atomic_exchange(&cells[EXCHANGED], (PITH_T)i));
    if (pith_atomic_compare_exchange(&cells[CLAIMED], 0, (PITH_T)(i + 1)) == 0)
        pith_atomic_add(&cells[WINNERS], 1);
    pith_atomic_store(&cells[STORED], (PITH_T)(i + 1));
    const PITH_T stored = pith_atomic_load(&cells[STORED]);
    PITH_ASSERT(stored >= 1 && stored <= (PITH_T)few);
#if PITH_T_IS(PITH_WITH_INTEGERS)
    pith_atomic_and(&cells[ANDED], ~((PITH_T)1 << i % 4));
    pith_atomic_or(&cells[ORED], (PITH_T)1 << (8 * sizeof(PITH_T) - 2 - (uint64_t)i % 2));
    pith_atomic_xor(&cells[XORED], (PITH_T)i);
#endif
}

#if PITH_T_IS(PITH_WITH_I32 | PITH_WITH_U64 | PITH_WITH_REALS)
PITH_TEAM(PITH_TYPED(contend_in_scratch), team, (INOUT, PITH_T, cells), (SCRATCH, PITH_T, shared))
{
    PITH_TEAM_SINGLE(team)
        for (int k = 0; k < 2; ++k)
            pith_atomic_store(&shared[k], 0);
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, 1000) {
        pith_atomic_add(&shared[0], 1);
        pith_atomic_max(&shared[1], (PITH_T)j);
    }
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team)
        pith_atomic_add(&cells[FROM_SCRATCH], pith_atomic_load(&shared[0]) + shared[1]);
}
#endif
