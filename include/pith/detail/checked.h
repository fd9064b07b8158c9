/* What a body's text for the check device is made with. `views` has a bit for each parameter that the place
 * may lie in, and `site` is its file and line. A report of a mistake does not return. */
#ifndef PITH_DETAIL_CHECKED_H
#define PITH_DETAIL_CHECKED_H

#define PITH_CHECKED_FUNCTION_ static __attribute__((cold, unused))

/* clang-format off */
#define PITH_CHECK_READ_(T, place, views, site) ({                                                             \
    T pith_v_;                                                                                                 \
    __builtin_memcpy(&pith_v_, pith_check_access_(&place, sizeof(T), PITH_READS_, 0, views, site), sizeof(T)); \
    pith_v_; })

#define PITH_CHECK_WRITE_(T, place, value, views, site) ({                                                             \
    const volatile void *pith_to_ = &place;                                                                            \
    T pith_v_ = value;                                                                                                 \
    __builtin_memcpy(pith_check_access_(pith_to_, sizeof(T), PITH_WRITES_, &pith_v_, views, site), &pith_v_, sizeof(T)); \
    pith_v_; })

#define PITH_CHECK_UPDATE_(T, place, assign, value, gives_old, views, site) ({ \
    const volatile char *pith_place_ = (const volatile char *)&place;          \
    const __auto_type pith_by_ = value;                                        \
    T pith_old_ = PITH_CHECK_READ_(T, *pith_place_, views, site), pith_new_ = pith_old_; \
    pith_new_ assign pith_by_;                                                 \
    PITH_CHECK_WRITE_(T, *pith_place_, pith_new_, views, site);                \
    gives_old ? pith_old_ : pith_new_; })
/* clang-format on */

#endif
