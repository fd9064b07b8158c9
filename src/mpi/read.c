/* Reading a Matrix Market file in parallel. Rank 0 reads the header. Then, round by round, each rank counts
 * the lines of its share, learns how many came before, parses them and sends the entries to their owners. */
#include "sparse/io/read.h"
#include "runtime/core/fenv.h"

#include "mpi/matrix.h"
#include "mpi/node.h"
#include "mpi/redistribute.h"
#include "mpi/text_blocks.h"
#include "runtime/core/integers.h"
#include "sparse/io/values.h"

#include <stdlib.h>

enum { LEAST_SHARE_BYTES = 4096, MOST_SHARE_BYTES = 32 << 20 };

typedef struct {
    pith_reading file; /* its rows are this rank's */
    pith_shares shares;
    pith_mpi_partition *partition;
    pith_routed own;
    pith_tally done;                   /* by all ranks, in earlier rounds */
    pith_index line_below, line_above; /* as in pith_triplets, but PITH_INDEX_MAX for none */
} reading;

/* By default, the ranks of a node share its cores and its memory. */
static pith_status take_options(reading *r, pith_queue *queue, const pith_matrix_market_options *options,
                                pith_node node)
{
    pith_matrix_market_options *own = &r->file.options;
    const pith_status status = pith_reading_take_options(&r->file, pith_queue_device(queue), options);
    if (!(options && options->threads) && !queue->device->info.host_memory)
        own->threads = (int)pith_smaller(own->threads, node.cores);
    if (!(options && options->max_bytes))
        own->max_bytes /= node.ranks;
    return status;
}

static pith_status read_header(reading *r, const char *path)
{
    pith_shares *s = &r->shares;
    pith_matrix_market_options *options = &r->file.options;
    const pith_index share_bytes =
        pith_larger(LEAST_SHARE_BYTES, pith_smaller(options->max_bytes / 16, MOST_SHARE_BYTES));
    options->max_bytes = pith_smaller(options->max_bytes, PITH_INDEX_MAX / s->ranks);
    MPI_Allreduce(MPI_IN_PLACE, &options->max_bytes, 1, MPI_INT64_T, MPI_SUM, s->comm);

    pith_status status = PITH_OK;
    if (s->rank == 0) {
        snprintf(s->path, sizeof s->path, "%s", path);
        status = pith_reading_open(&r->file, path, &s->text, &s->rest);
    }
    status = pith_agreed(s->comm, status);
    if (status)
        return status;
    MPI_Bcast(&r->file.header, sizeof r->file.header, MPI_BYTE, 0, s->comm);
    MPI_Bcast(&options->type, 1, MPI_INT32_T, 0, s->comm);
    r->done.lines = r->file.header.line;
    return pith_shares_begin(s, share_bytes);
}

/* The lowest rank's fault is the first in the file. */
static pith_status read_round(reading *r)
{
    pith_shares *s = &r->shares;
    const pith_lines share = pith_shares_next(s);
    const pith_tally own = pith_entries_count(share);
    pith_tally through, all;
    MPI_Scan(&own, &through, 2, MPI_INT64_T, MPI_SUM, s->comm);
    MPI_Allreduce(&own, &all, 2, MPI_INT64_T, MPI_SUM, s->comm);
    const pith_tally before = {r->done.lines + through.lines - own.lines,
                               r->done.entries + through.entries - own.entries};
    r->done = (pith_tally){r->done.lines + all.lines, r->done.entries + all.entries};

    pith_triplets triplets;
    pith_status status = pith_agreed(s->comm, pith_entries_read_block(&s->text, share, before, own.entries,
                                                                      &r->file.header, r->file.options.type,
                                                                      r->file.options.threads, &triplets));
    if (!status)
        status = pith_mpi_route(r->partition, &r->file.header, r->file.as_vector, &triplets, &r->own);
    if (triplets.line_below)
        r->line_below = pith_smaller(r->line_below, triplets.line_below);
    if (triplets.line_above)
        r->line_above = pith_smaller(r->line_above, triplets.line_above);
    pith_triplets_release(&triplets);
    return status;
}

/* The entries that were routed here are a general file of this rank's rows. */
static pith_status compress_rows(reading *r, pith_queue *queue)
{
    const pith_index count = r->own.count, rows = r->partition->info.count;
    const pith_header own = {
        .symmetry = PITH_GENERAL, .rows = rows, .cols = r->file.header.cols, .entries = count};
    const pith_bounds any = {0, INT32_MAX};
    pith_triplets triplets = {.stretches = malloc(sizeof(pith_stretch)), .stretch_count = 1};
    pith_status status = triplets.stretches ? PITH_OK : pith_out_of_memory();
    if (!status) {
        *triplets.stretches = (pith_stretch){0, count, any, any};
        status = pith_view_wrap(pith_host(), "rows", PITH_I32, PITH_SHAPE(count), NULL, r->own.rows,
                                &triplets.rows);
    }
    if (!status)
        status = pith_view_wrap(pith_host(), "columns", PITH_I32, PITH_SHAPE(count), NULL, r->own.columns,
                                &triplets.columns);
    if (!status)
        status = pith_view_wrap(pith_host(), "values", r->file.options.type, PITH_SHAPE(count), NULL,
                                r->own.values, &triplets.values);
    if (!status)
        status = pith_assemble(queue, &own, &triplets, r->file.options.threads, &r->file.rows);
    pith_triplets_release(&triplets);
    pith_routed_release(&r->own);
    return status;
}

