/* Runs [pith_k, pith_k + pith_terms) of one row as written. Included within a function, where pith_lane is
 * the first iteration's lane of the reducers, and the last one's is below PITH_CHUNK_LANES_. */

/* The vectoriser wants a small value in a variable. A large one, such as an array, stays where it is. */
#define PITH_LANE_(field) pith_lanes->field[pith_lane + pith_t]
#define PITH_LOAD_LANE_(mode, T, field)   \
    T field;                              \
    if (sizeof(T) <= PITH_SMALL_REDUCER_) \
        PITH_FROM_LANES_(field, field, pith_lane + pith_t);
#define PITH_STORE_LANE_(mode, T, field)  \
    if (sizeof(T) <= PITH_SMALL_REDUCER_) \
        PITH_TO_LANES_(field, pith_lane + pith_t, field);
#define PITH_IN_LANE_(field) (sizeof field <= PITH_SMALL_REDUCER_ ? &field : &PITH_LANE_(field))

#ifdef PITH_K_REDUCERS_
for (pith_index pith_t = 0; pith_t < pith_terms; ++pith_t) {
    PITH_K_REDUCERS_(PITH_LOAD_LANE_)
    PITH_BODY_(PITH_K_INDICES_(pith_i, pith_j, pith_k + pith_t) PITH_K_ARGUMENTS_(PITH_IN_LANE_));
    PITH_K_REDUCERS_(PITH_STORE_LANE_)
}
#else
#ifdef PITH_EACH_FIXED_
PITH_HINT_ROLLED_
#elif PITH_K_SCALAR_
PITH_HINT_SCALAR_
#endif
for (pith_index pith_t = pith_k; pith_t < pith_k + pith_terms; ++pith_t)
    PITH_BODY_(PITH_K_INDICES_(pith_i, pith_j, pith_t) PITH_K_ARGUMENTS_());
#endif
