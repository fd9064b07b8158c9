#include "harness/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat standard;
    if (!strcmp(path, "-"))
        return true;
    return !stat(path, &named) && !fstat(STDOUT_FILENO, &standard) && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino;
}

bool is_same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The temporary's name is short, so that any name the file system allows can be replaced. */
static FILE *open_temporary(output_file *file, mode_t mode)
{
    const char *slash = strrchr(file->target, '/');
    char *name;
    if (asprintf(&name, "%.*s.pith-XXXXXX", slash ? (int)(slash + 1 - file->target) : 0, file->target) < 0)
        return NULL;
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0) {
        free(name);
        return NULL;
    }
    file->temporary = name;
    fchmod(descriptor, mode); /* some file systems have no modes, which is no reason to lose the results */
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

/* NULL, with errno set, on failure. */
static FILE *open_stream(output_file *file, const char *path)
{
    if (is_standard_output(path))
        return (file->target = strdup("standard output")) ? stdout : NULL;
    struct stat old;
    bool exists = !stat(path, &old);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return NULL;
    bool in_place = exists && !S_ISREG(old.st_mode);
    file->target = exists && !in_place ? realpath(path, NULL) : strdup(path);
    if (!file->target)
        return NULL;
    return in_place ? fopen(path, "wbe")
                    : open_temporary(file, exists ? old.st_mode & 0777 : new_file_mode());
}

outcome output_open(output_file *file, const char *path)
{
    *file = (output_file){0};
    file->stream = open_stream(file, path);
    if (file->stream)
        return DONE;
    output_close(file, 1, REFUSAL("cannot write '%s': %s", path, strerror(errno)));
    return REFUSED;
}

outcome output_probe(const char *path)
{
    /* Opening and closing a named pipe would end its reader. */
    struct stat old;
    if (!stat(path, &old) && S_ISFIFO(old.st_mode))
        return DONE;
    output_file file;
    if (output_open(&file, path))
        return REFUSED;
    output_close(&file, 1, REFUSED);
    return DONE;
}

static outcome write_failure(const char *name)
{
    return FAILURE("cannot write %s: %s", name, strerror(errno));
}

/* A stream remembers that it failed, but not why. */
outcome flush_standard_output(void)
{
    static int first_error;
    if ((fflush(stdout) || ferror(stdout)) && !first_error)
        first_error = errno ? errno : EIO;
    return first_error ? FAILURE("cannot write standard output: %s", strerror(first_error)) : DONE;
}

bool only_the_reader_left(void)
{
    const char *reason = strrchr(last_cause(), ':');
    return ferror(stdout) && reason && reason[1] && !strcmp(reason + 2, strerror(EPIPE));
}

static outcome close_stream(output_file *file, outcome status)
{
    FILE *stream = file->stream;
    if (!status && (fflush(stream) || ferror(stream) || (file->temporary && fsync(fileno(stream)))))
        status = write_failure(file->target);
    if (stream != stdout && fclose(stream) && !status)
        status = write_failure(file->target);
    return status;
}

outcome output_close(output_file *files, int count, outcome status)
{
    for (int i = 0; i < count; i++)
        if (files[i].stream)
            status = close_stream(&files[i], status);
    for (output_file *file = files; file < files + count; file++) {
        if (file->temporary && !status && rename(file->temporary, file->target))
            status = write_failure(file->target);
        if (file->temporary && status)
            unlink(file->temporary);
        free(file->temporary);
        free(file->target);
        *file = (output_file){0};
    }
    return status;
}

outcome output_json(output_file *file, json_t *document)
{
    if (!document)
        return FAILURE("out of memory");
    bool lost = json_dumpf(document, file->stream, JSON_INDENT(2)) || fputc('\n', file->stream) == EOF;
    outcome status = lost ? write_failure(file->target) : DONE;
    json_decref(document);
    return status;
}
