/* Each block of text is cut into pieces at line ends. The threads count the entries in each piece, which
 * tells every piece where its own go, and then parse them while one thread reads the next block. */
#include "sparse/io/entries.h"

#include "runtime/core/integers.h"
#include "runtime/core/tasks.h"
#include "sparse/io/decimal.h"
#include "sparse/io/values.h"

#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PIECES = 128, LEAST_PIECE_BYTES = 256 };

/* Of an entry in an array file. */
typedef struct {
    pith_index row, column;
} position;

typedef struct {
    alignas(64) pith_lines text;
    pith_index lines, line;    /* how many, and the one being parsed */
    pith_index first, entries; /* its first entry, and how many */
    position start;
    pith_index line_below, line_above;
    char fault[192]; /* what is wrong with that line, or "" */
} piece;

typedef struct {
    pith_header header;
    int32_t *rows, *columns;
    pith_values values;
    pith_index first; /* the entry that those begin with */
} destination;

typedef struct {
    pith_text *text;
    destination to;
    pith_index lines, entries; /* before this block */
    position next;
    pith_lines following;
    pith_index piece_count;
    piece pieces[MAX_PIECES];
} parser;

/* ---- One line. Each function returns where it stopped, or NULL after a fault ---- */

__attribute__((cold, format(printf, 2, 3))) static const char *fault(piece *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->fault, sizeof p->fault, format, arguments);
    va_end(arguments);
    return NULL;
}

__attribute__((cold)) static const char *refuse_index(piece *p, const char *at, const char *what,
                                                      pith_index extent)
{
    if (pith_ends_line(*at))
        return fault(p, "the entry lacks its %s", what);
    return fault(p, "the %s must be a whole number from 1 to %ld, not '%s'%s", what, extent,
                 pith_excerpt_of(at).text,
                 *at == '0' && pith_ends_word(at[1]) ? "; Matrix Market counts from 1" : "");
}

static inline const char *read_index(piece *p, const char *at, const char *what, pith_index extent,
                                     pith_index *index)
{
    const char *end = at + (*at == '+');
    pith_index value = 0;
    for (; pith_is_digit(*end) && value <= extent; ++end)
        value = value * 10 + (*end - '0');
    if (value < 1 || value > extent || !pith_ends_word(*end))
        return refuse_index(p, at, what, extent);
    *index = value - 1;
    return pith_skip_blanks(end);
}

static inline const char *read_number(piece *p, const char *at, const char *what, const destination *to,
                                      double *value)
{
    const char *end = pith_decimal_read(at, to->values.single, value);
    if (!end && pith_ends_line(*at))
        return fault(p, "the entry lacks its %s", what);
    if (!end || !pith_ends_word(*end))
        return fault(p, "'%s' is not a number%s", pith_excerpt_of(at).text,
                     end && *end == ',' ? "; write a point for decimals, and spaces between numbers" : "");
    if (isinf(*value) && (pith_is_digit(end[-1]) || end[-1] == '.'))
        return fault(p, "'%s' is too large for a %s", pith_excerpt_of(at).text,
                     to->values.single ? "float" : "double");
    if (to->header.field == PITH_FIELD_INTEGER && *value - trunc(*value) != 0)
        return fault(p, "'%s' is not an integer, as the banner says that the values are",
                     pith_excerpt_of(at).text);
    return pith_skip_blanks(end);
}

/* An array's entries leave *where as it is. */
static inline const char *read_entry(piece *p, const char *at, const destination *to, position *where,
                                     pith_cf64 *value)
{
    const pith_header *header = &to->header;
    if (pith_indices_per_entry(header) > 0)
        at = read_index(p, at, "row", header->rows, &where->row);
    if (at && pith_indices_per_entry(header) > 1)
        at = read_index(p, at, "column", header->cols, &where->column);
    if (at && pith_numbers_per_entry(header) > 0)
        at = read_number(p, at, "value", to, &value->re);
    if (at && pith_numbers_per_entry(header) > 1)
        at = read_number(p, at, "imaginary part", to, &value->im);
    if (!at)
        return NULL;
    if (!pith_ends_line(*at))
        return fault(p, "unexpected '%s' after an entry of this %s file", pith_excerpt_of(at).text,
                     pith_header_describe(header).field);
    if (header->symmetry == PITH_SKEW_SYMMETRIC && where->row == where->column &&
        (value->re != 0 || value->im != 0))
        return fault(p, "the diagonal of a skew-symmetric matrix must be zero");
    return at;
}

/* ---- One piece ---- */

static pith_index top_row(const pith_header *header, pith_index column)
{
    return header->symmetry == PITH_GENERAL ? 0 : column + (header->symmetry == PITH_SKEW_SYMMETRIC);
}

/* An array goes down each column in turn. */
static inline position step_through_array(const pith_header *header, position at, pith_index steps)
{
    for (at.row += steps; at.row >= header->rows && at.column + 1 < header->cols; ++at.column)
        at.row += top_row(header, at.column + 1) - header->rows;
    return at;
}

pith_tally pith_entries_count(pith_lines lines)
{
    pith_tally tally = {0};
    for (const char *at = lines.begin; at < lines.end; at = pith_next_line(at), ++tally.lines)
        tally.entries += !pith_ends_line(*pith_skip_blanks(at));
    return tally;
}

