/* Runs [pith_k, pith_k + pith_terms) of one row as written. Included within a function, where pith_lane is
 * the first iteration's lane of the reducers, and the last one's is below PITH_CHUNK_LANES_. */

/* The vectoriser wants a small value in a variable. A large one, such as an array, stays where it is. */
#define PITH_LANE_(field) pith_lanes->field[pith_lane + pith_t]
#define PITH_LOAD_LANE_(mode, T, field) \
    T field;                            \
    if (sizeof(T) <= 64)                \
        PITH_MOVE_LANE_(field, PITH_LANE_(field));
#define PITH_STORE_LANE_(mode, T, field) \
    if (sizeof(T) <= 64)                 \
        PITH_MOVE_LANE_(PITH_LANE_(field), field);
/* gcc interleaves the fields of structs only if they have one type. */
#define PITH_MOVE_LANE_(to, from) \
    _Generic(to, pith_loc_f64 : pith_move_located_(&to, &from), default : to = from)
#define PITH_IN_LANE_(field) (sizeof field <= 64 ? &field : &PITH_LANE_(field))

#ifdef PITH_K_REDUCERS_
for (pith_index pith_t = 0; pith_t < pith_terms; ++pith_t) {
    PITH_K_REDUCERS_(PITH_LOAD_LANE_)
    PITH_BODY_(PITH_K_INDICES_(pith_i, pith_j, pith_k + pith_t) PITH_K_ARGUMENTS_(PITH_IN_LANE_));
    PITH_K_REDUCERS_(PITH_STORE_LANE_)
}
#else
for (pith_index pith_t = pith_k; pith_t < pith_k + pith_terms; ++pith_t)
    PITH_BODY_(PITH_K_INDICES_(pith_i, pith_j, pith_t) PITH_K_ARGUMENTS_());
#endif
