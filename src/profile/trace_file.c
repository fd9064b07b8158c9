#include "profile/trace_file.h"

#include "core/machine.h"
#include "core/signals.h"
#include "core/status.h"
#include "profile/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static pith_status expand(const char *pattern, char path[PATH_MAX])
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

/* With links followed, and safe from a change of the working directory. Sets errno on failure. */
static bool make_absolute(const char *path, char absolute[PATH_MAX])
{
    char folder[PATH_MAX] = "";
    if (realpath(path, absolute))
        return true;
    if (errno != ENOENT || (path[0] != '/' && !getcwd(folder, sizeof folder)))
        return false;
    const bool fits = snprintf(absolute, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", path) < PATH_MAX;
    errno = ENAMETOOLONG;
    return fits;
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && opened.st_dev == file->st_dev && opened.st_ino == file->st_ino;
}

/* The partial file's name is this process's own, even on a file system that many hosts share. */
static int open_descriptor(pith_trace_file *file, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    snprintf(file->target, sizeof file->target, "%s", path);
    for (int standard = STDOUT_FILENO; exists && standard <= STDERR_FILENO; ++standard)
        if (is_open_as(standard, &old))
            return fcntl(standard, F_DUPFD_CLOEXEC, 0);
    if (exists && !S_ISREG(old.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if ((exists && access(path, W_OK) != 0) || !make_absolute(path, file->target))
        return -1;
    snprintf(file->partial, sizeof file->partial, "%s.%d-%06x.partial", file->target, getpid(),
             (unsigned)pith_nanoseconds() & 0xFFFFFF);
    return open(file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
}

pith_status pith_trace_file_open(pith_trace_file *file, const char *pattern)
{
    char path[PATH_MAX] = "";
    const pith_status status = expand(pattern, path);
    if (status)
        return status;
    file->descriptor = open_descriptor(file, path);
    return file->descriptor < 0 ? cannot_write(path, errno) : PITH_OK;
}

/* ---- Writing ---- */

static void give_up(pith_trace_file *file)
{
    file->error = errno;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->partial[0])
        unlink(file->partial);
}

static void flush(pith_trace_file *file)
{
    const sigset_t held = pith_hold_write_signals();
    for (size_t done = 0; done < file->buffered && !file->error;) {
        const ssize_t written = write(file->descriptor, file->buffer + done, file->buffered - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            give_up(file);
    }
    pith_drop_write_signals(&held);
    file->buffered = 0;
}

void pith_trace_file_write(pith_trace_file *file, const char *piece, size_t bytes)
{
    if (file->buffered + bytes > sizeof file->buffer)
        flush(file);
    memcpy(file->buffer + file->buffered, piece, bytes);
    file->buffered += bytes;
    file->length += bytes;
}

pith_status pith_trace_file_close(pith_trace_file *file)
{
    flush(file);
    if (!file->error) {
        const int descriptor = file->descriptor;
        file->descriptor = -1;
        if (close(descriptor) != 0 || (file->partial[0] && rename(file->partial, file->target) != 0))
            give_up(file);
    }
    return file->error ? cannot_write(file->target, file->error) : PITH_OK;
}
