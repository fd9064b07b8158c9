#include "mpi/algebra.h"

#include "mpi/host_rows.h"
#include "mpi/numbering.h"
#include "mpi/redistribute.h"

static pith_index rows_in(const pith_host_rows *host)
{
    return pith_view_describe(host->views[0])->count - 1;
}

static pith_status allocate_list(pith_index count, pith_index value_bytes, pith_coo *list)
{
    if (count > INT32_MAX)
        return pith_refuse("a rank may send at most %d entries at once", INT32_MAX);
    PITH_TRY(PITH_ALLOCATE(list->rows, count));
    PITH_TRY(PITH_ALLOCATE(list->columns, count));
    return PITH_ALLOCATE(list->values, count * value_bytes);
}

/* Appends a row's entries, as those of the row `named`. */
static void list_row(const pith_host_rows *from, pith_index row, pith_index named, pith_coo *to)
{
    const pith_index first = from->offsets[row], length = from->offsets[row + 1] - first;
    for (pith_index k = 0; k < length; ++k) {
        to->rows[to->count + k] = (int32_t)named;
        to->columns[to->count + k] = from->columns[first + k];
    }
    memcpy(to->values + to->count * from->value_bytes, from->values + first * from->value_bytes,
           (size_t)(length * from->value_bytes));
    to->count += length;
}

static pith_status sort_into_rows(const pith_coo *list, pith_index rows, pith_type type, pith_host_rows *host)
{
    PITH_TRY(pith_host_rows_create(rows, list->count, type, host));
    int64_t *ends = host->offsets + 1;
    memset(ends, 0, (size_t)rows * sizeof *ends);
    for (pith_index k = 0; k < list->count; ++k)
        ends[list->rows[k]] += 1;
    for (pith_index i = 0, before = 0; i < rows; ++i) {
        before += ends[i];
        ends[i] = before - ends[i];
    }
    for (pith_index k = 0; k < list->count; ++k) {
        const pith_index place = ends[list->rows[k]]++;
        host->columns[place] = list->columns[k];
        memcpy(host->values + place * host->value_bytes, list->values + k * host->value_bytes,
               (size_t)host->value_bytes);
    }
    return PITH_OK;
}

/* Gives each rank its rows of the entries that all have listed, after steps that came to `status`. */
static pith_status send_entries(const pith_mpi_partition *to, pith_status status, pith_type type,
                                const pith_coo *list, pith_host_rows *arrived)
{
    PITH_SCOPED(pith_coo) own = {0};
    PITH_TRY(pith_agreed(to->comm, status));
    PITH_TRY(pith_mpi_redistribute(to, type, list, &own));
    return pith_agreed(to->comm, sort_into_rows(&own, to->info.count, type, arrived));
}

/* ---- Moving and transposing ---- */

static pith_status list_entries(const pith_matrix_part *a, pith_coo *list)
{
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_host_rows_fetch(a->own, &host));
    PITH_TRY(allocate_list(pith_matrix_describe(a->own)->entries, host.value_bytes, list));
    for (pith_index i = 0; i < a->rows->count; ++i)
        list_row(&host, i, a->rows->first + i, list);
    return PITH_OK;
}

static pith_status rearrange(pith_queue *queue, const pith_matrix_part *a, bool transposes,
                             pith_matrix_part *made)
{
    const pith_mpi_partition *to = made->rows->partition;
    PITH_SCOPED(pith_coo) list = {0};
    PITH_SCOPED(pith_host_rows) arrived = {0};
    const pith_status status = list_entries(a, &list);
    pith_coo turned = list;
    turned.rows = list.columns;
    turned.columns = list.rows;
    PITH_TRY(
        send_entries(to, status, pith_matrix_describe(a->own)->type, transposes ? &turned : &list, &arrived));
    return pith_agreed(to->comm, pith_host_rows_deliver(queue, &arrived, made->cols->total, &made->own));
}

pith_status pith_mpi_move_rows(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made)
{
    return rearrange(queue, a, false, made);
}

pith_status pith_mpi_transpose(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made)
{
    return rearrange(queue, a, true, made);
}

/* ---- A product: each rank fetches the rows of B that its rows of A name ---- */

