#include "io/text.h"

#include "core/integers.h"
#include "io/decimal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

enum { INFLATE_BUFFER_BYTES = 64 << 10, BEST_DEFLATE_RATIO = 1032 };

static const char no_memory[] = "out of host memory";

pith_status pith_text_open(pith_text *text, const char *path)
{
    *text = (pith_text){.path = path, .most_bytes = PITH_INDEX_MAX};
    struct stat facts;
    if (stat(path, &facts) != 0 || !(text->file = gzopen(path, "rbe")))
        return pith_fail(pith_file_status(errno), "cannot read '%s': %s", path, strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return pith_fail(PITH_ERROR_FILE, "cannot read '%s': %s", path, strerror(EISDIR));
    gzbuffer(text->file, INFLATE_BUFFER_BYTES);
    if (S_ISREG(facts.st_mode) && facts.st_size > 0)
        text->most_bytes = facts.st_size * (gzdirect(text->file) ? 1 : BEST_DEFLATE_RATIO);

    text->capacity = (size_t)pith_smaller(text->most_bytes, PITH_TEXT_BLOCK_BYTES - 1) + 1;
    for (int k = 0; k < 2; ++k)
        if (!(text->buffers[k] = malloc(text->capacity + PITH_DECIMAL_LOOKAHEAD)))
            return pith_out_of_memory();
    text->unfinished = (pith_lines){text->buffers[1], text->buffers[1]};
    return PITH_OK;
}

void pith_text_close(pith_text *text)
{
    if (text->file)
        gzclose(text->file);
    free(text->buffers[0]);
    free(text->buffers[1]);
}

static void note_failure(pith_text *text, int code)
{
    snprintf(text->failure, sizeof text->failure, "%s",
             code == Z_ERRNO       ? strerror(errno)
             : code == Z_BUF_ERROR ? "the gzip data is cut short"
             : code == Z_MEM_ERROR ? no_memory
                                   : "the gzip data is damaged");
}

pith_status pith_text_report(const pith_text *text, pith_index line)
{
    return strcmp(text->failure, no_memory) == 0 ? pith_out_of_memory()
                                                 : pith_text_fail(text, line, "%s", text->failure);
}

static bool first_line_ends_with_return(const char *begin, const char *end)
{
    const char *at = begin;
    while (at < end && *at != '\r' && *at != '\n')
        ++at;
    while (at < end && *at == '\r')
        ++at;
    return at < end && *at != '\n';
}

pith_lines pith_text_next(pith_text *text)
{
    char *const begin = text->buffers[text->blocks % 2];
    if (text->ended)
        return (pith_lines){begin, begin};
    char *end =
        mempcpy(begin, text->unfinished.begin, (size_t)(text->unfinished.end - text->unfinished.begin));
    const int wanted = (int)(begin + text->capacity - end), got = gzread(text->file, end, (unsigned)wanted);
    int code;
    gzerror(text->file, &code);
    if (code != Z_OK)
        note_failure(text, code);
    text->ended = got < wanted || code != Z_OK;
    end += got > 0 ? got : 0;

    if (text->blocks++ == 0)
        text->returns_end_lines = first_line_ends_with_return(begin, end);
    for (char *at = begin; text->returns_end_lines && (at = memchr(at, '\r', (size_t)(end - at)));)
        *at = '\n';
    if (text->ended && code == Z_OK && end > begin && end[-1] != '\n')
        *end++ = '\n';
    memset(end, 0, PITH_DECIMAL_LOOKAHEAD);

    const char *newline = memrchr(begin, '\n', (size_t)(end - begin));
    if (!newline && !text->ended) {
        snprintf(text->failure, sizeof text->failure, "the line is longer than %zu bytes",
                 text->capacity - 1);
        text->ended = true;
    }
    text->unfinished = (pith_lines){newline ? newline + 1 : begin, end};
    return (pith_lines){begin, text->unfinished.begin};
}

pith_index pith_text_offset(const pith_text *text, const char *at)
{
    return text->blocks == 1 && gzdirect(text->file) && !text->returns_end_lines ? at - text->buffers[0] : -1;
}

pith_excerpt pith_excerpt_of(const char *at)
{
    enum { LONGEST = sizeof(pith_excerpt) - sizeof "\\xFF..." };
    pith_excerpt excerpt = {0};
    int length = 0;
    for (; !pith_ends_word(*at) && length < LONGEST; ++at)
        length +=
            sprintf(excerpt.text + length, *at > ' ' && *at <= '~' ? "%c" : "\\x%02X", (unsigned char)*at);
    if (!pith_ends_word(*at))
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}
