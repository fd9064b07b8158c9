#include "sparse/io/header.h"

#include "sparse/io/decimal.h"

typedef struct {
    const char *what, *choices;
    struct {
        const char *word;
        int meaning;
    } words[7]; /* the standard's come first, in the order of their meanings */
} vocabulary;

static const vocabulary objects = {"object", "matrix or vector", {{"matrix", false}, {"vector", true}}};
static const vocabulary formats = {
    "format", "coordinate or array", {{"coordinate", PITH_COORDINATE}, {"array", PITH_ARRAY}}};
static const vocabulary fields = {"field",
                                  "real, integer, complex or pattern",
                                  {{"real", PITH_FIELD_REAL},
                                   {"integer", PITH_FIELD_INTEGER},
                                   {"complex", PITH_FIELD_COMPLEX},
                                   {"pattern", PITH_FIELD_PATTERN},
                                   {"double", PITH_FIELD_REAL},
                                   {"unsigned-integer", PITH_FIELD_INTEGER}}};
static const vocabulary symmetries = {"symmetry",
                                      "general, symmetric, skew-symmetric or hermitian",
                                      {{"general", PITH_GENERAL},
                                       {"symmetric", PITH_SYMMETRIC},
                                       {"skew-symmetric", PITH_SKEW_SYMMETRIC},
                                       {"hermitian", PITH_HERMITIAN}}};

typedef struct {
    pith_text *text;
    pith_lines rest;
    pith_index line;
    const char *at; /* in that line */
} cursor;

/* Moves to the next line that is not blank. */
static pith_status advance(cursor *c, const char *wanted)
{
    do {
        if (c->rest.begin == c->rest.end)
            c->rest = pith_text_next(c->text);
        if (c->rest.begin == c->rest.end && *c->text->failure)
            return pith_text_report(c->text, c->line + 1);
        if (c->rest.begin == c->rest.end)
            return pith_text_fail(c->text, c->line + 1, "the file ends before its %s", wanted);
        const bool marked = c->line++ == 0 && pith_starts_with(c->rest.begin, "\xEF\xBB\xBF");
        c->at = pith_skip_blanks(c->rest.begin + (marked ? 3 : 0));
        c->rest.begin = pith_next_line(c->at);
    } while (*c->at == '\n');
    return PITH_OK;
}

static bool take_word(cursor *c, const char *word)
{
    if (!pith_starts_with(c->at, word) || !pith_ends_word(c->at[strlen(word)]))
        return false;
    c->at = pith_skip_blanks(c->at + strlen(word));
    return true;
}

static pith_status choose(cursor *c, const vocabulary *known, int *meaning)
{
    for (int k = 0; known->words[k].word; ++k) {
        *meaning = known->words[k].meaning;
        if (take_word(c, known->words[k].word))
            return PITH_OK;
    }
    if (pith_ends_line(*c->at))
        return pith_text_fail(c->text, c->line, "the banner lacks its %s: %s", known->what, known->choices);
    return pith_text_fail(c->text, c->line, "the %s must be %s, not '%s'", known->what, known->choices,
                          pith_excerpt_of(c->at).text);
}

/* What a file that has no banner seems to be. */
static const char *diagnose(const char *start, const char *end)
{
    enum { TAR_MAGIC_AT = 257 };
    if (pith_starts_with(start, "\xFF\xFE") || pith_starts_with(start, "\xFE\xFF"))
        return "the file is UTF-16; save it as UTF-8";
    if (pith_starts_with(start, "\xFD\x37zxz"))
        return "the file is compressed with xz; unpack it, or use gzip";
    if (pith_starts_with(start, "bzh"))
        return "the file is compressed with bzip2; unpack it, or use gzip";
    if (pith_starts_with(start, "(\xB5/\xFD"))
        return "the file is compressed with zstd; unpack it, or use gzip";
    if (pith_starts_with(start, "pk\3\4"))
        return "this is a zip archive; unpack the .mtx file in it";
    if (end - start > TAR_MAGIC_AT && pith_starts_with(start + TAR_MAGIC_AT, "ustar"))
        return "this is a tar archive; unpack the .mtx file in it";
    return "a Matrix Market file starts with a banner such as '%%MatrixMarket matrix coordinate real "
           "general'";
}

