#include "sparse/build/entries.h"

#include <pith/graph.h>

pith_status pith_graph_reverse_map(pith_queue *queue, pith_view *targets, pith_index groups,
                                   pith_matrix **lists)
{
    pith_status status = pith_check_result(__func__, lists);
    if (!status)
        status = pith_check_shape(__func__, queue, groups, targets ? targets->info.count : 0);
    if (!status)
        status = pith_check_indices(__func__, queue, "targets", targets, -1, groups);
    if (!status)
        status = pith_group_entries(queue,
                                    &(pith_entry_list){.rows = groups,
                                                       .cols = pith_view_describe(targets)->count,
                                                       .targets = targets},
                                    lists);
    return pith_matrix_finish(queue, status, lists);
}
