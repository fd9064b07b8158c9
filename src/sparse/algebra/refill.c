/* New values for a matrix, from triplets whose places have not changed. */
#include "sparse/algebra/algebra.h"
#include "sparse/algebra/value_kernels.h"

#include <pith/graph.h>

pith_status pith_matrix_map_triplets(pith_queue *queue, const pith_matrix *matrix, pith_view *row_indices,
                                     pith_view *column_indices, pith_matrix **map)
{
    PITH_TRY(pith_check_result(__func__, map));
    PITH_TRY(pith_check_matrix(__func__, queue, matrix));
    PITH_TRY(pith_check_indices(__func__, queue, "row_indices", row_indices, -1, matrix->info.rows));
    const pith_index count = row_indices->info.count;
    PITH_TRY(pith_check_indices(__func__, queue, "column_indices", column_indices, count, matrix->info.cols));
    if (count > INT32_MAX || matrix->info.entries > INT32_MAX)
        return pith_refuse("%s: a map holds at most 2^31 - 1 triplets and entries", __func__);
    PITH_WORKSPACE(places, queue, {PITH_I32, count});
    pith_index lacking;
    PITH_TRY(pith_place_triplets(queue, pith_range(0, count), &lacking, row_indices, column_indices,
                                 PITH_PATTERN(matrix), &places.view[0]));
    if (lacking < count)
        return pith_refuse("%s: the matrix has no entry for triplet %ld, or that row is not sorted", __func__,
                           lacking);
    return pith_graph_reverse_map(queue, &places.view[0], matrix->info.entries, map);
}

pith_status pith_matrix_refill(pith_queue *queue, pith_matrix *matrix, const pith_matrix *map,
                               pith_view *values)
{
    PITH_TRY(pith_check_has_values(__func__, queue, matrix));
    PITH_TRY(pith_check_matrix(__func__, queue, map));
    const pith_matrix_info *a = &matrix->info;
    if (map->info.rows != a->entries)
        return pith_refuse("%s: the map is for a matrix of %ld entries, but this has %ld", __func__,
                           map->info.rows, a->entries);
    PITH_TRY(pith_check_vector(__func__, queue, "values", values, a->type, map->info.cols));
    return PITH_FOR_SCALAR(a->type, pith_sum_triplets, )(queue, pith_rows_of(map), PITH_PATTERN(map), values,
                                                         a->values);
}
