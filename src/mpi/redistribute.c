#include "mpi/redistribute.h"

#include "sparse/io/values.h"

#include <stdlib.h>

typedef struct {
    const pith_mpi_partition *partition;
    pith_symmetry symmetry;
    bool as_vector;
    int *sent, *sent_at, *received, *received_at; /* entries, for each rank */
    pith_routed outbox;
    int owner; /* of the latest entry, which the next is likely to share */
} router;

static pith_status grow(pith_routed *routed, pith_index count, pith_index value_bytes)
{
    int32_t *rows = reallocarray(routed->rows, (size_t)count + 1, sizeof *rows);
    routed->rows = rows ? rows : routed->rows;
    int32_t *columns = reallocarray(routed->columns, (size_t)count + 1, sizeof *columns);
    routed->columns = columns ? columns : routed->columns;
    char *values = reallocarray(routed->values, (size_t)count + 1, (size_t)value_bytes);
    routed->values = values ? values : routed->values;
    return rows && columns && values ? PITH_OK : pith_out_of_memory();
}

/* Counts an entry, and stores it if `to` has data. */
static inline void post(router *r, int32_t row, int32_t column, pith_cf64 value, pith_values to)
{
    const pith_index *starts = r->partition->starts;
    if (row < starts[r->owner] || row >= starts[r->owner + 1])
        r->owner = pith_mpi_owner(r->partition, row);
    const int place = r->sent_at[r->owner] + r->sent[r->owner]++;
    if (!to.data)
        return;
    r->outbox.rows[place] = (int32_t)(row - starts[r->owner]);
    r->outbox.columns[place] = column;
    pith_value_set(to, place, value);
}

static void post_all(router *r, const pith_triplets *triplets)
{
    const int32_t *rows = pith_data_of(triplets->rows), *columns = pith_data_of(triplets->columns);
    const pith_values from = pith_values_of(triplets->values),
                      to = {r->outbox.values, from.single, from.complex};
    memset(r->sent, 0, (size_t)r->partition->info.ranks * sizeof *r->sent);
    for (pith_index k = 0; k < triplets->rows->info.count; ++k) {
        const pith_cf64 v = pith_value_get(from, k);
        if (r->as_vector)
            post(r, rows[k] + columns[k], 0, v, to);
        else
            post(r, rows[k], columns[k], v, to);
        if (r->symmetry != PITH_GENERAL && rows[k] != columns[k])
            post(r, columns[k], rows[k], pith_mirror_image(r->symmetry, v), to);
    }
}

/* Returns the total, or -1 if MPI cannot count that far. */
static pith_index lay_out(const int *counts, int *places, int ranks)
{
    pith_index total = 0;
    for (int k = 0; k < ranks && total <= INT32_MAX; ++k) {
        places[k] = (int)total;
        total += counts[k];
    }
    return total <= INT32_MAX ? total : -1;
}

static pith_status deliver(router *r, const pith_triplets *triplets, pith_routed *own)
{
    MPI_Comm comm = r->partition->comm;
    const int ranks = r->partition->info.ranks;
    const pith_index value_bytes = triplets->values->element_bytes;
    post_all(r, triplets);
    MPI_Alltoall(r->sent, 1, MPI_INT, r->received, 1, MPI_INT, comm);
    const pith_index leaving = lay_out(r->sent, r->sent_at, ranks);
    const pith_index arriving = lay_out(r->received, r->received_at, ranks);
    pith_status status = arriving < 0
                             ? pith_refuse("a rank may receive at most %d entries at once", INT32_MAX)
                             : grow(&r->outbox, leaving, value_bytes);
    if (!status)
        status = grow(own, own->count + arriving, value_bytes);
    status = pith_agreed(comm, status);
    if (status)
        return status;

    post_all(r, triplets);
    MPI_Datatype value;
    MPI_Type_contiguous((int)value_bytes, MPI_BYTE, &value);
    MPI_Type_commit(&value);
    MPI_Alltoallv(r->outbox.rows, r->sent, r->sent_at, MPI_INT32_T, own->rows + own->count, r->received,
                  r->received_at, MPI_INT32_T, comm);
    MPI_Alltoallv(r->outbox.columns, r->sent, r->sent_at, MPI_INT32_T, own->columns + own->count, r->received,
                  r->received_at, MPI_INT32_T, comm);
    MPI_Alltoallv(r->outbox.values, r->sent, r->sent_at, value, own->values + own->count * value_bytes,
                  r->received, r->received_at, value, comm);
    MPI_Type_free(&value);
    own->count += arriving;
    return PITH_OK;
}

pith_status pith_mpi_route(pith_mpi_partition *partition, const pith_header *header, bool as_vector,
                           const pith_triplets *triplets, pith_routed *own)
{
    const size_t ranks = (size_t)partition->info.ranks;
    int *counts = calloc(4 * ranks, sizeof *counts);
    pith_status status = pith_agreed(partition->comm, counts ? PITH_OK : pith_out_of_memory());
    if (!status) {
        router r = {partition,
                    header->symmetry,
                    as_vector,
                    counts,
                    counts + ranks,
                    counts + 2 * ranks,
                    .received_at = counts + 3 * ranks};
        status = deliver(&r, triplets, own);
        pith_routed_release(&r.outbox);
    }
    free(counts);
    return status;
}

void pith_routed_release(pith_routed *routed)
{
    free(routed->rows);
    free(routed->columns);
    free(routed->values);
    *routed = (pith_routed){0};
}
