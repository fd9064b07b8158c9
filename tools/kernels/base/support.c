#include "base/support.h"

#include "runtime/core/replacement.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("pith-kernels: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static void *present(void *memory)
{
    if (!memory)
        quit(EXIT_REJECTED, "out of memory");
    return memory;
}

/* Blocks are chained, so that a leak checker sees them in use to the end. */
void *allocate(size_t count, size_t size)
{
    typedef struct block {
        struct block *earlier;
        max_align_t contents[];
    } block;
    static block *volatile latest;
    block *fresh = present(calloc(1, sizeof *fresh + count * size));
    fresh->earlier = latest;
    latest = fresh;
    return fresh->contents;
}

void *extend(void *array, size_t count, size_t size)
{
    if (count == 0)
        return allocate(1, size);
    const int full = (count & (count - 1)) == 0;
    return full ? memcpy(allocate(2 * count, size), array, count * size) : array;
}

bool starts_with(const char *word, const char *beginning)
{
    return strncmp(word, beginning, strlen(beginning)) == 0;
}

bool is_among(const char *word, const char *choices)
{
    const size_t length = strlen(word);
    for (const char *found = choices; length > 0 && (found = strstr(found, word)); ++found)
        if ((found == choices || found[-1] == ' ') && (found[length] == ' ' || found[length] == '\0'))
            return true;
    return false;
}

char *formatted(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *made = allocate(bytes, 1);
    vsnprintf(made, bytes, format, again);
    va_end(again);
    va_end(arguments);
    return made;
}

FILE *text_begin(text *collected)
{
    collected->stream = present(open_memstream(&collected->bytes, &collected->size));
    return collected->stream;
}

char *text_end(text *collected)
{
    if (fclose(collected->stream))
        quit(EXIT_REJECTED, "out of memory");
    char *kept = memcpy(allocate(collected->size + 1, 1), collected->bytes, collected->size);
    free(collected->bytes);
    return kept;
}

sigset_t hold_interruptions(void)
{
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

void allow_interruptions(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}

void write_file(const char *path, const char *contents)
{
    const sigset_t before = hold_interruptions();
    pith_replacement file;
    const bool written = pith_replacement_open(&file, path, false) &&
                         dprintf(file.descriptor, "%s", contents) >= 0 && pith_replacement_commit(&file);
    pith_replacement_discard(&file);
    if (!written)
        quit(EXIT_REJECTED, "cannot write %s: %s", path, strerror(errno));
    allow_interruptions(&before);
}
