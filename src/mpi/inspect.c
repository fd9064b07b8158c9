/* What is found by going through a rank's entries on the host. */
#include "mpi/host_rows.h"
#include "mpi/matrix.h"

#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Both parts of the matrix, in host memory. */
typedef struct {
    const pith_mpi_matrix *matrix;
    pith_host_rows interior, boundary;
    pith_view *boundary_rows;
} fetched;

/* The row and the column are global. */
typedef void visitor(void *context, pith_index row, pith_index column, void *value);

static pith_status fetch(pith_queue *queue, const pith_mpi_matrix *matrix, fetched *f)
{
    *f = (fetched){.matrix = matrix, .boundary_rows = pith_view_retain(matrix->boundary_rows)};
    PITH_TRY(pith_queue_fence(queue));
    PITH_TRY(pith_host_rows_fetch(matrix->interior, &f->interior));
    PITH_TRY(pith_host_rows_fetch(matrix->boundary, &f->boundary));
    return pith_move_to(pith_host(), &f->boundary_rows);
}

static void fetched_drop(fetched *f)
{
    pith_host_rows_drop(&f->interior);
    pith_host_rows_drop(&f->boundary);
    pith_view_release(f->boundary_rows);
}

/* Row by row, and each in its order. */
static inline void visit_entries(const fetched *f, visitor *visit, void *context)
{
    const pith_mpi_matrix *m = f->matrix;
    const pith_mpi_partition_info *rows = &m->info.row_partition->info,
                                  *cols = &m->info.column_partition->info;
    const int32_t *listed = pith_data_of(f->boundary_rows);
    const pith_index boundary_rows = pith_matrix_describe(m->boundary)->rows;
    for (pith_index i = 0, passed = 0; i < rows->count; ++i) {
        const bool boundary = passed < boundary_rows && listed[passed] == i;
        const pith_host_rows *part = boundary ? &f->boundary : &f->interior;
        const pith_index row = boundary ? passed++ : i - m->interior_first;
        for (pith_index k = part->offsets[row]; k < part->offsets[row + 1]; ++k)
            visit(context, rows->first + i,
                  boundary ? m->boundary_columns[part->columns[k]] : cols->first + part->columns[k],
                  part->values + k * part->value_bytes);
    }
}

/* ---- A block of the rank's rows ---- */

typedef struct {
    pith_index first, rows, first_column, cols;
    pith_index entries, ended_rows;
    pith_host_rows host; /* empty while counting */
} block_maker;

static void block_maker_drop(block_maker *b)
{
    pith_host_rows_drop(&b->host);
}

static void end_rows(block_maker *b, pith_index end)
{
    while (b->ended_rows < end)
        b->host.offsets[++b->ended_rows] = b->entries;
}

static void add_to_block(void *context, pith_index row, pith_index column, void *value)
{
    block_maker *b = context;
    if (column < b->first_column || column >= b->first_column + b->cols)
        return;
    if (b->host.offsets) {
        end_rows(b, row - b->first);
        b->host.columns[b->entries] = (int32_t)(column - b->first_column);
        memcpy(b->host.values + b->entries * b->host.value_bytes, value, (size_t)b->host.value_bytes);
    }
    b->entries += 1;
}

pith_status pith_mpi_own_entries(pith_queue *queue, const pith_mpi_matrix *matrix, pith_index first,
                                 pith_index count, pith_matrix **block)
{
    const pith_mpi_partition_info *rows = &matrix->info.row_partition->info;
    PITH_SCOPED(block_maker)
    b = {.first = rows->first, .rows = rows->count, .first_column = first, .cols = count};
    PITH_SCOPED(fetched) f = {0};
    PITH_TRY(fetch(queue, matrix, &f));
    visit_entries(&f, add_to_block, &b);
    PITH_TRY(pith_host_rows_create(b.rows, b.entries, matrix->info.type, &b.host));
    b.entries = 0;
    visit_entries(&f, add_to_block, &b);
    end_rows(&b, b.rows);
    return pith_host_rows_deliver(queue, &b.host, b.cols, block);
}

/* ---- Symmetry ---- */

typedef struct {
    pith_values values;
    uint64_t sums[3]; /* two of hashes, in which an entry and its mirror image cancel; and a count of flaws */
} fingerprint;

static void add_to_fingerprint(void *context, pith_index row, pith_index column, void *value)
{
    fingerprint *print = context;
    print->values.data = value;
    const pith_cf64 v = pith_value_get(print->values, 0);
    print->sums[2] += isnan(v.re) || isnan(v.im) || (row == column && v.im != 0);
    if (row == column)
        return;
    /* Adding zero turns -0 into the 0 that it equals. */
    const bool below = row > column;
    const struct {
        pith_index row, column;
        double re, im;
    } lower = {below ? row : column, below ? column : row, v.re + 0.0, (below ? v.im : -v.im) + 0.0};
    const XXH128_hash_t hash = XXH3_128bits(&lower, sizeof lower);
    print->sums[0] += below ? hash.low64 : -hash.low64;
    print->sums[1] += below ? hash.high64 : -hash.high64;
}

pith_status pith_mpi_matrix_is_hermitian(pith_queue *queue, const pith_mpi_matrix *matrix, bool *hermitian)
{
    PITH_DEFAULT_FENV;
    if (!matrix)
        return pith_refuse_null("the matrix");
    MPI_Comm comm = matrix->info.row_partition->comm;
    PITH_SCOPED(fetched) f = {0};
    PITH_TRY(pith_agreed(comm, hermitian ? fetch(queue, matrix, &f)
                                         : pith_refuse_null("the place for the result")));
    fingerprint print = {.values = pith_values_of(f.interior.views[2])};
    visit_entries(&f, add_to_fingerprint, &print);
    MPI_Allreduce(MPI_IN_PLACE, print.sums, 3, MPI_UINT64_T, MPI_SUM, comm);
    *hermitian = matrix->info.rows == matrix->info.cols && !(print.sums[0] | print.sums[1] | print.sums[2]);
    return PITH_OK;
}
