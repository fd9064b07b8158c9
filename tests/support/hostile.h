/* A floating-point environment that would change or stop any computation that it reached. */
#ifndef PITH_TESTS_HOSTILE_H
#define PITH_TESTS_HOSTILE_H

#include <fenv.h>

/* Rounds upwards, flushes subnormal numbers, traps, and has one flag raised. */
static inline void become_hostile(void)
{
    fesetenv(FE_DFL_ENV);
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_UNDERFLOW);
    feraiseexcept(FE_OVERFLOW);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    fenv_t flushing;
    fegetenv(&flushing);
    flushing.__fpcr |= 1 << 24;
    fesetenv(&flushing);
#endif
}

#endif
