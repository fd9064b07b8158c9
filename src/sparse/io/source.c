#include "sparse/io/source.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { INFLATE_BUFFER_BYTES = 64 << 10, BEST_DEFLATE_RATIO = 1032 };

static void note_failure(pith_source *source, int code)
{
    const bool no_memory = code == Z_MEM_ERROR || (code == Z_ERRNO && errno == ENOMEM);
    snprintf(source->failure, sizeof source->failure, "%s",
             no_memory             ? PITH_SOURCE_NO_MEMORY
             : code == Z_ERRNO     ? strerror(errno)
             : code == Z_BUF_ERROR ? "the gzip data is cut short"
                                   : "the gzip data is damaged");
}

static size_t read_file(pith_source *source, char *buffer, size_t bytes)
{
    const int got = gzread(source->handle, buffer, (unsigned)bytes);
    int code;
    gzerror(source->handle, &code);
    if (code != Z_OK && !*source->failure)
        note_failure(source, code);
    return got > 0 ? (size_t)got : 0;
}

static void close_file(pith_source *source)
{
    gzclose(source->handle);
}

static bool is_readable(int descriptor, struct stat *facts)
{
    if (descriptor < 0 || fstat(descriptor, facts) != 0)
        return false;
    errno = EISDIR;
    return !S_ISDIR(facts->st_mode);
}

bool pith_source_open(pith_source *source, int descriptor)
{
    *source = (pith_source){read_file, close_file, .most_bytes = PITH_INDEX_MAX};
    struct stat facts;
    const bool readable = is_readable(descriptor, &facts);
    source->handle = readable ? gzdopen(descriptor, "rb") : NULL;
    if (!source->handle) {
        note_failure(source, readable ? Z_MEM_ERROR : Z_ERRNO);
        if (descriptor >= 0)
            close(descriptor);
        return false;
    }
    gzbuffer(source->handle, INFLATE_BUFFER_BYTES);
    if (S_ISREG(facts.st_mode) && facts.st_size > 0) {
        source->verbatim = gzdirect(source->handle);
        source->most_bytes = facts.st_size * (source->verbatim ? 1 : BEST_DEFLATE_RATIO);
    }
    return true;
}

static pith_source_opener *chosen_opener;

void pith_set_source_opener(pith_source_opener *opener)
{
    chosen_opener = opener;
}

bool pith_source_open_path(pith_source *source, const char *path, bool is_vector)
{
    return chosen_opener ? chosen_opener(source, path, is_vector)
                         : pith_source_open(source, open(path, O_RDONLY | O_CLOEXEC));
}
