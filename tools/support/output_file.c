#include "support/output_file.h"

#include "support/compression.h"
#include "support/pending_files.h"

#include <errno.h>
#include <fcntl.h>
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

outcome make_folder(const char *path)
{
    for (const char *end = path; *end;) {
        char parent[PATH_MAX + 1];
        end = strchrnul(end + 1, '/');
        snprintf(parent, sizeof parent, "%.*s", (int)(end - path), path);
        if (mkdir(parent, 0777) && errno != EEXIST)
            return REFUSAL("cannot create the folder '%s': %s", parent, strerror(errno));
    }
    return DONE;
}

static outcome refuse_path(const char *path)
{
    return REFUSAL("cannot write '%s': %s", path, strerror(errno));
}

/* False, with errno set, on failure. */
static bool open_stored(output_file *file, const char *path)
{
    if (is_standard_output(path)) {
        *file = (output_file){.target = "standard output", .stored = stdout};
        return true;
    }
    *file = (output_file){.replacement = pending_open(path)};
    if (!file->replacement)
        return false;
    file->target = file->replacement->target;
    const int copy = fcntl(file->replacement->descriptor, F_DUPFD_CLOEXEC, 0);
    file->stored = copy < 0 ? NULL : fdopen(copy, "wb");
    if (copy >= 0 && !file->stored)
        close(copy);
    return file->stored;
}

outcome output_open(output_file *file, const char *path)
{
    if (open_stored(file, path))
        file->stream = compressing_stream(file->stored, path);
    return file->stream ? DONE : refuse_path(path);
}

outcome output_probe(const char *path)
{
    /* Opening and closing a named pipe would end its reader. */
    struct stat old;
    if (!stat(path, &old) && S_ISFIFO(old.st_mode))
        return DONE;
    PITH_SCOPED(output_file) file = {0};
    return open_stored(&file, path) ? DONE : refuse_path(path);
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

static outcome close_stream(const output_file *file, FILE *stream, outcome status)
{
    if (!status && (fflush(stream) || ferror(stream)))
        status = write_failure(file->target);
    if (stream != stdout && fclose(stream) && !status)
        status = write_failure(file->target);
    return status;
}

/* The data reaches the disk before the name does, or a crash could leave neither the old file nor the new. */
static outcome finish_writing(const output_file *file, outcome status)
{
    if (file->stream && file->stream != file->stored)
        status = close_stream(file, file->stream, status);
    if (file->stored)
        status = close_stream(file, file->stored, status);
    if (!status && file->replacement && !file->replacement->in_place && fsync(file->replacement->descriptor))
        status = write_failure(file->target);
    return status;
}

/* Every file is closed, whatever fails. They are committed only if `status` is DONE. */
static outcome close_files(output_file *files, int count, outcome status)
{
    for (int i = 0; i < count; i++)
        status = finish_writing(&files[i], status);
    hold_interruptions();
    for (output_file *file = files; file < files + count; file++) {
        if (file->replacement && !status && !pith_replacement_commit(file->replacement))
            status = write_failure(file->target);
        if (file->replacement)
            pending_close(file->replacement);
        *file = (output_file){0};
    }
    allow_interruptions();
    return status;
}

outcome output_commit(output_file *files, int count)
{
    return close_files(files, count, DONE);
}

void output_file_drop(output_file *file)
{
    close_files(file, 1, FAILED);
}

void output_set_drop(output_set *set)
{
    close_files(set->files, set->files ? set->count : 0, FAILED);
    free(set->files);
}

outcome output_json(output_file *file, json_t *document)
{
    if (!document)
        return OUT_OF_MEMORY();
    bool lost = json_dumpf(document, file->stream, JSON_INDENT(2)) || fputc('\n', file->stream) == EOF;
    outcome status = lost ? write_failure(file->target) : DONE;
    json_decref(document);
    return status;
}
