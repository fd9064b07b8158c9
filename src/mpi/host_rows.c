#include "mpi/host_rows.h"

#include "sparse/io/entries.h"
#include "sparse/io/mirror.h"
#include "sparse/io/values.h"

static pith_status move_to(pith_device *device, pith_host_rows *host)
{
    pith_status status = PITH_OK;
    for (int k = 0; !status && k < 3; ++k)
        status = pith_move_to(device, &host->views[k]);
    return status;
}

static void point_into_views(pith_host_rows *host)
{
    host->offsets = pith_data_of(host->views[0]);
    host->columns = pith_data_of(host->views[1]);
    host->values = pith_data_of(host->views[2]);
    host->value_bytes = host->views[2]->element_bytes;
}

pith_status pith_host_rows_create(pith_index rows, pith_index entries, pith_type type, pith_host_rows *host)
{
    pith_status status = pith_host_array("offsets", PITH_I64, rows + 1, &host->views[0]);
    if (!status)
        status = pith_host_array("columns", PITH_I32, entries, &host->views[1]);
    if (!status)
        status = pith_host_array("values", type, entries, &host->views[2]);
    if (status)
        return status;
    point_into_views(host);
    host->offsets[0] = 0;
    return PITH_OK;
}

pith_status pith_host_rows_fetch(const pith_matrix *matrix, pith_host_rows *host)
{
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    *host = (pith_host_rows){
        .views = {pith_view_retain(a->offsets), pith_view_retain(a->columns), pith_view_retain(a->values)}};
    const pith_status status = move_to(pith_host(), host);
    if (!status)
        point_into_views(host);
    return status;
}

pith_status pith_host_rows_deliver(pith_queue *queue, pith_host_rows *host, pith_index cols,
                                   pith_matrix **matrix)
{
    pith_view **views = host->views;
    const pith_status status = move_to(pith_queue_device(queue), host);
    return status ? status
                  : pith_matrix_wrap(queue, views[0]->info.count - 1, cols, views[0], views[1], views[2],
                                     matrix);
}

void pith_host_rows_release(pith_host_rows *host)
{
    for (int k = 0; k < 3; ++k)
        pith_view_release(host->views[k]);
}