static void count_piece(void *context, pith_index k)
{
    piece *p = &((parser *)context)->pieces[k];
    const pith_tally tally = pith_entries_count(p->text);
    p->lines = tally.lines;
    p->entries = tally.entries;
}

static void parse_piece(piece *p, const destination to)
{
    position where = p->start;
    pith_index entry = p->first - to.first;
    for (const char *at = p->text.begin; at < p->text.end;
         at = *at == '\n' ? at + 1 : pith_next_line(at), ++p->line) {
        at = pith_skip_blanks(at);
        if (pith_ends_line(*at))
            continue;
        pith_cf64 value = {1, 0};
        at = to.first + entry < to.header.entries
                 ? read_entry(p, at, &to, &where, &value)
                 : fault(p, "more entries than the %ld that line %ld declares", to.header.entries,
                         to.header.line);
        if (!at)
            return;
        to.rows[entry] = (int32_t)where.row;
        to.columns[entry] = (int32_t)where.column;
        pith_value_set(to.values, entry++, value);
        if (!p->line_below && where.row > where.column)
            p->line_below = p->line;
        if (!p->line_above && where.row < where.column)
            p->line_above = p->line;
        if (to.header.format == PITH_ARRAY)
            where = step_through_array(&to.header, where, 1);
    }
}

static void read_ahead_or_parse(void *context, pith_index k)
{
    parser *all = context;
    if (k == 0)
        all->following = pith_text_next(all->text);
    else
        parse_piece(&all->pieces[k - 1], all->to);
}

/* ---- One block ---- */

static void cut_block(parser *all, pith_lines block)
{
    const pith_index bytes =
        pith_larger(pith_ceil_div(block.end - block.begin, MAX_PIECES), LEAST_PIECE_BYTES);
    all->piece_count = 0;
    for (const char *at = block.begin, *end; at < block.end; at = end) {
        end = block.end - at <= bytes ? block.end : pith_next_line(at + bytes);
        all->pieces[all->piece_count++] = (piece){.text = {at, end}};
    }
}

static void place_pieces(parser *all)
{
    for (piece *p = all->pieces; p < all->pieces + all->piece_count; ++p) {
        p->line = all->lines + 1;
        p->first = all->entries;
        p->start = all->next;
        all->lines += p->lines;
        all->entries += p->entries;
        if (all->to.header.format == PITH_ARRAY && all->entries < all->to.header.entries)
            all->next = step_through_array(&all->to.header, all->next, p->entries);
    }
}

static pith_status collect_pieces(const parser *all, pith_triplets *triplets)
{
    for (const piece *p = all->pieces; p < all->pieces + all->piece_count; ++p) {
        if (*p->fault)
            return pith_text_fail(all->text, p->line, "%s", p->fault);
        triplets->line_below = triplets->line_below ? triplets->line_below : p->line_below;
        triplets->line_above = triplets->line_above ? triplets->line_above : p->line_above;
    }
    return PITH_OK;
}

static pith_status parse_blocks(parser *all, int threads, pith_triplets *triplets)
{
    do {
        cut_block(all, all->following);
        pith_run_tasks(threads, all->piece_count, count_piece, all);
        place_pieces(all);
        pith_run_tasks(threads, all->piece_count + 1, read_ahead_or_parse, all);
        PITH_TRY(collect_pieces(all, triplets));
    } while (all->following.begin < all->following.end);

    return *all->text->failure ? pith_text_report(all->text, all->lines + 1) : PITH_OK;
}

pith_status pith_entries_read(pith_text *text, pith_lines lines, pith_tally *tally, pith_index room,
                              const pith_header *header, pith_type type, int threads, pith_triplets *triplets)
{
    *triplets = (pith_triplets){0};
    PITH_HEAP parser *all = aligned_alloc(alignof(parser), sizeof(parser));
    PITH_TRY(all ? pith_decimal_prepare() : pith_out_of_memory());
    PITH_TRY(pith_host_array("rows", PITH_I32, room, &triplets->rows));
    PITH_TRY(pith_host_array("columns", PITH_I32, room, &triplets->columns));
    PITH_TRY(pith_host_array("values", type, room, &triplets->values));
    *all = (parser){.text = text,
                    .to = {*header, pith_data_of(triplets->rows), pith_data_of(triplets->columns),
                           pith_values_of(triplets->values), tally->entries},
                    .lines = tally->lines,
                    .entries = tally->entries,
                    .next = {top_row(header, 0), 0},
                    .following = lines};
    if (header->format == PITH_ARRAY && all->entries < header->entries)
        all->next = step_through_array(header, all->next, all->entries);
    PITH_TRY(parse_blocks(all, threads, triplets));
    *tally = (pith_tally){all->lines, all->entries};
    return PITH_OK;
}

pith_status pith_entries_check_total(const pith_text *text, const pith_header *header, pith_tally total)
{
    if (total.entries < header->entries)
        return pith_text_fail(text, total.lines,
                              "the file ends after %ld of the %ld entries that line %ld declares",
                              total.entries, header->entries, header->line);
    return PITH_OK;
}

void pith_triplets_drop(pith_triplets *triplets)
{
    pith_view_release(triplets->rows);
    pith_view_release(triplets->columns);
    pith_view_release(triplets->values);
    triplets->rows = triplets->columns = triplets->values = NULL;
}
