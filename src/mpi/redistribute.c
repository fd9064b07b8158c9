#include "mpi/redistribute.h"

static pith_status grow(pith_coo *list, pith_index count, pith_index value_bytes)
{
    int32_t *rows = reallocarray(list->rows, (size_t)count + 1, sizeof *rows);
    list->rows = rows ? rows : list->rows;
    int32_t *columns = reallocarray(list->columns, (size_t)count + 1, sizeof *columns);
    list->columns = columns ? columns : list->columns;
    char *values = reallocarray(list->values, (size_t)count + 1, (size_t)value_bytes);
    list->values = values ? values : list->values;
    return rows && columns && values ? PITH_OK : pith_out_of_memory();
}

/* The owner of the entry before is likely to own this one too. */
static inline int owner_of(const pith_mpi_partition *partition, pith_index row, int latest)
{
    return row >= partition->starts[latest] && row < partition->starts[latest + 1]
               ? latest
               : pith_mpi_owner(partition, row);
}

/* Leaves each rank's place in `next` at the end of its entries. */
static void sort_by_owner(const pith_mpi_partition *partition, pith_type type, const pith_coo *from,
                          int *next, const pith_coo *to)
{
    const pith_values source = pith_values_at(from->values, type), target = pith_values_at(to->values, type);
    int owner = 0;
    for (pith_index k = 0; k < from->count; ++k) {
        owner = owner_of(partition, from->rows[k], owner);
        const int place = next[owner]++;
        to->rows[place] = (int32_t)(from->rows[k] - partition->starts[owner]);
        to->columns[place] = from->columns[k];
        pith_value_set(target, place, pith_value_get(source, k));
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

static pith_status make_room(pith_coo *outbox, pith_index leaving, pith_coo *own, pith_index arriving,
                             pith_index value_bytes)
{
    if (arriving < 0)
        return pith_refuse("a rank may receive at most %d entries at once", INT32_MAX);
    PITH_TRY(grow(outbox, leaving, value_bytes));
    return grow(own, own->count + arriving, value_bytes);
}

pith_status pith_mpi_redistribute(const pith_mpi_partition *partition, pith_type type, const pith_coo *parsed,
                                  pith_coo *own)
{
    MPI_Comm comm = partition->comm;
    const int ranks = partition->info.ranks;
    const pith_index value_bytes = pith_type_size(type);
    PITH_HEAP int *sent = NULL;
    PITH_TRY(pith_agreed(comm, PITH_ALLOCATE(sent, 4 * (pith_index)ranks)));
    int *sent_at = sent + ranks, *received = sent_at + ranks, *received_at = received + ranks;
    int owner = 0;
    for (pith_index k = 0; k < parsed->count; ++k) {
        owner = owner_of(partition, parsed->rows[k], owner);
        ++sent[owner];
    }
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, comm);
    const pith_index arriving = lay_out(received, received_at, ranks);
    PITH_SCOPED(pith_coo) outbox = {0};
    PITH_TRY(
        pith_agreed(comm, make_room(&outbox, lay_out(sent, sent_at, ranks), own, arriving, value_bytes)));
    sort_by_owner(partition, type, parsed, sent_at, &outbox);
    lay_out(sent, sent_at, ranks);

    MPI_Datatype value;
    MPI_Type_contiguous((int)value_bytes, MPI_BYTE, &value);
    MPI_Type_commit(&value);
    MPI_Alltoallv(outbox.rows, sent, sent_at, MPI_INT32_T, own->rows + own->count, received, received_at,
                  MPI_INT32_T, comm);
    MPI_Alltoallv(outbox.columns, sent, sent_at, MPI_INT32_T, own->columns + own->count, received,
                  received_at, MPI_INT32_T, comm);
    MPI_Alltoallv(outbox.values, sent, sent_at, value, own->values + own->count * value_bytes, received,
                  received_at, value, comm);
    MPI_Type_free(&value);
    own->count += arriving;
    return PITH_OK;
}

void pith_coo_drop(pith_coo *list)
{
    free(list->rows);
    free(list->columns);
    free(list->values);
}
