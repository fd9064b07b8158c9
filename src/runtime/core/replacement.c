#include "runtime/core/replacement.h"

#include "runtime/core/machine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of the target's own name, which leaves room for what the partial file's adds. */
enum { KEPT_NAME_BYTES = NAME_MAX - 32 };

typedef struct {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor)
{
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* With the last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* ---- Opening ---- */

/* Standard output or error, if it is open on this file; else -1. */
static int standard_descriptor(const struct stat *file)
{
    struct stat opened;
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; ++standard)
        if (fstat(standard, &opened) == 0 && opened.st_dev == file->st_dev && opened.st_ino == file->st_ino)
            return standard;
    return -1;
}

static bool is_stream(const struct stat *file)
{
    return !S_ISREG(file->st_mode) || standard_descriptor(file) >= 0;
}

bool pith_is_stream(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISDIR(file.st_mode) && is_stream(&file);
}

/* Only through /proc can an ordinary user give the file a name later. */
static bool open_unnamed(pith_replacement *file, mode_t mode)
{
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(file->target), file->target);
    file->descriptor = openat(file->folder, folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (file->descriptor >= 0 && access(path_of(file->descriptor).text, F_OK) != 0)
        pith_replacement_discard(file);
    return file->descriptor >= 0;
}

static bool open_partial(pith_replacement *file, mode_t mode)
{
    file->descriptor = openat(file->folder, file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    file->has_name = file->descriptor >= 0;
    return file->has_name;
}

bool pith_replacement_open_at(pith_replacement *file, int folder, const char *name, const char *partial,
                              mode_t mode)
{
    *file = (pith_replacement){.folder = folder};
    snprintf(file->target, sizeof file->target, "%s", name);
    snprintf(file->partial, sizeof file->partial, "%s", partial);
    return open_unnamed(file, mode) || open_partial(file, mode);
}

/* The name is this process's own, even on a file system that many hosts share. */
static void name_partial(pith_replacement *file)
{
    snprintf(file->partial, sizeof file->partial, "%.*s.%d-%06x.partial",
             folder_length(file->target) + KEPT_NAME_BYTES, file->target, getpid(),
             (unsigned)pith_nanoseconds() & 0xFFFFFF);
}

bool pith_replacement_open(pith_replacement *file, const char *path, bool keep_partial)
{
    *file = (pith_replacement){.descriptor = -1, .folder = AT_FDCWD};
    snprintf(file->target, sizeof file->target, "%s", path);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && is_stream(&old)) {
        const int standard = standard_descriptor(&old);
        file->in_place = true;
        file->descriptor =
            standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0;
    }
    if (exists ? access(path, W_OK) != 0 || !realpath(path, file->target) : errno != ENOENT || !*path)
        return false;
    name_partial(file);
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    if ((keep_partial || !open_unnamed(file, mode)) && !open_partial(file, mode))
        return false;
    if (exists) /* past the umask; a file system that has no modes is no reason to lose the file */
        fchmod(file->descriptor, mode);
    return true;
}

/* ---- Ending ---- */

static bool link_as(const pith_replacement *file, const char *name)
{
    return linkat(AT_FDCWD, path_of(file->descriptor).text, file->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

/* NFS reports a full disk as late as a close. Closing a copy asks, and leaves an unnamed file in being. */
static bool is_written(const pith_replacement *file)
{
    const int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0;
}

static bool take_place(pith_replacement *file)
{
    if (!file->has_name && link_as(file, file->target))
        return true;
    if (!file->has_name && (errno != EEXIST || !link_as(file, file->partial)))
        return false;
    file->has_name = renameat(file->folder, file->partial, file->folder, file->target) != 0;
    return !file->has_name;
}

bool pith_replacement_commit(pith_replacement *file)
{
    const bool committed = is_written(file) && (file->in_place || take_place(file));
    pith_replacement_discard(file);
    return committed;
}

void pith_replacement_discard(pith_replacement *file)
{
    const int cause = errno;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->has_name)
        unlinkat(file->folder, file->partial, 0);
    file->descriptor = -1;
    file->has_name = false;
    errno = cause;
}