/* A copy of the rows whose columns are their numbers among those that they name. */
static pith_status renumber(pith_queue *queue, pith_host_rows *host, const pith_row_map *cols,
                            pith_numbering *named, pith_matrix **made)
{
    const pith_index entries = host->offsets[rows_in(host)];
    PITH_SCOPED(pith_view) *places = NULL;
    PITH_TRY(pith_host_array("columns", PITH_I32, entries, &places));
    PITH_TRY(pith_number_indices(cols->partition, host->columns, entries, pith_data_of(places), named));
    pith_view_release(host->views[1]);
    host->views[1] = PITH_KEEP(places);
    return pith_host_rows_deliver(queue, host, named->count, made);
}

/* A request is an entry whose row is the one wanted, and whose column is the place for it among those of all
 * ranks. */
static pith_status list_requests(const pith_numbering *wanted, const pith_mpi_partition *places,
                                 pith_coo *list)
{
    if (places->info.rows > INT32_MAX)
        return pith_refuse("a product may fetch at most %d rows in all", INT32_MAX);
    PITH_TRY(allocate_list(wanted->count, sizeof(float), list));
    for (; list->count < wanted->count; ++list->count) {
        list->rows[list->count] = (int32_t)wanted->rows[list->count];
        list->columns[list->count] = (int32_t)(places->info.first + list->count);
    }
    return PITH_OK;
}

static pith_status list_answers(const pith_matrix *b, const pith_host_rows *requests, pith_coo *list)
{
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_host_rows_fetch(b, &host));
    pith_index entries = 0;
    for (pith_index i = 0; i < rows_in(&host); ++i)
        entries +=
            (requests->offsets[i + 1] - requests->offsets[i]) * (host.offsets[i + 1] - host.offsets[i]);
    PITH_TRY(allocate_list(entries, host.value_bytes, list));
    for (pith_index i = 0; i < rows_in(&host); ++i)
        for (pith_index k = requests->offsets[i]; k < requests->offsets[i + 1]; ++k)
            list_row(&host, i, requests->columns[k], list);
    return PITH_OK;
}

static pith_status fetch_rows(const pith_matrix_part *b, const pith_numbering *wanted,
                              pith_host_rows *arrived)
{
    const pith_mpi_partition *owners = b->rows->partition;
    PITH_SCOPED(pith_mpi_partition) *places = NULL;
    PITH_SCOPED(pith_coo) asked = {0}, answers = {0};
    PITH_SCOPED(pith_host_rows) requests = {0};
    PITH_TRY(pith_mpi_partition_from_counts(owners->comm, wanted->count, &places));
    PITH_TRY(send_entries(owners, list_requests(wanted, places, &asked), PITH_F32, &asked, &requests));
    return send_entries(places, list_answers(b->own, &requests, &answers), pith_matrix_describe(b->own)->type,
                        &answers, arrived);
}

static pith_status renumber_part(pith_queue *queue, const pith_matrix_part *a, pith_numbering *named,
                                 pith_matrix **made)
{
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_host_rows_fetch(a->own, &host));
    return renumber(queue, &host, a->cols, named, made);
}

static void pith_matrix_drop(pith_matrix **matrix)
{
    pith_matrix_release(*matrix);
}

static pith_status multiply_here(pith_queue *queue, const pith_matrix *left, pith_host_rows *fetched,
                                 pith_matrix_part *made)
{
    PITH_SCOPED(pith_numbering) named = {0};
    PITH_SCOPED(pith_matrix) *right = NULL, *product = NULL;
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(renumber(queue, fetched, made->cols, &named, &right));
    PITH_TRY(pith_matrix_product(queue, left, right, &product));
    PITH_TRY(pith_host_rows_fetch(product, &host));
    for (pith_index k = 0; k < host.offsets[made->rows->count]; ++k)
        host.columns[k] = (int32_t)named.rows[host.columns[k]];
    return pith_host_rows_deliver(queue, &host, made->cols->total, &made->own);
}

pith_status pith_mpi_product(pith_queue *queue, const pith_matrix_part *a, const pith_matrix_part *b,
                             pith_matrix_part *made)
{
    MPI_Comm comm = ((const pith_mpi_partition *)a->rows->partition)->comm;
    PITH_SCOPED(pith_numbering) named = {0};
    PITH_SCOPED(pith_matrix) *left = NULL;
    PITH_SCOPED(pith_host_rows) fetched = {0};
    PITH_TRY(pith_agreed(comm, renumber_part(queue, a, &named, &left)));
    PITH_TRY(fetch_rows(b, &named, &fetched));
    return pith_agreed(comm, multiply_here(queue, left, &fetched, made));
}
