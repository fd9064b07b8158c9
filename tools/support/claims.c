#include "support/claims.h"

#include "runtime/core/replacement.h"
#include "runtime/profile/trace_file.h"
#include "support/output_file.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Which file a path means ---- */

typedef struct identity {
    bool exists;
    struct stat facts;   /* if so */
    char path[PATH_MAX]; /* if not, where it would be made */
} identity;

/* As realpath, but what does not exist is taken for folders that are yet to be made. */
static void resolve(const char *path, char resolved[PATH_MAX])
{
    if (!realpath(*path == '/' ? "/" : ".", resolved))
        snprintf(resolved, PATH_MAX, ".");
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        char longer[2 * PATH_MAX];
        char real[PATH_MAX];
        length = strcspn(path, "/");
        snprintf(longer, sizeof longer, "%s/%.*s", resolved, (int)length, path);
        const char *next = realpath(longer, real) ? real : longer;
        if (next == longer && length <= 2 && strspn(path, ".") == length)
            next = length == 1 ? dirname(longer) : dirname(dirname(longer));
        snprintf(resolved, PATH_MAX, "%.*s", PATH_MAX - 1, next);
    }
}

/* `standard` is the descriptor that "-" stands for. */
static identity identify(const char *path, int standard)
{
    identity file = {0};
    if (!strcmp(path, "-")) {
        file.exists = !fstat(standard, &file.facts);
        return file;
    }
    file.exists = !stat(path, &file.facts);
    if (!file.exists) {
        resolve(path, file.path);
        file.exists = !stat(file.path, &file.facts);
    }
    return file;
}

static bool is_same(const identity *a, const identity *b)
{
    if (a->exists && b->exists)
        return a->facts.st_dev == b->facts.st_dev && a->facts.st_ino == b->facts.st_ino;
    return !a->exists && !b->exists && !strcmp(a->path, b->path);
}

/* A terminal, a socket or /dev/null may well be both read and written. */
static bool holds_data(const identity *file)
{
    return file->exists && (S_ISREG(file->facts.st_mode) || S_ISBLK(file->facts.st_mode));
}

bool would_replace(const char *output, const char *input)
{
    const identity written = identify(output, STDOUT_FILENO);
    const identity read = identify(input, STDIN_FILENO);
    return holds_data(&read) && is_same(&written, &read);
}

/* ---- Claims ---- */

typedef struct claim {
    const char *writer; /* NULL for an input */
    identity file;
    struct claim *earlier;
    char path[];
} claim;

static claim *latest;

static const char *input_name(const claim *input)
{
    return strcmp(input->path, "-") ? input->path : "standard input";
}

static outcome require_apart(const claim *old, const claim *added)
{
    if (!is_same(&old->file, &added->file))
        return DONE;
    if (old->writer && added->writer)
        return REFUSAL("%s and %s cannot both write to '%s'", old->writer, added->writer, added->path);
    if (old->writer || added->writer) {
        const claim *output = old->writer ? old : added;
        const claim *input = old->writer ? added : old;
        return holds_data(&input->file) ? REFUSAL("%s would write over the input '%s'; name another file",
                                                  output->writer, input_name(input))
                                        : DONE;
    }
    const mode_t mode = old->file.facts.st_mode;
    const bool both_standard = !strcmp(old->path, "-") && !strcmp(added->path, "-");
    return both_standard || (old->file.exists && (S_ISFIFO(mode) || S_ISSOCK(mode)))
               ? REFUSAL("%s can be read only once, but is named twice", input_name(old))
               : DONE;
}

static outcome add_claim(const char *writer, const char *path)
{
    claim *added = malloc(sizeof *added + strlen(path) + 1);
    if (!added)
        return OUT_OF_MEMORY();
    *added = (claim){writer, identify(path, writer ? STDOUT_FILENO : STDIN_FILENO), latest};
    memcpy(added->path, path, strlen(path) + 1);
    latest = added;
    for (const claim *old = added->earlier; old; old = old->earlier)
        PITH_TRY(require_apart(old, added));
    return DONE;
}

/* The library writes the trace, and has no "-". A pattern that is wrong is its to refuse. */
static outcome claim_trace(void)
{
    const char *pattern = secure_getenv("PITH_TRACE");
    char path[PATH_MAX] = "";
    if (latest || !pattern || pith_trace_path(pattern, path) || !*path || pith_is_stream(path))
        return DONE;
    return add_claim("PITH_TRACE", strcmp(path, "-") ? path : "./-");
}

outcome claim_path(const char *writer, const char *path)
{
    PITH_TRY(claim_trace());
    return path ? add_claim(writer, path) : DONE;
}

outcome claim_output(const char *writer, const char *path)
{
    PITH_TRY(claim_path(writer, path));
    return path ? output_probe(path) : DONE;
}

outcome claim_input(const char *path)
{
    if (path && would_replace("-", path))
        return REFUSAL("standard output goes to the input '%s'; name another file", path);
    return claim_path(NULL, path);
}
