/* A text file as a series of blocks of whole lines. */
#ifndef PITH_SPARSE_IO_TEXT_H
#define PITH_SPARSE_IO_TEXT_H

#include "sparse/io/source.h"

#include <stdbool.h>
#include <string.h>

typedef struct pith_text {
    const char *path;
    char failure[PITH_FAILURE_BYTES]; /* why the blocks ended early, or "" */

    pith_source source;
    char *buffers[2];
    size_t capacity;
    pith_lines unfinished; /* what follows the last whole line read */
    pith_index blocks;
    bool ended, returns_end_lines;
} pith_text;

/* Close it whatever the status. That may be repeated, and leaves the path for messages. */
pith_status pith_text_open(pith_text *text, const char *path, bool is_vector);
void pith_text_close(pith_text *text);

/* The next block; empty at the end and on failure. The one before stays valid, so that one thread can read
 * while others parse. */
pith_lines pith_text_next(pith_text *text);

/* The status for `failure`, which ended the blocks before that line. It is never PITH_OK. */
pith_status pith_text_report(const pith_text *text, pith_index line);

/* Where `at`, in the first block, lies in the file; -1 unless the blocks are the file's own bytes. */
pith_index pith_text_offset(const pith_text *text, const char *at);

#define pith_text_fail(text, line, format, ...) \
    pith_fail(PITH_ERROR_FILE, "%s: line %ld: " format, (text)->path, (pith_index)(line), __VA_ARGS__)

/* ---- Within a block ---- */

static inline bool pith_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *pith_skip_blanks(const char *at)
{
    while (pith_is_blank(*at))
        ++at;
    return at;
}

/* Whether nothing but a comment is left of the line. */
static inline bool pith_ends_line(char c)
{
    return c == '\n' || c == '%';
}

static inline bool pith_ends_word(char c)
{
    return pith_is_blank(c) || pith_ends_line(c);
}

static inline const char *pith_next_line(const char *at)
{
    return (const char *)rawmemchr(at, '\n') + 1;
}

/* The word at `at` for a message: cut short, and with bytes other than printable ASCII spelt out. */
typedef struct pith_excerpt {
    char text[48];
} pith_excerpt;

pith_excerpt pith_excerpt_of(const char *at);

#endif
