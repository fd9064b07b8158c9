/* In the body that an ordinary #include checks, a FIXED value with ONE_OF is the first of its values. It is
 * an enumerator, the only constant that a parameter list can declare. Compilers warn that such a one has a
 * short life, and gcc can be told not to only in this way. */
#ifndef PITH_KERNEL_ONE_OF_H
#define PITH_KERNEL_ONE_OF_H

#pragma GCC system_header

#ifdef __clang__
#define PITH_HUSH_ _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wvisibility\"")
#define PITH_UNHUSH_ _Pragma("clang diagnostic pop")
#else
#define PITH_HUSH_
#define PITH_UNHUSH_
#endif

/* What a body sees of (FIXED, type, name, option). */
#define PITH_FIXED_(type, name, option) PITH_FIXED_AS_(type, name, PITH_CHOICE__##option)
#define PITH_CHOICE__NONE VARIABLE, ~
#define PITH_CHOICE__ONE_OF(...) CONSTANT, __VA_ARGS__
#define PITH_FIXED_AS_(...) PITH_FIXED_AS_KIND_(__VA_ARGS__, ~)
#define PITH_FIXED_AS_KIND_(type, name, kind, first, ...) PITH_FIXED_##kind##_(type, name, first)
#define PITH_FIXED_VARIABLE_(type, name, first) const type name
#define PITH_FIXED_CONSTANT_(type, name, first) \
    PITH_HUSH_ enum { name = (int)(first) } pith_chosen_##name PITH_UNHUSH_

#endif
