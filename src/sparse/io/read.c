/* Reading a Matrix Market file: its header, its entries as triplets, then compressed rows. */
#include "sparse/io/read.h"

#include "algorithms/operands.h"
#include "runtime/core/fenv.h"
#include "runtime/core/machine.h"
#include "runtime/core/tasks.h"
#include "sparse/io/values.h"

enum { MAX_THREADS = 4096, MIB = 1 << 20 };

pith_status pith_reading_take_options(pith_reading *r, pith_device *device,
                                      const pith_matrix_market_options *options)
{
    pith_matrix_market_options *own = &r->options;
    *own = options ? *options : (pith_matrix_market_options){0};
    if (own->type < 0 || (own->type && !pith_type_in(own->type, PITH_SCALAR_TYPES)))
        return pith_refuse("a Matrix Market file is read as f32, f64, cf32 or cf64");
    if (own->threads < 0 || own->threads > MAX_THREADS)
        return pith_refuse("threads must be from 0 to %d, not %d", MAX_THREADS, own->threads);
    if (own->max_bytes < 0)
        return pith_refuse("max_bytes must not be negative, but is %ld", own->max_bytes);
    own->threads = own->threads ? own->threads : pith_task_threads(device);
    own->max_bytes = own->max_bytes ? own->max_bytes : pith_host_available_bytes();
    return PITH_OK;
}

/* Refuses from the header alone what could not be delivered. */
static pith_status accept_header(pith_reading *r)
{
    const pith_text *text = &r->text;
    const pith_header *header = &r->header;
    const bool complex = header->field == PITH_FIELD_COMPLEX;
    const pith_type type = r->options.type ? r->options.type : complex ? PITH_CF64 : PITH_F64;
    r->options.type = type;
    if (complex && !pith_type_in(type, PITH_COMPLEX_TYPES))
        return pith_refuse("%s is complex, and cannot be read as %s", text->path, pith_type_name(type));
    if (r->as_vector && header->rows != 1 && header->cols != 1)
        return pith_text_fail(text, header->line, "a vector has one column or one row, but this is %ld x %ld",
                              header->rows, header->cols);
    const pith_index vector_bytes = r->as_vector ? header->rows * header->cols * pith_type_size(type) : 0;
    const double bytes = pith_assembly_bytes(header, type) + (double)vector_bytes;
    if (bytes > (double)r->options.max_bytes)
        return pith_fail(
            PITH_ERROR_MEMORY,
            "%s: line %ld: %ld x %ld with %ld entries needs %.0f MiB of memory, but %ld MiB is available",
            text->path, header->line, header->rows, header->cols, header->entries, bytes / MIB,
            r->options.max_bytes / MIB);
    return PITH_OK;
}

pith_status pith_reading_open(pith_reading *r, const char *path)
{
    PITH_TRY(pith_text_open(&r->text, path, r->as_vector));
    PITH_TRY(pith_header_read(&r->text, &r->header, &r->rest));
    return accept_header(r);
}

/* Mirroring a matrix that was written in full would double it. */
pith_status pith_check_repeats(const pith_reading *r, pith_index line_below, pith_index line_above)
{
    if (r->header.symmetry == PITH_GENERAL)
        return PITH_OK;
    return pith_text_fail(&r->text, line_above,
                          "a %s file lists one triangle, but this entry is above the diagonal, line %ld is "
                          "below it, and positions repeat; if all are listed, the banner should say general",
                          pith_header_describe(&r->header).symmetry, line_below);
}

static pith_status read_rows(pith_reading *r, pith_queue *queue, const char *path,
                             const pith_matrix_market_options *options)
{
    pith_triplets *triplets = &r->triplets;
    PITH_TRY(pith_reading_take_options(r, pith_queue_device(queue), options));
    PITH_TRY(pith_reading_open(r, path));
    pith_tally tally = {.lines = r->header.line};
    PITH_TRY(pith_entries_read(&r->text, r->rest, &tally, r->header.entries, &r->header, r->options.type,
                               r->options.threads, triplets));
    PITH_TRY(pith_entries_check_total(&r->text, &r->header, tally));
    pith_text_close(&r->text);
    PITH_TRY(pith_assemble(queue, &r->header, triplets, &r->rows));
    return triplets->line_below && triplets->line_above && r->rows.repeats
               ? pith_check_repeats(r, triplets->line_below, triplets->line_above)
               : PITH_OK;
}

void pith_reading_report_header(const pith_reading *r)
{
    if (r->options.header)
        *r->options.header = pith_header_describe(&r->header);
}

void pith_reading_drop(pith_reading *r)
{
    pith_text_close(&r->text);
    pith_triplets_drop(&r->triplets);
    pith_compressed_rows_release(&r->rows);
}

pith_status pith_matrix_market_read(pith_queue *queue, const char *path,
                                    const pith_matrix_market_options *options, pith_matrix **matrix)
{
    PITH_DEFAULT_FENV;
    if (matrix)
        *matrix = NULL;
    if (!queue || !path || !matrix)
        return pith_refuse_null(!queue ? "queue" : !path ? "path" : "matrix");
    PITH_TRY(pith_check_recordable(__func__, queue));
    PITH_SCOPED(pith_reading) r = {0};
    PITH_TRY(read_rows(&r, queue, path, options));
    PITH_TRY(pith_move_to(queue->device, &r.rows.offsets));
    PITH_TRY(pith_move_to(queue->device, &r.rows.columns));
    PITH_TRY(pith_move_to(queue->device, &r.rows.values));
    PITH_TRY(pith_matrix_wrap(queue, r.header.rows, r.header.cols, r.rows.offsets, r.rows.columns,
                              r.rows.values, matrix));
    pith_reading_report_header(&r);
    return PITH_OK;
}

/* One of an entry's row and column is always 0. */
pith_status pith_reading_make_vector(const pith_reading *r, pith_queue *queue, pith_index count,
                                     pith_view **vector)
{
    PITH_SCOPED(pith_view) *dense = NULL;
    PITH_TRY(pith_view_create(pith_host(), r->text.path, r->options.type, PITH_SHAPE(count), &dense));
    const int64_t *offsets = pith_data_of(r->rows.offsets);
    const int32_t *columns = pith_data_of(r->rows.columns);
    const pith_values from = pith_values_of(r->rows.values), to = pith_values_of(dense);
    for (pith_index row = 0; row + 1 < r->rows.offsets->info.count; ++row)
        for (pith_index k = offsets[row]; k < offsets[row + 1]; ++k)
            pith_value_set(to, row + columns[k], pith_value_get(from, k));
    PITH_TRY(pith_move_to(queue->device, &dense));
    *vector = PITH_KEEP(dense);
    return PITH_OK;
}

pith_status pith_matrix_market_read_vector(pith_queue *queue, const char *path,
                                           const pith_matrix_market_options *options, pith_view **vector)
{
    PITH_DEFAULT_FENV;
    if (vector)
        *vector = NULL;
    if (!queue || !path || !vector)
        return pith_refuse_null(!queue ? "queue" : !path ? "path" : "vector");
    PITH_TRY(pith_check_recordable(__func__, queue));
    PITH_SCOPED(pith_reading) r = {.as_vector = true};
    PITH_TRY(read_rows(&r, queue, path, options));
    PITH_TRY(pith_reading_make_vector(&r, queue, r.header.rows * r.header.cols, vector));
    pith_reading_report_header(&r);
    return PITH_OK;
}
