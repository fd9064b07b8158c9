/* A file is unwrapped in layers, each a source that reads the one below and passes on what it does not
 * recognise: gzip, the other compressions, and archives.
 *
 * The first is zlib's, because libarchive does not verify gzip's checksum. The others are apart because
 * libarchive stops at the end of an archive, before the checksum of the compression around it. */
#include "support/input_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_input(const char *path)
{
    struct stat named;
    struct stat standard;
    if (!strcmp(path, "-"))
        return true;
    return !stat(path, &named) && !S_ISREG(named.st_mode) && !fstat(STDIN_FILENO, &standard) &&
           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

int input_open(const char *path)
{
    return is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path, O_RDONLY | O_CLOEXEC);
}

/* ---- Layers ---- */

typedef struct layer {
    pith_source below;
    struct archive *reader;
    bool is_vector, ended;
    char member[PITH_FAILURE_BYTES / 3]; /* of an archive, that is being read */
    char block[1 << 16];
} layer;

/* Keeps the first cause. Returns false. */
__attribute__((format(printf, 2, 3))) static bool fail(pith_source *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!*source->failure)
        vsnprintf(source->failure, sizeof source->failure, format, arguments);
    va_end(arguments);
    return false;
}

/* What fails below makes the reader fail too, and is the cause. */
static bool fail_to_unpack(pith_source *source)
{
    const layer *l = source->handle;
    const char *reason = archive_error_string(l->reader);
    if (*l->below.failure)
        return fail(source, "%s", l->below.failure);
    if (archive_errno(l->reader) == ENOMEM)
        return fail(source, PITH_SOURCE_NO_MEMORY);
    return fail(source, "the packed data is damaged or cut short (%s)", reason ? reason : "no reason given");
}

static la_ssize_t read_below(struct archive *reader, void *context, const void **block)
{
    (void)reader;
    layer *l = context;
    const size_t got = *l->below.failure ? 0 : l->below.read(&l->below, l->block, sizeof l->block);
    *block = l->block;
    return got || !*l->below.failure ? (la_ssize_t)got : ARCHIVE_FATAL;
}

/* Reads what is left below, where the checksums are. */
static void finish_below(pith_source *source)
{
    layer *l = source->handle;
    const void *block;
    while (read_below(l->reader, l, &block) > 0)
        continue;
    if (*l->below.failure)
        fail_to_unpack(source);
}

static void finish_members(pith_source *source);

static size_t read_layer(pith_source *source, char *buffer, size_t bytes)
{
    layer *l = source->handle;
    size_t done = 0;
    while (done < bytes && !l->ended) {
        /* A call that fails loses what it had read, and with it the line of the damage. */
        const size_t step = bytes - done < sizeof l->block ? bytes - done : sizeof l->block;
        const la_ssize_t got = archive_read_data(l->reader, buffer + done, step);
        l->ended = got <= 0;
        if (got > 0)
            done += (size_t)got;
        else if (got < 0)
            fail_to_unpack(source);
        else if (*l->member)
            finish_members(source);
        if (l->ended && !*source->failure)
            finish_below(source);
    }
    return done;
}

static void close_layer(pith_source *source)
{
    layer *l = source->handle;
    archive_read_free(l->reader);
    pith_source_close(&l->below);
    free(l);
}

/* Makes an open source into a layer over it, which recognises what `support` enables. */
static bool add_layer(pith_source *source, void (*support)(struct archive *reader))
{
    layer *l = calloc(1, sizeof *l);
    struct archive *reader = l ? archive_read_new() : NULL;
    if (!reader) {
        free(l);
        return fail(source, PITH_SOURCE_NO_MEMORY);
    }
    l->below = *source;
    l->reader = reader;
    *source = (pith_source){read_layer, close_layer, l, .most_bytes = l->below.most_bytes};
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
    support(reader);
    return archive_read_open(reader, l, NULL, read_below, NULL) == ARCHIVE_OK || fail_to_unpack(source);
}

