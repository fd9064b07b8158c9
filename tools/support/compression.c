#include "support/compression.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>

static const struct compression {
    const char *suffix, *filter;
    const char *options;
} compressions[] = {
    {".gz", "gzip", "!timestamp"}, /* so that equal results are equal files */
    {".xz", "xz", NULL},
    {".bz2", "bzip2", NULL},
    {".zst", "zstd", NULL},
};

static int cause_of(struct archive *writer)
{
    return archive_errno(writer) > 0 ? archive_errno(writer) : EIO;
}

static ssize_t write_data(void *writer, const char *data, size_t bytes)
{
    if (archive_write_data(writer, data, bytes) == (la_ssize_t)bytes)
        return (ssize_t)bytes;
    errno = cause_of(writer);
    return 0;
}

static int close_writer(void *writer)
{
    const int cause = archive_write_close(writer) == ARCHIVE_OK ? 0 : cause_of(writer);
    archive_write_free(writer);
    errno = cause ? cause : errno;
    return cause ? EOF : 0;
}

/* libarchive's raw format is one file's bytes, with nothing around them. */
static bool begin(struct archive *writer, const struct compression *kind, FILE *file)
{
    struct archive_entry *member = archive_entry_new();
    if (!member)
        return false;
    archive_entry_set_filetype(member, AE_IFREG);
    const bool begun =
        !archive_write_add_filter_by_name(writer, kind->filter) && !archive_write_set_format_raw(writer) &&
        !archive_write_set_options(writer, kind->options) && !archive_write_set_bytes_per_block(writer, 0) &&
        !archive_write_open_FILE(writer, file) && !archive_write_header(writer, member);
    archive_entry_free(member);
    if (!begun)
        errno = cause_of(writer);
    return begun;
}

static FILE *open_compressor(const struct compression *kind, FILE *file)
{
    struct archive *writer = archive_write_new();
    FILE *stream =
        writer && begin(writer, kind, file)
            ? fopencookie(writer, "w", (cookie_io_functions_t){.write = write_data, .close = close_writer})
            : NULL;
    const int cause = errno;
    if (!stream)
        archive_write_free(writer);
    errno = cause;
    return stream;
}

FILE *compressing_stream(FILE *file, const char *name)
{
    const char *suffix = strrchr(name, '.');
    for (size_t k = 0; suffix && k < sizeof compressions / sizeof *compressions; k++)
        if (!strcasecmp(suffix, compressions[k].suffix))
            return open_compressor(&compressions[k], file);
    return file;
}
