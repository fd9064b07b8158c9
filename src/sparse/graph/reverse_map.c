#include "sparse/build/group.h"

#include <pith/graph.h>

pith_status pith_graph_reverse_map(pith_queue *queue, pith_view *targets, pith_index groups,
                                   pith_matrix **lists)
{
    const pith_entry_list list = {
        .rows = groups, .cols = targets ? targets->info.count : 0, .targets = targets};
    PITH_TRY(pith_check_result(__func__, lists));
    PITH_TRY(pith_check_shape(__func__, queue, list.rows, list.cols));
    PITH_TRY(pith_check_indices(__func__, queue, "targets", targets, -1, groups));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(pith_group_entries(queue, &list, &made));
    return pith_matrix_publish(queue, &made, lists);
}
