PITH_FOR_2D(PITH_TYPED(pith_pack_cells), plane, k, (VALUE, pith_record_place, at), (IN, int32_t, picks),
            (IN, PITH_T, field), (INOUT, PITH_T, records))
{
    for (pith_index word = 0; word < at.words; ++word)
        records[k * at.record + at.first + plane * at.words + word] =
            field[(plane * at.cells + picks[k]) * at.words + word];
}

PITH_FOR_2D(PITH_TYPED(pith_unpack_cells), plane, k, (VALUE, pith_record_place, at), (IN, int32_t, places),
            (INOUT, PITH_T, field), (IN, PITH_T, records))
{
    for (pith_index word = 0; word < at.words; ++word)
        field[(plane * at.cells + places[k]) * at.words + word] =
            records[k * at.record + at.first + plane * at.words + word];
}
