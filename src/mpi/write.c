/* Writing a vector in parallel: each rank turns its own rows into text, and rank 0 writes the texts in turn.
 */

#include "mpi/partition.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 1 << 20 };

/* Also makes a buffer for the other ranks' texts. */
static pith_status write_first_part(pith_queue *queue, const pith_mpi_partition *partition, FILE *stream,
                                    pith_view *vector, char **buffer)
{
    PITH_TRY(PITH_ALLOCATE(*buffer, MESSAGE_BYTES));
    return pith_bridge.write_vector_part(queue, stream, vector, partition->info.rows, true);
}

/* The caller frees *text whatever the status. */
static pith_status format_part(pith_queue *queue, const pith_mpi_partition *partition, pith_view *vector,
                               char **text, size_t *bytes)
{
    FILE *memory = open_memstream(text, bytes);
    if (!memory)
        return pith_out_of_memory();
    const pith_status status =
        pith_bridge.write_vector_part(queue, memory, vector, partition->info.rows, false);
    return (fclose(memory) == 0 && *text) || status ? status : pith_out_of_memory();
}

/* An empty message ends a text. */
static void send_text(MPI_Comm comm, const char *text, pith_index bytes)
{
    for (int sent = 1; sent > 0; text += sent, bytes -= sent) {
        sent = (int)pith_smaller(bytes, MESSAGE_BYTES);
        MPI_Ssend(text, sent, MPI_CHAR, 0, PITH_TAG_TEXT, comm);
    }
}

/* After a failure it still receives, or the others would wait. */
static pith_status write_texts(const pith_mpi_partition *partition, FILE *stream, char *buffer)
{
    bool failed = false;
    int error = 0;
    for (int r = 1; r < partition->info.ranks; ++r) {
        for (int bytes = 1; bytes > 0;) {
            MPI_Status receipt;
            MPI_Recv(buffer, MESSAGE_BYTES, MPI_CHAR, r, PITH_TAG_TEXT, partition->comm, &receipt);
            MPI_Get_count(&receipt, MPI_CHAR, &bytes);
            if (!failed) {
                failed = !pith_bridge.write_text(stream, buffer, (size_t)bytes);
                error = errno;
            }
        }
    }
    return failed ? pith_fail(PITH_ERROR_FILE, "cannot write the Matrix Market file: %s", strerror(error))
                  : PITH_OK;
}

pith_status pith_mpi_matrix_market_write_vector(pith_queue *queue, pith_mpi_partition *partition,
                                                FILE *stream, pith_view *vector)
{
    if (!partition)
        return pith_refuse_null("the partition");
    const bool writes = partition->info.rank == 0;
    const pith_status checked = writes && !stream ? pith_refuse_null("stream")
                                                  : pith_mpi_check_part(__func__, queue, partition, "vector",
                                                                        vector, pith_bridge.scalar_types);
    PITH_TRY(pith_mpi_check_in(partition, checked, NULL));
    PITH_TRY(pith_mpi_check_same(__func__, partition->comm, "the type", pith_view_describe(vector)->type));

    PITH_HEAP char *text = NULL;
    size_t bytes = 0;
    PITH_TRY(pith_agreed(partition->comm, writes ? write_first_part(queue, partition, stream, vector, &text)
                                                 : format_part(queue, partition, vector, &text, &bytes)));
    if (!writes)
        send_text(partition->comm, text, (pith_index)bytes);
    return pith_agreed(partition->comm, writes ? write_texts(partition, stream, text) : PITH_OK);
}
