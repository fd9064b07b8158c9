#include "runtime/core/fenv.h"

#if defined(__x86_64__)

enum { SSE_DEFAULT = 0x1F80, X87_DEFAULT = 0x37F, FLAGS = 0x3F };

/* The C library uses the x87 unit for a few things, such as reading the rounding mode. */
static bool x87_is_default(void)
{
    unsigned short control, status;
    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=a"(status));
    return control == X87_DEFAULT && (status & FLAGS) == 0;
}

static bool is_default(unsigned *flags)
{
    *flags = __builtin_ia32_stmxcsr();
    return (*flags & ~(unsigned)FLAGS) == SSE_DEFAULT && x87_is_default();
}

static void restore_default(unsigned flags)
{
    if (!x87_is_default())
        fesetenv(FE_DFL_ENV);
    if (__builtin_ia32_stmxcsr() != flags)
        __builtin_ia32_ldmxcsr(flags);
}

#else /* the whole environment is a register or two */

static bool is_default(unsigned *flags)
{
    *flags = 0;
    return false;
}

static void restore_default(unsigned flags)
{
    (void)flags;
}

#endif

/* Never inlined, since a compiler does not know that arithmetic must stay between the two. */
__attribute__((noinline)) void pith_fenv_enter(pith_fenv *saved)
{
    saved->was_default = is_default(&saved->flags);
    if (!saved->was_default) {
        fegetenv(&saved->whole);
        fesetenv(FE_DFL_ENV);
    }
}

__attribute__((noinline)) void pith_fenv_leave(const pith_fenv *saved)
{
    if (saved->was_default)
        restore_default(saved->flags);
    else
        fesetenv(&saved->whole);
}
