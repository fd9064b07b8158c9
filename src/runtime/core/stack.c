#include "runtime/core/stack.h"

#include "runtime/core/integers.h"
#include "runtime/core/per_thread.h"
#include "runtime/core/status.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <ucontext.h>

/* It lies at the top of the stack that it describes. */
typedef struct {
    char *bottom;
    pith_index bytes;
    ucontext_t caller, callee;
    pith_status (*function)(void *context);
    void *context;
    pith_status status;
} spare_stack;

typedef struct {
    uintptr_t low, high;
} bounds;

static _Thread_local bounds current;
static _Thread_local spare_stack *entered;

/* 0 on a stack that is not the thread's own, such as a coroutine's, whose size nothing tells. */
static pith_index room_left(void)
{
    pthread_attr_t facts;
    if (!current.high && pthread_getattr_np(pthread_self(), &facts) == 0) {
        void *low;
        size_t bytes;
        if (pthread_attr_getstack(&facts, &low, &bytes) == 0)
            current = (bounds){(uintptr_t)low, (uintptr_t)low + bytes};
        pthread_attr_destroy(&facts);
    }
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > current.low && here < current.high ? (pith_index)(here - current.low) : 0;
}

void pith_set_stack_left(pith_index bytes)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    current = (bounds){here - (uintptr_t)bytes, UINTPTR_MAX};
}

char *pith_map_stacks(int count, pith_index bytes)
{
    char *stacks = mmap(NULL, (size_t)(count * bytes), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED)
        return NULL;
    for (int k = 0; k < count; ++k)
        mprotect(stacks + k * bytes, PITH_GUARD_STACK, PROT_NONE);
    return stacks;
}

static void unmap(void *object)
{
    const spare_stack *stack = object;
    if (stack)
        munmap(stack->bottom, (size_t)stack->bytes);
}

/* The thread's spare if that is large enough, else a new one. */
static spare_stack *take_stack(void **spare, pith_index room)
{
    const pith_index bytes = pith_align(room, PITH_GUARD_STACK) + 2 * (pith_index)PITH_GUARD_STACK;
    spare_stack *stack = *spare;
    *spare = NULL;
    if (stack && stack->bytes >= bytes)
        return stack;
    unmap(stack);
    char *bottom = pith_map_stacks(1, bytes);
    if (!bottom)
        return NULL;
    stack = (spare_stack *)(void *)(bottom + bytes) - 1;
    stack->bottom = bottom;
    stack->bytes = bytes;
    return stack;
}

static void begin(void)
{
    spare_stack *stack = entered;
    stack->status = stack->function(stack->context);
}

static void run_on(spare_stack *stack)
{
    const bounds outer = current;
    char *const low = stack->bottom + PITH_GUARD_STACK;
    getcontext(&stack->callee);
    stack->callee.uc_stack = (stack_t){.ss_sp = low, .ss_size = (size_t)((char *)stack - low)};
    stack->callee.uc_link = &stack->caller;
    makecontext(&stack->callee, begin, 0);
    current = (bounds){(uintptr_t)low, (uintptr_t)stack};
    entered = stack;
    swapcontext(&stack->caller, &stack->callee);
    current = outer;
}

pith_status pith_with_stack(pith_index bytes, pith_status (*function)(void *context), void *context)
{
    if (room_left() >= bytes)
        return function(context);
    void **spare = pith_per_thread(PITH_SLOT_STACK, unmap);
    spare_stack *stack = spare ? take_stack(spare, bytes) : NULL;
    if (!stack)
        return pith_fail(PITH_ERROR_MEMORY, "out of host memory for a stack of %ld bytes", bytes);
    stack->function = function;
    stack->context = context;
    run_on(stack);
    unmap(*spare); /* which a call inside this one may have left */
    *spare = stack;
    return stack->status;
}
