/* The views are the whole spans of memory that the elements lie in, so two may interleave. */
PITH_FOR_2D(PITH_TYPED(pith_copy_words), row, column, (VALUE, pith_walk, walk), (OUT, PITH_T, to, ALIASED),
            (IN, PITH_T, from, ALIASED))
{
    const pith_offsets at = pith_walk_to(walk, row, column);
    to[at.to] = from[at.from];
}

PITH_FOR(PITH_TYPED(pith_copy_run), i, (OUT, PITH_T, to), (IN, PITH_T, from))
{
    to[i] = from[i];
}

PITH_FOR(PITH_TYPED(pith_fill_words), i, (VALUE, PITH_T, word), (VALUE, pith_index, stride),
         (OUT, PITH_T, to))
{
    to[i * stride] = word;
}
