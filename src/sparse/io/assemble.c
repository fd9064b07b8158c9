#include "sparse/io/assemble.h"

#include "sparse/build/group.h"

static pith_entry_list list_of(const pith_header *header, const pith_triplets *triplets)
{
    pith_entry_list list = {.rows = header->rows,
                            .cols = header->cols,
                            .targets = triplets->rows,
                            .columns = triplets->columns,
                            .values = triplets->values,
                            .mirrored = header->symmetry != PITH_GENERAL};
    /* The image of zero has just those sign bits that mirroring flips. */
    const pith_cf64 wide = pith_mirror_image(header->symmetry, (pith_cf64){0, 0});
    const pith_cf32 narrow = {(float)wide.re, (float)wide.im};
    if (pith_real_type(triplets->values->info.type) == PITH_F32)
        memcpy(list.signs, &narrow, sizeof narrow);
    else
        memcpy(list.signs, &wide, sizeof wide);
    return list;
}

double pith_assembly_bytes(const pith_header *header, pith_type type)
{
    const double index = sizeof(int32_t), value = (double)pith_type_size(type);
    const double images = header->symmetry == PITH_GENERAL ? 1 : 2;
    return (double)header->entries * (2 * index + value + images * (index + value)) +
           (double)(header->rows + 1) * sizeof(int64_t);
}

pith_status pith_assemble(pith_queue *queue, const pith_header *header, pith_triplets *triplets,
                          pith_compressed_rows *rows)
{
    *rows = (pith_compressed_rows){0};
    pith_queue *on_host = queue->device->info.host_memory ? queue : pith_device_queue(pith_host());
    const pith_entry_list list = list_of(header, triplets);
    PITH_SCOPED(pith_matrix) *matrix = NULL;
    PITH_TRY(pith_group_entries(on_host, &list, &matrix));
    pith_triplets_drop(triplets);
    const pith_index listed = matrix->info.entries;
    PITH_TRY(pith_make_canonical(on_host, &matrix));
    const pith_matrix_info *made = &matrix->info;
    *rows = (pith_compressed_rows){pith_view_retain(made->offsets), pith_view_retain(made->columns),
                                   pith_view_retain(made->values), listed - made->entries};
    return PITH_OK;
}

void pith_compressed_rows_release(pith_compressed_rows *rows)
{
    pith_view_release(rows->offsets);
    pith_view_release(rows->columns);
    pith_view_release(rows->values);
}