static pith_status check_triangles(reading *r)
{
    int64_t least[3] = {r->line_below, r->line_above, r->file.rows.repeats == 0};
    MPI_Allreduce(MPI_IN_PLACE, least, 3, MPI_INT64_T, MPI_MIN, r->shares.comm);
    return least[0] == PITH_INDEX_MAX || least[1] == PITH_INDEX_MAX || least[2]
               ? PITH_OK
               : pith_check_repeats(&r->shares.text, &r->file.header, least[0], least[1]);
}

static pith_status read_shares(reading *r, pith_queue *queue, const char *path)
{
    const pith_header *header = &r->file.header;
    pith_status status = read_header(r, path);
    if (!status)
        status = pith_mpi_partition_create(
            r->shares.comm, header->rows * (r->file.as_vector ? header->cols : 1), &r->partition);
    while (!status && !r->shares.ended)
        status = read_round(r);
    if (!status)
        status = pith_entries_check_total(&r->shares.text, header, r->done);
    if (!status)
        status = pith_agreed(r->shares.comm, compress_rows(r, queue));
    return status ? status : check_triangles(r);
}

/* Whatever the status, `finish` must follow. */
static pith_status read_rows(const char *call, reading *r, pith_queue *queue, MPI_Comm comm, const char *path,
                             const pith_matrix_market_options *options, bool has_result)
{
    pith_shares *s = &r->shares;
    pith_status status = pith_mpi_copy_comm(call, comm, &s->comm);
    if (status)
        return status;
    MPI_Comm_rank(s->comm, &s->rank);
    MPI_Comm_size(s->comm, &s->ranks);
    s->descriptor = -1;
    r->line_below = r->line_above = PITH_INDEX_MAX;
    const pith_node node = pith_mpi_node(s->comm);
    if (!queue || !has_result || (s->rank == 0 && !path))
        status = pith_refuse("%s: %s is NULL", call,
                             !queue        ? "queue"
                             : !has_result ? "a place for a result"
                                           : "path");
    else
        status = take_options(r, queue, options, node);
    status = pith_agreed(s->comm, status);
    if (!status)
        status = read_shares(r, queue, path);
    pith_shares_close(s);
    MPI_Comm_free(&s->comm);
    return status;
}

static pith_status finish(reading *r, pith_status status)
{
    pith_routed_release(&r->own);
    pith_mpi_partition_release(r->partition);
    return pith_reading_finish(&r->file, status);
}

pith_status pith_mpi_matrix_market_read(pith_queue *queue, MPI_Comm comm, const char *path,
                                        const pith_matrix_market_options *options, pith_mpi_matrix **matrix)
{
    PITH_DEFAULT_FENV;
    if (matrix)
        *matrix = NULL;
    reading r = {0};
    const pith_header *header = &r.file.header;
    pith_mpi_partition *cols = NULL;
    pith_status status = read_rows(__func__, &r, queue, comm, path, options, matrix != NULL);
    if (!status && header->cols != header->rows)
        status = pith_mpi_partition_create(comm, header->cols, &cols);
    if (!status) {
        const pith_mpi_rows own = {.offsets = pith_data_of(r.file.rows.offsets),
                                   .narrow_columns = pith_data_of(r.file.rows.columns),
                                   .type = r.file.options.type,
                                   .values = pith_data_of(r.file.rows.values)};
        status =
            pith_mpi_assemble(__func__, queue, r.partition, cols ? cols : r.partition, PITH_OK, &own, matrix);
    }
    pith_mpi_partition_release(cols);
    return finish(&r, status);
}

pith_status pith_mpi_matrix_market_read_vector(pith_queue *queue, MPI_Comm comm, const char *path,
                                               const pith_matrix_market_options *options,
                                               pith_mpi_partition **partition, pith_view **vector)
{
    PITH_DEFAULT_FENV;
    reading r = {.file.as_vector = true};
    pith_view *part = NULL;
    pith_status status = read_rows(__func__, &r, queue, comm, path, options, partition && vector);
    if (!status)
        status = pith_agreed(r.partition->comm, pith_reading_make_vector(&r.file, queue, r.shares.path,
                                                                         r.partition->info.count, &part));
    if (partition)
        *partition = status ? NULL : pith_mpi_partition_retain(r.partition);
    if (vector)
        *vector = status ? NULL : pith_view_retain(part);
    pith_view_release(part);
    return finish(&r, status);
}