static pith_status read_banner(cursor *c, pith_header *header)
{
    PITH_TRY(advance(c, "banner"));
    const char *start = c->at;
    c->at = pith_skip_blanks(start + strspn(start, "%"));
    if (*start != '%' || !pith_starts_with(c->at, "matrixmarket"))
        return pith_text_fail(c->text, c->line, "%s", diagnose(start, c->rest.end));
    c->at = pith_skip_blanks(c->at + strlen("matrixmarket"));

    const vocabulary *const parts[] = {&objects, &formats, &fields, &symmetries};
    int said[4] = {0};
    for (int k = 0; k < 4; ++k)
        PITH_TRY(choose(c, parts[k], &said[k]));
    *header =
        (pith_header){(pith_format)said[1], (pith_field)said[2], (pith_symmetry)said[3], .vector = said[0]};
    if (!pith_ends_line(*c->at))
        return pith_text_fail(c->text, c->line, "unexpected '%s' after the banner",
                              pith_excerpt_of(c->at).text);
    if (header->format == PITH_ARRAY && header->field == PITH_FIELD_PATTERN)
        return pith_text_fail(c->text, c->line, "%s", "an array cannot be a pattern");
    return PITH_OK;
}

static pith_status read_count(cursor *c, const char *what, pith_index most, pith_index *count)
{
    if (pith_ends_line(*c->at))
        return pith_text_fail(c->text, c->line, "the size line lacks the number of %s", what);
    const char *end = c->at + (*c->at == '+' && pith_is_digit(c->at[1]));
    for (*count = 0; pith_is_digit(*end) && *count <= (most - (*end - '0')) / 10; ++end)
        *count = *count * 10 + (*end - '0');
    if (!pith_ends_word(*end))
        return pith_text_fail(c->text, c->line,
                              "the number of %s must be a whole number from 0 to %ld, not '%s'", what, most,
                              pith_excerpt_of(c->at).text);
    c->at = pith_skip_blanks(end);
    return PITH_OK;
}

static pith_index entries_of_array(const pith_header *header)
{
    if (header->symmetry == PITH_GENERAL)
        return header->rows * header->cols;
    return header->rows * (header->rows + (header->symmetry == PITH_SKEW_SYMMETRIC ? -1 : 1)) / 2;
}

static pith_status read_size(cursor *c, pith_header *header)
{
    do
        PITH_TRY(advance(c, "size line"));
    while (*c->at == '%');
    header->line = c->line;
    header->cols = 1;
    PITH_TRY(read_count(c, "rows", INT32_MAX, &header->rows));
    if (!header->vector)
        PITH_TRY(read_count(c, "columns", INT32_MAX, &header->cols));
    header->entries = entries_of_array(header);
    if (header->format == PITH_COORDINATE)
        PITH_TRY(read_count(c, "entries", PITH_INDEX_MAX, &header->entries));

    if (!pith_ends_line(*c->at))
        return pith_text_fail(c->text, c->line, "unexpected '%s' after the size of %s",
                              pith_excerpt_of(c->at).text,
                              header->format == PITH_ARRAY ? "an array" : "a coordinate file");
    if (header->symmetry != PITH_GENERAL && header->rows != header->cols)
        return pith_text_fail(c->text, c->line, "a %s matrix must be square, not %ld x %ld",
                              symmetries.words[header->symmetry].word, header->rows, header->cols);
    const int least_bytes = 2 * (pith_indices_per_entry(header) + pith_numbers_per_entry(header));
    if ((double)header->entries * least_bytes > (double)c->text->source.most_bytes)
        return pith_text_fail(c->text, c->line, "the file is too short for the %ld entries that it declares",
                              header->entries);
    return PITH_OK;
}

pith_status pith_header_read(pith_text *text, pith_header *header, pith_lines *rest)
{
    cursor c = {.text = text, .at = ""};
    PITH_TRY(read_banner(&c, header));
    PITH_TRY(read_size(&c, header));
    *rest = c.rest;
    return PITH_OK;
}

pith_matrix_market_header pith_header_describe(const pith_header *header)
{
    return (pith_matrix_market_header){.format = formats.words[header->format].word,
                                       .field = fields.words[header->field].word,
                                       .symmetry = symmetries.words[header->symmetry].word,
                                       .rows = header->rows,
                                       .cols = header->cols,
                                       .entries = header->entries};
}
