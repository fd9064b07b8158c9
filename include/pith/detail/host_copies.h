/* A CPU's threads update copies of a gathered view with plain operations. */
#ifndef PITH_DETAIL_HOST_COPIES_H
#define PITH_DETAIL_HOST_COPIES_H

#define PITH_GATHER_add_ pith_add
#define PITH_GATHER_min_ pith_min
#define PITH_GATHER_max_ pith_max
#define PITH_GATHER_and_(a, b) ((a) & (b))
#define PITH_GATHER_or_(a, b) ((a) | (b))
#define PITH_GATHER_xor_(a, b) ((a) ^ (b))

/* Defines a pith_copies_. The view itself takes atomics, since another queue may be updating it. */
#define PITH_DEFINE_COPIES_(T, operation, field, identity)                                                  \
    static void PITH_K_(_##field##_fill_)(void *pith_copy, pith_index pith_count)                           \
    {                                                                                                       \
        for (pith_index pith_k = 0; pith_k < pith_count; ++pith_k)                                          \
            ((T *)pith_copy)[pith_k] = identity;                                                            \
    }                                                                                                       \
    static void PITH_K_(_##field##_join_)(void *restrict pith_to, const void *pith_from,                    \
                                          pith_index pith_count)                                            \
    {                                                                                                       \
        for (pith_index pith_k = 0; pith_k < pith_count; ++pith_k)                                          \
            ((T *)pith_to)[pith_k] =                                                                        \
                PITH_GATHER_##operation##_(((T *)pith_to)[pith_k], ((const T *)pith_from)[pith_k]);         \
    }                                                                                                       \
    static void PITH_K_(_##field##_deliver_)(void *pith_view, const void *pith_from, pith_index pith_count) \
    {                                                                                                       \
        for (pith_index pith_k = 0; pith_k < pith_count; ++pith_k)                                          \
            if (__builtin_memcmp((const T *)pith_from + pith_k, &(T){identity}, sizeof(T)) != 0)            \
                pith_atomic_##operation((T *)pith_view + pith_k, ((const T *)pith_from)[pith_k]);           \
    }                                                                                                       \
    static const pith_copies_ PITH_K_(_##field##_copies_) = {                                               \
        sizeof(T), PITH_K_(_##field##_fill_), PITH_K_(_##field##_join_), PITH_K_(_##field##_deliver_)};

#endif
