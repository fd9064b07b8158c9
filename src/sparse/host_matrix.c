#include "sparse/host_matrix.h"

#include <pith/copy.h>

pith_status pith_bring_to_host(pith_queue *queue, const pith_matrix *matrix, bool with_values,
                               pith_host_matrix *host)
{
    pith_view *const arrays[] = {matrix->info.offsets, matrix->info.columns, matrix->info.values};
    void *elements[3] = {0};
    for (int k = 0; k < 2 + with_values; ++k) {
        PITH_TRY(pith_view_mirror(arrays[k], pith_host(), &host->mirrors[k]));
        if (!arrays[k]->info.host_memory)
            PITH_TRY(pith_copy(queue, host->mirrors[k], arrays[k]));
        PITH_TRY(pith_view_host_pointer(host->mirrors[k], &elements[k]));
    }
    host->rows = matrix->info.rows;
    host->offsets = elements[0];
    host->columns = elements[1];
    host->values = elements[2];
    return pith_queue_fence(queue);
}

void pith_host_matrix_drop(pith_host_matrix *host)
{
    for (int k = 0; k < 3; ++k)
        pith_view_release(host->mirrors[k]);
}
