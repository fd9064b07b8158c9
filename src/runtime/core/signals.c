#include "runtime/core/signals.h"

#include <errno.h>
#include <pthread.h>

sigset_t pith_hold_write_signals(void)
{
    sigset_t held, blocked;
    sigemptyset(&held);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (!sigismember(&blocked, SIGPIPE))
        sigaddset(&held, SIGPIPE);
    if (!sigismember(&blocked, SIGXFSZ))
        sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    return held;
}

void pith_drop_write_signals(const sigset_t *held)
{
    const int cause = errno;
    while (sigtimedwait(held, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_UNBLOCK, held, NULL);
    errno = cause;
}

bool pith_write_text(FILE *stream, const char *text, size_t bytes)
{
    const sigset_t held = pith_hold_write_signals();
    const bool written = fwrite(text, 1, bytes, stream) == bytes && fflush(stream) == 0;
    pith_drop_write_signals(&held);
    return written;
}
