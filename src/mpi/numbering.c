#include "mpi/numbering.h"

static int compare_rows(const void *a, const void *b)
{
    return (*(const pith_index *)a > *(const pith_index *)b) -
           (*(const pith_index *)a < *(const pith_index *)b);
}

static bool is_own(const pith_numbering *in, pith_index row)
{
    return row >= in->own_first && row < in->own_first + in->own_count;
}

pith_status pith_number_indices(const pith_mpi_partition *of, const int32_t *indices, pith_index count,
                                int32_t *places, pith_numbering *made)
{
    *made = (pith_numbering){.own_first = of->info.first, .own_count = of->info.count};
    pith_index others = 0;
    for (pith_index k = 0; k < count; ++k)
        others += !is_own(made, indices[k]);
    PITH_TRY(PITH_ALLOCATE(made->rows, others + made->own_count));
    pith_index *rows = made->rows;
    for (pith_index k = 0, listed = 0; k < count; ++k)
        if (!is_own(made, indices[k]))
            rows[listed++] = indices[k];
    qsort(rows, (size_t)others, sizeof *rows, compare_rows);
    for (pith_index k = 0; k < others; ++k)
        if (k == 0 || rows[k] != rows[made->count - 1]) {
            made->below += rows[k] < made->own_first;
            rows[made->count++] = rows[k];
        }
    memmove(rows + made->below + made->own_count, rows + made->below,
            (size_t)(made->count - made->below) * sizeof *rows);
    for (pith_index k = 0; k < made->own_count; ++k)
        rows[made->below + k] = made->own_first + k;
    made->count += made->own_count;

    for (pith_index k = 0; k < count; ++k) {
        const pith_index row = indices[k];
        places[k] = (int32_t)(is_own(made, row) ? made->below + row - made->own_first
                                                : (pith_index *)bsearch(&row, rows, (size_t)made->count,
                                                                        sizeof row, compare_rows) -
                                                      rows);
    }
    return PITH_OK;
}
