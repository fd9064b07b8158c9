/* gcc's OpenMP library is not instrumented, so ThreadSanitizer cannot see that a parallel region begins after
 * what came before it and ends before what follows. This tells it those two facts, and nothing else: the
 * members of a team stay unordered among themselves. The program is linked with --wrap=GOMP_parallel. */
#include <sanitizer/tsan_interface.h>

typedef struct {
    void (*body)(void *);
    void *data;
    char fork, join; /* only their addresses matter */
} region;

static void run_member(void *context)
{
    region *shared = context;
    __tsan_acquire(&shared->fork);
    shared->body(shared->data);
    __tsan_release(&shared->join);
}

void real_parallel(void (*body)(void *), void *data, unsigned threads,
                   unsigned flags) __asm__("__real_GOMP_parallel");
void wrapped_parallel(void (*body)(void *), void *data, unsigned threads,
                      unsigned flags) __asm__("__wrap_GOMP_parallel");

void wrapped_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
    region shared = {body, data, 0, 0};
    __tsan_release(&shared.fork);
    real_parallel(run_member, &shared, threads, flags);
    __tsan_acquire(&shared.join);
}
