/* How a CPU keeps the lanes of a reducer. Its value has one or several parts, of the type NAME_field_part_,
 * and the lanes of each part lie together, where a loop over them vectorises. */
#ifndef PITH_DETAIL_HOST_LANES_H
#define PITH_DETAIL_HOST_LANES_H

#define PITH_PART_(field) PITH_K_(_##field##_part_)
#define PITH_DECLARE_LANES_(mode, T, field) \
    PITH_PART_(field) field[sizeof(T) / sizeof(PITH_PART_(field)) * PITH_CHUNK_LANES_];

#define PITH_EACH_PART_(field, value)             \
    PITH_HINT_UNROLL_ for (pith_index pith_e = 0; \
                           pith_e < (pith_index)(sizeof(value) / sizeof(PITH_PART_(field))); ++pith_e)
#define PITH_FROM_LANES_(value, field, lane)                 \
    PITH_EACH_PART_(field, value)                            \
    PITH_MOVE_PART_(((PITH_PART_(field) *)&(value))[pith_e], \
                    pith_lanes->field[pith_e * PITH_CHUNK_LANES_ + (lane)])
#define PITH_TO_LANES_(field, lane, value)                                  \
    PITH_EACH_PART_(field, value)                                           \
    PITH_MOVE_PART_(pith_lanes->field[pith_e * PITH_CHUNK_LANES_ + (lane)], \
                    ((PITH_PART_(field) *)&(value))[pith_e])

/* gcc interleaves the fields of structs only if they have one type. */
#define PITH_MOVE_PART_(to, from) \
    _Generic(to, pith_loc_f64 : pith_move_located_(&to, &from), default : to = from)

PITH_FUNCTION void pith_move_located_(void *pith_to, const void *pith_from)
{
    typedef double __attribute__((may_alias)) pith_word;
    ((pith_word *)pith_to)[0] = ((const pith_word *)pith_from)[0];
    ((pith_word *)pith_to)[1] = ((const pith_word *)pith_from)[1];
}

#endif