/* NULL at the end, and on failure. A warning is about a name's encoding, or an owner. */
static struct archive_entry *next_member(pith_source *source)
{
    layer *l = source->handle;
    struct archive_entry *member;
    /* libarchive drops a name that the locale cannot spell, and the commands run in the C locale. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(utf8);
    const int code = archive_read_next_header(l->reader, &member);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    l->ended = code != ARCHIVE_OK && code != ARCHIVE_WARN;
    if (l->ended && (code != ARCHIVE_EOF || *l->below.failure))
        fail_to_unpack(source);
    return l->ended ? NULL : member;
}

/* ---- Compression ---- */

static void support_compressions(struct archive *reader)
{
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
}

static bool is_compressed(const layer *l)
{
    return archive_filter_code(l->reader, 0) != ARCHIVE_FILTER_NONE;
}

bool open_decompressed(pith_source *source, const char *path)
{
    if (pith_source_open(source, input_open(path)) && add_layer(source, support_compressions)) {
        next_member(source);
        if (is_compressed(source->handle))
            source->most_bytes = PITH_INDEX_MAX;
    }
    if (*source->failure)
        pith_source_close(source);
    return source->handle;
}

/* ---- Archives ---- */

static void support_archives(struct archive *reader)
{
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip_streamable(reader);
}

/* The SuiteSparse collection has NAME/NAME.mtx, its right-hand side NAME/NAME_b.mtx, and other
 * NAME/NAME_*.mtx. Any .mtx file outside that scheme may be either, unless it is hidden, as macOS's
 * ._NAME.mtx is. */
static bool is_wanted(struct archive_entry *member, bool is_vector)
{
    const char *path = archive_entry_pathname(member);
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (!suffix || strcasecmp(suffix, ".mtx") != 0 || archive_entry_filetype(member) != AE_IFREG)
        return false;
    const char *slash = strrchr(path, '/');
    if (!slash || slash[1] == '.')
        return !slash && *path != '.';
    const char *folder = slash;
    while (folder > path && folder[-1] != '/')
        folder--;
    const size_t length = (size_t)(slash - folder);
    if (strncmp(slash + 1, folder, length) != 0)
        return true;
    const char *rest = slash + 1 + length;
    if (rest == suffix)
        return !is_vector;
    return *rest != '_' || (is_vector && !strcasecmp(rest, "_b.mtx"));
}

/* Its path, or NULL at the end and on failure. */
static const char *next_wanted(pith_source *source, struct archive_entry *first)
{
    const layer *l = source->handle;
    for (struct archive_entry *member = first; member; member = next_member(source))
        if (is_wanted(member, l->is_vector))
            return archive_entry_pathname(member);
    return NULL;
}

/* A pipe cannot be read twice, so a rival shows only after the member has been read. */
static void finish_members(pith_source *source)
{
    layer *l = source->handle;
    const char *rival = next_wanted(source, next_member(source));
    l->ended = true;
    if (rival)
        fail(source, "the archive holds both '%s' and '%.*s'; unpack the one that you mean", l->member,
             (int)sizeof l->member, rival);
}

static void choose_member(pith_source *source, bool is_vector)
{
    layer *l = source->handle;
    struct archive_entry *first = next_member(source);
    const int format = archive_format(l->reader);
    if (format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY)
        return;
    l->is_vector = is_vector;
    source->most_bytes = PITH_INDEX_MAX;
    const char *path = next_wanted(source, first);
    if (path)
        snprintf(l->member, sizeof l->member, "%s", path);
    else
        fail(source, "the archive holds no %s",
             is_vector ? "vector, such as NAME/NAME_b.mtx" : "matrix, such as NAME/NAME.mtx");
}

bool open_matrix_market(pith_source *source, const char *path, bool is_vector)
{
    if (open_decompressed(source, path) && add_layer(source, support_archives))
        choose_member(source, is_vector);
    if (*source->failure) {
        pith_source_close(source);
        return false;
    }
    if (source->most_bytes == PITH_INDEX_MAX || is_standard_input(path))
        return true;
    /* A regular file that needs neither layer is opened anew, so that MPI ranks can each read their share. */
    pith_source_close(source);
    return pith_source_open(source, input_open(path));
}
