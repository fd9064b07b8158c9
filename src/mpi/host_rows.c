#include "mpi/host_rows.h"

#include "bridge/bridge.h"

static pith_status move_to(pith_device *device, pith_host_rows *host)
{
    for (int k = 0; k < 3; ++k)
        PITH_TRY(pith_move_to(device, &host->views[k]));
    return PITH_OK;
}

static void point_into_views(pith_host_rows *host)
{
    host->offsets = pith_data_of(host->views[0]);
    host->columns = pith_data_of(host->views[1]);
    host->values = pith_data_of(host->views[2]);
    host->value_bytes = pith_type_size(pith_view_describe(host->views[2])->type);
}

pith_status pith_host_rows_create(pith_index rows, pith_index entries, pith_type type, pith_host_rows *host)
{
    PITH_TRY(pith_host_array("offsets", PITH_I64, rows + 1, &host->views[0]));
    PITH_TRY(pith_host_array("columns", PITH_I32, entries, &host->views[1]));
    PITH_TRY(pith_host_array("values", type, entries, &host->views[2]));
    point_into_views(host);
    host->offsets[0] = 0;
    return PITH_OK;
}

pith_status pith_host_rows_fetch(const pith_matrix *matrix, pith_host_rows *host)
{
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    *host = (pith_host_rows){
        .views = {pith_view_retain(a->offsets), pith_view_retain(a->columns), pith_view_retain(a->values)}};
    PITH_TRY(move_to(pith_host(), host));
    point_into_views(host);
    return PITH_OK;
}

pith_status pith_host_rows_deliver(pith_queue *queue, pith_host_rows *host, pith_index cols,
                                   pith_matrix **matrix)
{
    pith_view **views = host->views;
    PITH_TRY(move_to(pith_queue_device(queue), host));
    return pith_matrix_wrap(queue, pith_view_describe(views[0])->count - 1, cols, views[0], views[1],
                            views[2], matrix);
}

void pith_host_rows_drop(pith_host_rows *host)
{
    for (int k = 0; k < 3; ++k)
        pith_view_release(host->views[k]);
}
