#include "solver/system/distribution.h"

#include "runtime/core/integers.h"
#include "runtime/core/order.h"
#include "sparse/algebra/algebra.h"
#include "sparse/build/entries.h"

static const pith_collectives *collectives_of(const pith_row_map *map)
{
    return map->among->inner ? map->among->inner->collectives : NULL;
}

pith_status pith_meet(pith_processes *all, pith_status status)
{
    if (!all->inner || all->have_failed)
        return status;
    return pith_note_failure(all, all->inner->agree(all->inner->context, status, NULL));
}

/* ---- Maps ---- */

pith_status pith_map_rows(pith_processes *all, pith_index count, pith_row_map *map)
{
    *map = (pith_row_map){all, .count = count, .total = count, .range = pith_range(0, count)};
    if (all->inner)
        PITH_TRY_TOGETHER(all, all->inner->collectives->open_map(all->inner->context, map));
    return PITH_OK;
}

pith_status pith_map_evenly(pith_processes *all, pith_index total, int block, pith_row_map *map)
{
    const pith_index rank = all->inner ? all->inner->rank : 0, ranks = all->inner ? all->inner->ranks : 1;
    const pith_index chunk = pith_chunk_length(total),
                     unit = pith_larger(1, chunk * block / pith_common_divisor(chunk, block)),
                     units = pith_ceil_div(total, unit);
    return pith_map_rows(all,
                         pith_smaller(unit * pith_ceil_div((rank + 1) * units, ranks), total) -
                             pith_smaller(unit * pith_ceil_div(rank * units, ranks), total),
                         map);
}

pith_status pith_map_nodes(const pith_row_map *rows, int block, int size, pith_row_map *map)
{
    return pith_map_rows(
        rows->among,
        size * (pith_ceil_div(rows->first + rows->count, block) - pith_ceil_div(rows->first, block)), map);
}

void pith_row_map_drop(pith_row_map *map)
{
    if (map->partition)
        collectives_of(map)->close_map(map);
    map->partition = NULL;
}

pith_status pith_add_up(const pith_row_map *map, pith_index own, pith_index *before, pith_index *total)
{
    pith_index earlier = 0;
    *total = own;
    PITH_TRY(pith_meet(map->among, PITH_OK));
    if (map->partition)
        collectives_of(map)->add_up(map, own, &earlier, total);
    if (before)
        *before = earlier;
    return PITH_OK;
}

/* ---- Matrices ---- */

pith_status pith_part_move(pith_queue *queue, const pith_matrix_part *a, const pith_row_map *rows,
                           pith_matrix_part *made)
{
    *made = (pith_matrix_part){rows->partition ? NULL : pith_matrix_retain(a->own), .rows = rows,
                               .cols = a->cols};
    if (rows->partition)
        PITH_TRY_TOGETHER(rows->among, collectives_of(rows)->move_rows(queue, a, made));
    return PITH_OK;
}

pith_status pith_part_transpose(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made)
{
    *made = (pith_matrix_part){.rows = a->cols, .cols = a->rows};
    if (!a->rows->partition)
        return pith_transpose_with(queue, a->own, a->own->info.values, &made->own);
    PITH_TRY_TOGETHER(a->rows->among, collectives_of(a->rows)->transpose(queue, a, made));
    return PITH_OK;
}

pith_status pith_part_product(pith_queue *queue, const pith_matrix_part *a, const pith_matrix_part *b,
                              pith_matrix_part *made)
{
    *made = (pith_matrix_part){.rows = a->rows, .cols = b->cols};
    if (!a->rows->partition)
        return pith_multiply_matrices(queue, a->own, b->own, &made->own);
    PITH_TRY_TOGETHER(a->rows->among, collectives_of(a->rows)->multiply(queue, a, b, made));
    return PITH_OK;
}

void pith_matrix_part_drop(pith_matrix_part *part)
{
    if (part->product)
        collectives_of(part->rows)->disconnect(part->product);
    pith_matrix_release(part->own);
    *part = (pith_matrix_part){0};
}

pith_status pith_part_connect(pith_queue *queue, pith_matrix_part *a)
{
    if (a->rows->partition)
        PITH_TRY_TOGETHER(a->rows->among, collectives_of(a->rows)->connect(queue, a));
    return PITH_OK;
}

pith_status pith_part_multiply(pith_queue *queue, const pith_matrix_part *a, pith_view *x, double beta,
                               pith_view *y)
{
    if (!a->product)
        return pith_matrix_multiply(queue, PITH_REAL(1), a->own, x, PITH_REAL(beta), y);
    collectives_of(a->rows)->apply(queue, a->product, x, PITH_REAL(beta), y);
    return PITH_OK;
}

/* ---- Imports ---- */

pith_status pith_plan_import(pith_queue *queue, const pith_row_map *from, pith_type type, pith_view *indices,
                             pith_import *made)
{
    *made = (pith_import){from, .places = from->partition ? NULL : pith_view_retain(indices)};
    if (from->partition)
        PITH_TRY_TOGETHER(from->among, collectives_of(from)->plan_import(queue, type, indices, made));
    return PITH_OK;
}

pith_view *pith_fetch(pith_queue *queue, const pith_import *import, pith_view *vector)
{
    if (!import->plan)
        return vector;
    collectives_of(import->from)->import(queue, import, vector);
    return import->arrived;
}

void pith_import_drop(pith_import *import)
{
    if (import->plan)
        collectives_of(import->from)->drop_import(import->plan);
    pith_view_release(import->places);
    pith_view_release(import->arrived);
}
