/* The macros that begin a kernel. Each declares the launchers and opens the body, an inline function that
 * the generated unit calls from its loops. */
#ifndef PITH_KERNEL_PATTERNS_H
#define PITH_KERNEL_PATTERNS_H

/* The last index is the first of the variable arguments, so that a kernel may have no parameters. */
#define PITH_FOR(name, ...) PITH_KERNEL_(name, (PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_FOR_2D(name, i, ...) PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_FOR_3D(name, i, j, ...) \
    PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_INDEX_(j), PITH_INDEX_(__VA_ARGS__)), __VA_ARGS__)
#define PITH_TEAM(name, ...) PITH_KERNEL_(name, (PITH_LEADING_(pith_team, __VA_ARGS__, ~)), __VA_ARGS__)

#define PITH_REDUCE(name, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR(name, __VA_ARGS__)
#define PITH_REDUCE_2D(name, i, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR_2D(name, i, __VA_ARGS__)
#define PITH_REDUCE_3D(name, i, j, ...) PITH_INTO_(name, __VA_ARGS__) PITH_FOR_3D(name, i, j, __VA_ARGS__)
#define PITH_REDUCE_TEAMS(name, ...) PITH_INTO_(name, __VA_ARGS__) PITH_TEAM(name, __VA_ARGS__)
#define PITH_SCAN(name, i, ...)   \
    PITH_INTO_(name, __VA_ARGS__) \
    PITH_KERNEL_(name, (PITH_INDEX_(i), PITH_LEADING_(bool, __VA_ARGS__, ~)), __VA_ARGS__)

/* The build step looks for this; the compiler only needs a declaration. */
#define PITH_ALLOW_CONTRACTION typedef int pith_contraction_allowed_

#ifndef PITH_BODY_FUNCTION_
#define PITH_BODY_FUNCTION_ PITH_FUNCTION
#endif

#define PITH_KERNEL_(name, leading, ...)                                                   \
    PITH_LAUNCHER_(name, (pith_queue *, pith_policy PITH_EACH_(PITH_TAKES_, __VA_ARGS__))) \
    PITH_BODY_FUNCTION_ void name##_body_(PITH_OPEN_ leading PITH_EACH_(PITH_SEES_, __VA_ARGS__))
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
#define PITH_MODE_FIXED_ PITH_MODE_VALUE_
#define PITH_MODE_IN_(pick, type, ...) PITH_MODE_OUT_(pick, const type, __VA_ARGS__)
#define PITH_MODE_INOUT_ PITH_MODE_OUT_
#define PITH_MODE_OUT_(pick, type, name, option, ...) \
    pick(pith_view *, pith_view *, PITH_GLOBAL type *const name PITH_OPTION__##option(name))
#define PITH_MODE_SCRATCH_(pick, type, name, ...) pick(pith_index, pith_index, PITH_SCRATCH type *const name)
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
#define PITH_LAYOUT_NAME_(name) name##_layout_

#endif
