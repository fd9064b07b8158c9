#include "sparse/io/block_reader.h"

#include "runtime/core/integers.h"
#include "sparse/io/read.h"
#include "sparse/io/values.h"

_Static_assert(sizeof(pith_header) <= sizeof((pith_file_facts){0}.header), "the facts hold a header");

struct pith_block_reader {
    pith_reading file; /* its triplets are the latest block's, and its rows are this process's */
    pith_index rows;
    pith_index line_below, line_above; /* as in pith_triplets, but PITH_INDEX_MAX for none */
};

static pith_status create(pith_device *device, const pith_matrix_market_options *options, bool as_vector,
                          pith_block_reader **reader, pith_matrix_market_options **settled)
{
    pith_block_reader r = {
        {.as_vector = as_vector}, .line_below = PITH_INDEX_MAX, .line_above = PITH_INDEX_MAX};
    PITH_TRY(pith_reading_take_options(&r.file, device, options));
    PITH_TRY(PITH_ALLOCATE(*reader, 1));
    **reader = r;
    *settled = &(*reader)->file.options;
    return PITH_OK;
}

static pith_status open_file(pith_block_reader *reader, const char *path, pith_file_facts *facts)
{
    pith_reading *r = &reader->file;
    PITH_TRY(pith_reading_open(r, path));
    *facts = (pith_file_facts){.type = r->options.type,
                               .rows = r->header.rows * (r->as_vector ? r->header.cols : 1),
                               .cols = r->as_vector ? 1 : r->header.cols,
                               .header_lines = r->header.line,
                               .data_offset = pith_text_offset(&r->text, r->rest.begin)};
    snprintf(facts->path, sizeof facts->path, "%s", path);
    memcpy(facts->header, &r->header, sizeof r->header);
    return PITH_OK;
}

static void adopt(pith_block_reader *reader, const pith_file_facts *facts)
{
    reader->file.text.path = facts->path;
    reader->file.options.type = facts->type;
    memcpy(&reader->file.header, facts->header, sizeof reader->file.header);
}

static pith_text_block next_block(pith_block_reader *reader)
{
    pith_reading *r = &reader->file;
    pith_text_block block = {.lines = r->rest.begin < r->rest.end ? r->rest : pith_text_next(&r->text)};
    r->rest.begin = r->rest.end;
    memcpy(block.failure, r->text.failure, sizeof block.failure);
    return block;
}

/* Each image follows its entry, so that the rows of an ordered triangle come out sorted. */
static void add_images(pith_symmetry symmetry, pith_values values, pith_coo *list)
{
    const pith_index listed = list->count;
    for (pith_index k = 0; k < listed; ++k)
        list->count += list->rows[k] != list->columns[k];
    for (pith_index k = listed - 1, to = list->count; k >= 0; --k) {
        const int32_t row = list->rows[k], column = list->columns[k];
        const pith_cf64 value = pith_value_get(values, k);
        for (int image = row != column; image >= 0; --image) {
            list->rows[--to] = image ? column : row;
            list->columns[to] = image ? row : column;
            pith_value_set(values, to, image ? pith_mirror_image(symmetry, value) : value);
        }
    }
}

static pith_status parse(pith_block_reader *reader, const pith_text_block *block, pith_tally before,
                         pith_index count, pith_coo *entries)
{
    pith_reading *r = &reader->file;
    pith_triplets *found = &r->triplets;
    const bool mirrored = r->header.symmetry != PITH_GENERAL;
    pith_text text = {.path = r->text.path, .ended = true};
    memcpy(text.failure, block->failure, sizeof text.failure);
    pith_triplets_drop(found);
    PITH_TRY(pith_entries_read(&text, block->lines, &before, mirrored ? 2 * count : count, &r->header,
                               r->options.type, r->options.threads, found));
    if (found->line_below)
        reader->line_below = pith_smaller(reader->line_below, found->line_below);
    if (found->line_above)
        reader->line_above = pith_smaller(reader->line_above, found->line_above);

    *entries = (pith_coo){pith_data_of(found->rows), pith_data_of(found->columns),
                          pith_data_of(found->values), count};
    if (mirrored)
        add_images(r->header.symmetry, pith_values_of(found->values), entries);
    for (pith_index k = 0; r->as_vector && k < count; ++k) {
        entries->rows[k] += entries->columns[k];
        entries->columns[k] = 0;
    }
    return PITH_OK;
}

/* The entries are a general file of this process's rows. */
static pith_status assemble(pith_block_reader *reader, pith_queue *queue, pith_tally total,
                            const pith_coo *entries, pith_index rows, pith_rows_read *made)
{
    pith_reading *r = &reader->file;
    pith_triplets *own = &r->triplets;
    pith_triplets_drop(own);
    PITH_TRY(pith_entries_check_total(&r->text, &r->header, total));

    const pith_header part = {
        .symmetry = PITH_GENERAL, .rows = rows, .cols = r->header.cols, .entries = entries->count};
    const pith_shape shape = PITH_SHAPE(entries->count);
    PITH_TRY(pith_view_wrap(pith_host(), "rows", PITH_I32, shape, NULL, entries->rows, &own->rows));
    PITH_TRY(pith_view_wrap(pith_host(), "columns", PITH_I32, shape, NULL, entries->columns, &own->columns));
    PITH_TRY(
        pith_view_wrap(pith_host(), "values", r->options.type, shape, NULL, entries->values, &own->values));
    PITH_TRY(pith_assemble(queue, &part, own, &r->rows));
    reader->rows = rows;
    *made = (pith_rows_read){pith_data_of(r->rows.offsets),
                             pith_data_of(r->rows.columns),
                             pith_data_of(r->rows.values),
                             {reader->line_below, reader->line_above, r->rows.repeats == 0}};
    return PITH_OK;
}

static pith_status check_triangles(const pith_block_reader *reader, const int64_t triangles[3])
{
    const int64_t below = triangles[0], above = triangles[1], no_repeats = triangles[2];
    return below == PITH_INDEX_MAX || above == PITH_INDEX_MAX || no_repeats
               ? PITH_OK
               : pith_check_repeats(&reader->file, below, above);
}

static pith_status make_vector(const pith_block_reader *reader, pith_queue *queue, pith_view **vector)
{
    return pith_reading_make_vector(&reader->file, queue, reader->rows, vector);
}

static void destroy(pith_block_reader *reader, bool succeeded)
{
    if (!reader)
        return;
    if (succeeded)
        pith_reading_report_header(&reader->file);
    pith_reading_drop(&reader->file);
    free(reader);
}

const pith_block_reader_steps pith_block_reading = {
    create, open_file, adopt,           next_block,  pith_entries_count,
    parse,  assemble,  check_triangles, make_vector, destroy};
