/* The program's allocator. A request is Pith's if Pith makes it, or the C library, zlib or jansson makes it
 * for Pith. Those of OpenMP, MPI, the drivers and the dynamic loader pass untouched.
 *
 * AddressSanitizer allocates while it starts, so this file must not be instrumented. */
#include "shortage.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

shortage_state shortage;

bool shortage_refuses(void)
{
    if (!shortage.armed)
        return false;
    shortage.requests += 1;
    const bool refused = shortage.countdown-- == 1 || (shortage.lasting && shortage.refusals > 0);
    shortage.refusals += refused;
    return refused;
}

/* ---- Whose request it is ---- */

typedef enum { STRANGER, HELPER, PITH } owner;

/* Pith is linked into the program, whose name here is empty. */
static owner owner_of(void *code)
{
    static const char *const helpers[] = {"/libc.so", "/libz.so", "/libjansson.so", "/libasan.so"};
    struct dl_find_object found;
    if (_dl_find_object(code, &found) != 0)
        return STRANGER;
    for (size_t k = 0; k < sizeof helpers / sizeof *helpers; ++k)
        if (strstr(found.dlfo_link_map->l_name, helpers[k]))
            return HELPER;
    return found.dlfo_link_map->l_name[0] ? STRANGER : PITH;
}

typedef struct {
    void *caller; /* NULL once the walk has left this file */
    owner found;
} walk;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context)
{
    walk *so_far = context;
    void *code = (void *)_Unwind_GetIP(frame);
    if (so_far->caller && so_far->caller != code)
        return _URC_NO_REASON;
    *so_far = (walk){NULL, owner_of(code)};
    return so_far->found == HELPER ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool is_for_pith(void *caller)
{
    walk from = {caller, shortage.armed ? owner_of(caller) : STRANGER};
    if (from.found == HELPER)
        _Unwind_Backtrace(visit_frame, &from);
    return from.found == PITH;
}

/* ---- The blocks that Pith holds ---- */

enum { ROW_BITS = 12, ROW_LENGTH = 8 };

static _Atomic(void *) held[1 << ROW_BITS][ROW_LENGTH];

static bool replace_held(const void *block, void *old, void *fresh)
{
    _Atomic(void *) *row = held[(uintptr_t)block * 0x9E3779B97F4A7C15U >> (64 - ROW_BITS)];
    for (int k = 0; k < ROW_LENGTH; ++k) {
        void *expected = old;
        if (row[k] == old && atomic_compare_exchange_strong(&row[k], &expected, fresh))
            return true;
    }
    return false;
}

static void *remember(void *block)
{
    if (block && !replace_held(block, NULL, block))
        abort();
    shortage.blocks += block != NULL;
    return block;
}

static bool forget(void *block)
{
    const bool was_held = block && replace_held(block, block, NULL);
    if (was_held)
        shortage.blocks -= 1;
    return was_held;
}

/* ---- The replacements ---- */

#define UNDERLYING(result, name, parameters)                 \
    result plain_##name parameters __asm__("__libc_" #name); \
    result sanitized_##name parameters __asm__("__interceptor_" #name) __attribute__((weak))
#define REAL(name) (sanitized_##name ? sanitized_##name : plain_##name)

UNDERLYING(void *, malloc, (size_t));
UNDERLYING(void *, calloc, (size_t, size_t));
UNDERLYING(void *, realloc, (void *, size_t));
UNDERLYING(void *, memalign, (size_t, size_t));
UNDERLYING(void, free, (void *));

static void *refusal(void)
{
    errno = ENOMEM;
    return NULL;
}

#define GRANT(allocation)                                     \
    (!is_for_pith(__builtin_return_address(0)) ? (allocation) \
     : shortage_refuses()                      ? refusal()    \
                                               : remember(allocation))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t bytes)
{
    return GRANT(REAL(malloc)(bytes));
}

void *calloc(size_t count, size_t size)
{
    return GRANT(REAL(calloc)(count, size));
}

void *aligned_alloc(size_t alignment, size_t bytes)
{
    return GRANT(REAL(memalign)(alignment, bytes));
}

int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    void *made = GRANT(REAL(memalign)(alignment, bytes));
    *block = made ? made : *block;
    return made ? 0 : ENOMEM;
}

/* Shrinking needs no memory. */
static void *resize(void *block, size_t bytes, bool for_pith)
{
    if (for_pith && bytes > malloc_usable_size(block) && shortage_refuses())
        return refusal();
    const bool was_held = forget(block);
    void *made = REAL(realloc)(block, bytes);
    return was_held || for_pith ? remember(made) : made;
}

void *realloc(void *block, size_t bytes)
{
    return resize(block, bytes, is_for_pith(__builtin_return_address(0)));
}

void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes)
               ? refusal()
               : resize(block, bytes, is_for_pith(__builtin_return_address(0)));
}

void free(void *block)
{
    forget(block);
    REAL(free)(block);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset)
{
    void *pages = GRANT((void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
    return pages ? pages : MAP_FAILED;
}

int munmap(void *pages, size_t bytes)
{
    forget(pages);
    return (int)syscall(SYS_munmap, pages, bytes);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
