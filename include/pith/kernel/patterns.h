/* What an ordinary #include makes of a kernel: the declarations of its launchers, and a body that the
 * compiler checks but that never runs. So the loops here need only be valid C. */
#ifndef PITH_KERNEL_PATTERNS_H
#define PITH_KERNEL_PATTERNS_H

#include <pith/kernel/one_of.h>

/* The last index is the first of the variable arguments, so that a kernel may have no parameters. */
#define PITH_FOR(name, ...) PITH_KERNEL_(name, (PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_FOR_2D(name, i, ...) PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_FOR_3D(name, i, j, ...) \
    PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_INDEX_(j), PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_FOR_4D(name, i, j, k, ...)                                                            \
    PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_INDEX_(j), PITH_INDEX_(k), PITH_INDEX_(__VA_ARGS__)), \
                 __VA_ARGS__)
#define PITH_FOR_5D(name, i, j, k, l, ...)                                                                   \
    PITH_KERNEL_(name,                                                                                       \
                 (PITH_INDEX_(i), PITH_INDEX_(j), PITH_INDEX_(k), PITH_INDEX_(l), PITH_INDEX_(__VA_ARGS__)), \
                 __VA_ARGS__)
#define PITH_FOR_6D(name, i, j, k, l, m, ...)                                                     \
    PITH_KERNEL_(name,                                                                            \
                 (PITH_INDEX_(i), PITH_INDEX_(j), PITH_INDEX_(k), PITH_INDEX_(l), PITH_INDEX_(m), \
                  PITH_INDEX_(__VA_ARGS__)),                                                      \
                 __VA_ARGS__)
#define PITH_TEAM(name, ...) PITH_KERNEL_(name, (PITH_LEADING_(pith_team, __VA_ARGS__, ~)), __VA_ARGS__)

#define PITH_REDUCE(name, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR(name, __VA_ARGS__)
#define PITH_REDUCE_2D(name, i, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR_2D(name, i, __VA_ARGS__)
#define PITH_REDUCE_3D(name, i, j, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR_3D(name, i, j, __VA_ARGS__)
#define PITH_REDUCE_4D(name, i, j, k, ...) \
    PITH_INTO_(name, __VA_ARGS__) PITH_FOR_4D(name, i, j, k, __VA_ARGS__)
#define PITH_REDUCE_5D(name, i, j, k, l, ...) \
    PITH_INTO_(name, __VA_ARGS__) PITH_FOR_5D(name, i, j, k, l, __VA_ARGS__)
#define PITH_REDUCE_6D(name, i, j, k, l, m, ...) \
    PITH_INTO_(name, __VA_ARGS__) PITH_FOR_6D(name, i, j, k, l, m, __VA_ARGS__)
#define PITH_REDUCE_TEAMS(name, ...) PITH_INTO_(name, __VA_ARGS__) PITH_TEAM(name, __VA_ARGS__)
#define PITH_SCAN(name, i, ...)   \
    PITH_INTO_(name, __VA_ARGS__) \
    PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_LEADING_(bool, __VA_ARGS__, ~)), __VA_ARGS__)

/* The build step looks for these; the compiler only needs a declaration. */
#define PITH_FUSE_PRODUCTS typedef int pith_products_fused_
#define PITH_ALLOW_CONTRACTION typedef int pith_contraction_allowed_
#define PITH_ALLOW_NATIVE_MATH typedef int pith_native_math_allowed_

#define PITH_KERNEL_(name, leading, ...)                                                   \
    PITH_LAUNCHER_(name, (pith_queue *, pith_policy PITH_EACH_(PITH_TAKES_, __VA_ARGS__))) \
    PITH_FUNCTION void name##_body_(PITH_OPEN_ leading PITH_EACH_(PITH_SEES_, __VA_ARGS__))
