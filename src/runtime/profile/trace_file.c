#include "runtime/profile/trace_file.h"

#include "runtime/core/library.h"
#include "runtime/core/signals.h"
#include "runtime/core/status.h"
#include "runtime/profile/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Loaded like a driver, since the build step holds this code and does not link zlib. */
static struct {
    __typeof__(gzdopen) *gzdopen;
    __typeof__(gzwrite) *gzwrite;
    __typeof__(gzflush) *gzflush;
    __typeof__(gzclose) *gzclose;
} zlib;

static pith_status cannot_write(const char *path, int error)
{
    return pith_fail(PITH_ERROR_FILE, "cannot write '%s': %s", pith_name_of(path).text, strerror(error));
}

/* ---- Names ---- */

/* NULL if the letter stands for nothing. */
static const char *placeholder(char letter, char buffer[HOST_NAME_MAX + 1])
{
    switch (letter) {
    case 'p':
        snprintf(buffer, HOST_NAME_MAX + 1, "%d", getpid());
        return buffer;
    case 'r':
        return pith_process_rank() ? pith_process_rank() : "0";
    case 'h':
        return gethostname(buffer, HOST_NAME_MAX + 1) ? "localhost" : buffer;
    case '%':
        return "%";
    default:
        return NULL;
    }
}

pith_status pith_trace_path(const char *pattern, char path[PATH_MAX])
{
    size_t used = 0;
    for (const char *next = pattern; *next; ++next) {
        char buffer[HOST_NAME_MAX + 1] = {*next};
        const char *piece = *next == '%' ? placeholder(*++next, buffer) : buffer;
        if (!piece)
            return pith_refuse("in '%s', a %% must start %%p (process), %%r (rank), %%h (host) or %%%%",
                               pith_name_of(pattern).text);
        used += (size_t)snprintf(path + used, PATH_MAX - used, "%s", piece);
        if (used >= PATH_MAX)
            return cannot_write(pattern, ENAMETOOLONG);
    }
    return PITH_OK;
}

/* Safe from a change of the working directory. Sets errno on failure. */
static bool make_absolute(const char *path, char absolute[PATH_MAX])
{
    char folder[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return false;
    const bool fits = snprintf(absolute, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) < PATH_MAX;
    errno = ENAMETOOLONG;
    return fits;
}

/* ---- Opening ---- */

static pith_status start_gzip(pith_trace_file *file)
{
    static const char *const names[] = {"gzdopen", "gzwrite", "gzflush", "gzclose", NULL};
    PITH_TRY(pith_load_library("libz.so.1", names, &zlib));
    const int copy = fcntl(file->replacement.descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return cannot_write(file->target, errno);
    file->gzip = zlib.gzdopen(copy, "wb1"); /* the fastest level, as the traced program waits for it */
    if (file->gzip)
        return PITH_OK;
    close(copy);
    return pith_out_of_memory();
}

pith_status pith_trace_file_open(pith_trace_file *file, const char *pattern)
{
    char path[PATH_MAX] = "";
    pith_status status = pith_trace_path(pattern, path);
    if (status)
        return status;
    if (!make_absolute(path, file->target) || !pith_replacement_open(&file->replacement, file->target, true))
        return cannot_write(path, errno);
    const char *suffix = strrchr(path, '.');
    status = suffix && strcasecmp(suffix, ".gz") == 0 ? start_gzip(file) : PITH_OK;
    if (status)
        pith_replacement_discard(&file->replacement);
    return status;
}

/* ---- Writing. The functions that return false have set errno. ---- */

static bool write_plain(const pith_trace_file *file)
{
    for (size_t done = 0; done < file->buffered;) {
        const ssize_t written =
            write(file->replacement.descriptor, file->buffer + done, file->buffered - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* The flush lets a killed program's file be inflated up to its last whole piece. */
static bool write_gzip(const pith_trace_file *file)
{
    return zlib.gzwrite(file->gzip, file->buffer, (unsigned)file->buffered) == (int)file->buffered &&
           zlib.gzflush(file->gzip, Z_SYNC_FLUSH) == Z_OK;
}

static bool end_gzip(pith_trace_file *file)
{
    const bool ended = !file->gzip || zlib.gzclose(file->gzip) == Z_OK;
    file->gzip = NULL;
    return ended;
}

static void flush(pith_trace_file *file, bool is_last)
{
    const sigset_t held = pith_hold_write_signals();
    if (!file->error && !((file->gzip ? write_gzip(file) : write_plain(file)) &&
                          (!is_last || (end_gzip(file) && pith_replacement_commit(&file->replacement))))) {
        file->error = errno ? errno : EIO;
        end_gzip(file);
        pith_replacement_discard(&file->replacement);
    }
    pith_drop_write_signals(&held);
    file->buffered = 0;
}

void pith_trace_file_write(pith_trace_file *file, const char *piece, size_t bytes)
{
    if (file->buffered + bytes > sizeof file->buffer)
        flush(file, false);
    memcpy(file->buffer + file->buffered, piece, bytes);
    file->buffered += bytes;
    file->length += bytes;
}

pith_status pith_trace_file_close(pith_trace_file *file)
{
    flush(file, true);
    return file->error ? cannot_write(file->target, file->error) : PITH_OK;
}
