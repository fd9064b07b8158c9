/* `reals` are read as words of this type. One that no term has reached is left alone. The bins end empty. */
PITH_FOR(PITH_TYPED(pith_finish_sums), i, (INOUT, uint64_t, bins), (INOUT, PITH_T, reals))
{
    pith_binned_sum sum;
    for (uint32_t s = 0; s < 3; ++s)
        sum.slot[s].word_ = bins[pith_slot_place_(i, s)];
    if (!(sum.slot[0].word_ | sum.slot[1].word_ | sum.slot[2].word_))
        return;
    const pith_slices_ old = pith_slices_of_(reals[i], sizeof(PITH_T));
    for (uint32_t s = 0; s < 3; ++s)
        sum.slot[s] = pith_take_slot_(&bins[pith_slot_place_(i, s)]);
    reals[i] = (PITH_T)pith_rounded_sum(pith_with_term(sum, old), sizeof(PITH_T));
}
