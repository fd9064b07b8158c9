#include "sparse/io/text.h"

#include "runtime/core/integers.h"
#include "runtime/core/scoped.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_for_memory(const char *failure)
{
    return strcmp(failure, PITH_SOURCE_NO_MEMORY) == 0;
}

pith_status pith_text_open(pith_text *text, const char *path, bool is_vector)
{
    *text = (pith_text){.path = path};
    pith_source *source = &text->source;
    if (!pith_source_open_path(source, path, is_vector))
        return is_for_memory(source->failure)
                   ? pith_out_of_memory()
                   : pith_fail(PITH_ERROR_FILE, "cannot read '%s': %s", path, source->failure);

    text->capacity = (size_t)pith_smaller(source->most_bytes, PITH_TEXT_BLOCK_BYTES - 1) + 1;
    for (int k = 0; k < 2; ++k)
        if (!(text->buffers[k] = malloc(text->capacity)))
            return pith_out_of_memory();
    text->unfinished = (pith_lines){text->buffers[1], text->buffers[1]};
    return PITH_OK;
}

void pith_text_close(pith_text *text)
{
    pith_source_close(&text->source);
    pith_heap_drop(&text->buffers[0]);
    pith_heap_drop(&text->buffers[1]);
}

pith_status pith_text_report(const pith_text *text, pith_index line)
{
    return is_for_memory(text->failure) ? pith_out_of_memory()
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
    const size_t wanted = (size_t)(begin + text->capacity - end),
                 got = text->source.read(&text->source, end, wanted);
    memcpy(text->failure, text->source.failure, sizeof text->failure);
    text->ended = got < wanted || *text->failure;
    end += got;

    if (text->blocks++ == 0)
        text->returns_end_lines = first_line_ends_with_return(begin, end);
    for (char *at = begin; text->returns_end_lines && (at = memchr(at, '\r', (size_t)(end - at)));)
        *at = '\n';
    if (text->ended && !*text->failure && end > begin && end[-1] != '\n')
        *end++ = '\n';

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
    return text->blocks == 1 && text->source.verbatim && !text->returns_end_lines ? at - text->buffers[0]
                                                                                  : -1;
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