#define PITH_INTO_(name, ...) \
    PITH_LAUNCHER_(name##_into, (pith_queue *, pith_policy PITH_EACH_(PITH_TAKES_INTO_, __VA_ARGS__)))

#define PITH_OPEN_(...) __VA_ARGS__
#define PITH_INDEX_(...) PITH_LEADING_(pith_index, __VA_ARGS__, ~)
#define PITH_LEADING_(type, name, ...) PITH_UNUSED_ const type name

/* A parameter's mode says what the launcher takes, what the launcher `_into` takes, and what the body sees.
 */
#define PITH_TAKES_(mode, type, ...) , PITH_MODE_##mode##_(PITH_FIRST_OF_, type, __VA_ARGS__, NONE, ~)
#define PITH_TAKES_INTO_(mode, type, ...) , PITH_MODE_##mode##_(PITH_SECOND_OF_, type, __VA_ARGS__, NONE, ~)
#define PITH_SEES_(mode, type, ...) , PITH_MODE_##mode##_(PITH_REST_OF_, type, __VA_ARGS__, NONE, ~)
#define PITH_FIRST_OF_(first, ...) first
#define PITH_SECOND_OF_(first, second, ...) second
#define PITH_REST_OF_(first, second, ...) PITH_UNUSED_ __VA_ARGS__

/* clang-format off */
#define PITH_MODE_VALUE_(pick, type, name, ...) pick(type, type, const type name)
#define PITH_MODE_FIXED_(pick, type, name, option, ...) pick(type, type, PITH_FIXED_(type, name, option))
#define PITH_MODE_VIEWS_(pick, type, name, ...) pick(type##_views, type##_views, const type name)
#define PITH_MODE_IN_(pick, type, ...) PITH_MODE_OUT_(pick, const type, __VA_ARGS__)
#define PITH_MODE_INOUT_ PITH_MODE_OUT_
#define PITH_MODE_SCATTER_ PITH_MODE_OUT_
#define PITH_MODE_OUT_(pick, type, name, option, ...) \
    pick(pith_view *, pith_view *, type *const name PITH_OPTION__##option(name))
#define PITH_MODE_SCRATCH_(pick, type, name, ...) pick(pith_index, pith_index, type *const name)
#define PITH_MODE_SUM_(pick, type, name, ...) pick(type *, pith_view *, type *const name)
/* clang-format on */
#define PITH_MODE_PRODUCT_ PITH_MODE_SUM_
#define PITH_MODE_MIN_ PITH_MODE_SUM_
#define PITH_MODE_MAX_ PITH_MODE_SUM_
#define PITH_MODE_MINLOC_ PITH_MODE_SUM_
#define PITH_MODE_MAXLOC_ PITH_MODE_SUM_
#define PITH_MODE_ALL_ PITH_MODE_SUM_
#define PITH_MODE_ANY_ PITH_MODE_SUM_
#define PITH_MODE_BIT_AND_ PITH_MODE_SUM_
#define PITH_MODE_BIT_OR_ PITH_MODE_SUM_
#define PITH_MODE_CUSTOM_ PITH_MODE_SUM_

/* RANK(2) followed by (a) adds the parameter `pith_layout__rank2 a_layout_`. */
#define PITH_OPTION__NONE(name)
#define PITH_OPTION__ALIASED(name)
#define PITH_OPTION__RANK(rank) , PITH_UNUSED_ const pith_layout__rank##rank PITH_LAYOUT_NAME_

/* Beside the struct that a body sees, the one that its launcher takes. */
#define PITH_VIEWS(name, ...)                            \
    typedef struct name##_views {                        \
        PITH_EACH_(PITH_TAKEN_FIELD_, name, __VA_ARGS__) \
    } name##_views;                                      \
    PITH_VIEWS_SEEN_(name, __VA_ARGS__)
#define PITH_TAKEN_FIELD_(mode, type, ...) \
    PITH_MODE_##mode##_(PITH_FIRST_OF_, type, __VA_ARGS__, NONE, ~) PITH_FIRST_OF_(__VA_ARGS__, ~);

/* ---- In a body ---- */

#define PITH_AT(view, ...) \
    (view)[PITH_SUM_OF_(view##_layout_.axis_[0].stride_, __VA_ARGS__, 0, 0, 0, 0, 0, 0)]
#define PITH_SUM_OF_(a, b, c, d, e, f, g, ...) pith_never_run_(a, b, c, d, e, f, g)

PITH_FUNCTION pith_index pith_never_run_(pith_index a, pith_index b, pith_index c, pith_index d, pith_index e,
                                         pith_index f, pith_index g)
{
    return a + b + c + d + e + f + g;
}

/* So that the compiler takes the value for one that has been set. */
PITH_FUNCTION int pith_never_set_(pith_team team, void *value)
{
    return pith_team_rank(team) + !value;
}

#define PITH_BOUNDS_(j, first, second, ...)            \
    j = 0;                                             \
    j < pith_never_run_(first, second, 0, 0, 0, 0, 0); \
    ++j
#define PITH_TEAM_FOR(team, j, ...) \
    for (pith_index PITH_UNUSED_ pith_##j = pith_team_rank(team), PITH_BOUNDS_(j, __VA_ARGS__, 0, ~))
#define PITH_TEAM_FOR_UNROLLED(team, j, n) for (int j = pith_team_rank(team); j < (int)(n); ++j)
#define PITH_TEAM_SUM(team, T, s, j, ...) \
    for (pith_index PITH_UNUSED_ pith_##j = pith_never_set_(team, &(s)), PITH_BOUNDS_(j, __VA_ARGS__, 0, ~))
#define PITH_TEAM_REDUCE(team, mode, ...) PITH_TEAM_SUM(team, __VA_ARGS__)
#define PITH_TEAM_SCAN(team, mode, T, s, last, ...) \
    for (int last = 0; last < 2; ++last)            \
        PITH_TEAM_SUM(team, T, s, __VA_ARGS__)
#define PITH_TEAM_JOIN(team, mode, T, s) (void)pith_never_set_(team, &(s))
#define PITH_TEAM_BROADCAST(team, T, s, rank) (void)(pith_never_set_(team, &(s)) + (int)(rank))
#define PITH_TEAM_SINGLE(team) while (pith_team_rank(team) == pith_never_set_(team, 0))

#define PITH_VECTOR_FOR PITH_TEAM_FOR
#define PITH_VECTOR_FOR_UNROLLED PITH_TEAM_FOR_UNROLLED
#define PITH_VECTOR_SUM PITH_TEAM_SUM
#define PITH_VECTOR_REDUCE PITH_TEAM_REDUCE
#define PITH_VECTOR_SCAN PITH_TEAM_SCAN
#define PITH_VECTOR_JOIN PITH_TEAM_JOIN
#define PITH_VECTOR_BROADCAST PITH_TEAM_BROADCAST
#define PITH_VECTOR_SINGLE PITH_TEAM_SINGLE
#define pith_vector_stream(team, to, from, count) \
    PITH_TEAM_FOR(team, pith_streamed_, count)    \
    (to)[pith_streamed_] = (from)[pith_streamed_]

#endif
