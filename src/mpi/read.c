/* Reading a Matrix Market file in parallel. Rank 0 reads the header. Then, round by round, each rank counts
 * the lines of its block, learns how many came before, parses them and sends the entries to their owners. */
#include "mpi/matrix.h"
#include "mpi/node.h"
#include "mpi/redistribute.h"
#include "mpi/text_blocks.h"

enum { LEAST_BLOCK_BYTES = 4096, MOST_BLOCK_BYTES = 32 << 20 };

typedef struct {
    MPI_Comm comm;
    pith_block_reader *reader;
    pith_matrix_market_options *options; /* the reader's */
    pith_file_facts file;
    pith_mpi_partition *partition;
    pith_rows_read rows; /* this rank's */
    bool as_vector, succeeded;
} reading;

static void reading_drop(reading *r)
{
    pith_bridge.block_reading->destroy(r->reader, r->succeeded);
    pith_mpi_partition_release(r->partition);
    pith_mpi_comm_drop(&r->comm);
}

/* By default, the ranks of a node share its cores and its memory. */
static pith_status make_reader(reading *r, pith_device *device, const pith_matrix_market_options *options,
                               pith_node node)
{
    PITH_TRY(pith_bridge.block_reading->create(device, options, r->as_vector, &r->reader, &r->options));
    if (!(options && options->threads) && !pith_device_describe(device)->host_memory)
        r->options->threads = (int)pith_smaller(r->options->threads, node.cores);
    if (!(options && options->max_bytes))
        r->options->max_bytes /= node.ranks;
    return PITH_OK;
}

/* The header is held against the memory of all ranks together. */
static pith_status read_header(reading *r, int rank, const char *path)
{
    int ranks;
    MPI_Comm_size(r->comm, &ranks);
    r->options->max_bytes = pith_smaller(r->options->max_bytes, PITH_INDEX_MAX / ranks);
    MPI_Allreduce(MPI_IN_PLACE, &r->options->max_bytes, 1, MPI_INT64_T, MPI_SUM, r->comm);
    PITH_TRY(pith_agreed(r->comm,
                         rank == 0 ? pith_bridge.block_reading->open(r->reader, path, &r->file) : PITH_OK));
    MPI_Bcast(&r->file, sizeof r->file, MPI_BYTE, 0, r->comm);
    pith_bridge.block_reading->adopt(r->reader, &r->file);
    return PITH_OK;
}

/* *done is what all ranks have read in earlier rounds. The lowest rank's fault is the first in the file. */
static pith_status read_round(reading *r, const pith_text_block *block, pith_tally *done, pith_coo *own)
{
    const pith_tally here = pith_bridge.block_reading->count(block->lines);
    pith_tally through, all;
    MPI_Scan(&here, &through, 2, MPI_INT64_T, MPI_SUM, r->comm);
    MPI_Allreduce(&here, &all, 2, MPI_INT64_T, MPI_SUM, r->comm);
    const pith_tally before = {done->lines + through.lines - here.lines,
                               done->entries + through.entries - here.entries};
    *done = (pith_tally){done->lines + all.lines, done->entries + all.entries};

    pith_coo parsed;
    PITH_TRY(pith_agreed(r->comm,
                         pith_bridge.block_reading->parse(r->reader, block, before, here.entries, &parsed)));
    return pith_mpi_redistribute(r->partition, r->file.type, &parsed, own);
}

static pith_status read_entries(reading *r, pith_queue *queue, pith_index block_bytes)
{
    PITH_SCOPED(pith_text_blocks) blocks = {r->comm, .reader = r->reader, .descriptor = -1};
    PITH_SCOPED(pith_coo) own = {0};
    pith_tally done = {.lines = r->file.header_lines};
    PITH_TRY(pith_text_blocks_begin(&blocks, &r->file, block_bytes));
    while (!blocks.ended) {
        pith_text_blocks_next(&blocks);
        PITH_TRY(read_round(r, &blocks.own, &done, &own));
    }
    PITH_TRY(pith_agreed(r->comm, pith_bridge.block_reading->assemble(r->reader, queue, done, &own,
                                                                      r->partition->info.count, &r->rows)));
    MPI_Allreduce(MPI_IN_PLACE, r->rows.triangles, 3, MPI_INT64_T, MPI_MIN, r->comm);
    return pith_bridge.block_reading->check_triangles(r->reader, r->rows.triangles);
}

static pith_status read_rows(const char *call, reading *r, pith_queue *queue, MPI_Comm comm, const char *path,
                             const pith_matrix_market_options *options, bool has_result)
{
    PITH_TRY(pith_mpi_copy_comm(call, comm, &r->comm));
    int rank;
    MPI_Comm_rank(r->comm, &rank);
    const pith_node node = pith_mpi_node(r->comm);
    const char *missing = !queue               ? "queue"
                          : !has_result        ? "a place for a result"
                          : rank == 0 && !path ? "path"
                                               : NULL;
    PITH_TRY(pith_agreed(r->comm, missing ? pith_refuse("%s: %s is NULL", call, missing)
                                          : make_reader(r, pith_queue_device(queue), options, node)));
    const pith_index block_bytes =
        pith_larger(LEAST_BLOCK_BYTES, pith_smaller(r->options->max_bytes / 16, MOST_BLOCK_BYTES));
    PITH_TRY(read_header(r, rank, path));
    PITH_TRY(pith_mpi_partition_create(r->comm, r->file.rows, &r->partition));
    return read_entries(r, queue, block_bytes);
}

pith_status pith_mpi_matrix_market_read(pith_queue *queue, MPI_Comm comm, const char *path,
                                        const pith_matrix_market_options *options, pith_mpi_matrix **matrix)
{
    PITH_DEFAULT_FENV;
    if (matrix)
        *matrix = NULL;
    PITH_SCOPED(reading) r = {.comm = MPI_COMM_NULL};
    PITH_SCOPED(pith_mpi_partition) *cols = NULL;
    PITH_TRY(read_rows(__func__, &r, queue, comm, path, options, matrix != NULL));
    if (r.file.cols != r.file.rows)
        PITH_TRY(pith_mpi_partition_create(comm, r.file.cols, &cols));
    const pith_mpi_rows own = {.offsets = r.rows.offsets,
                               .narrow_columns = r.rows.columns,
                               .type = r.file.type,
                               .values = r.rows.values};
    PITH_TRY(pith_mpi_assemble(__func__, queue, r.partition, cols ? cols : r.partition, &own, matrix));
    r.succeeded = true;
    return PITH_OK;
}

pith_status pith_mpi_matrix_market_read_vector(pith_queue *queue, MPI_Comm comm, const char *path,
                                               const pith_matrix_market_options *options,
                                               pith_mpi_partition **partition, pith_view **vector)
{
    PITH_DEFAULT_FENV;
    if (partition)
        *partition = NULL;
    if (vector)
        *vector = NULL;
    PITH_SCOPED(reading) r = {.comm = MPI_COMM_NULL, .as_vector = true};
    PITH_SCOPED(pith_view) *part = NULL;
    PITH_TRY(read_rows(__func__, &r, queue, comm, path, options, partition && vector));
    PITH_TRY(pith_agreed(r.comm, pith_bridge.block_reading->make_vector(r.reader, queue, &part)));
    *partition = PITH_KEEP(r.partition);
    *vector = PITH_KEEP(part);
    r.succeeded = true;
    return PITH_OK;
}
