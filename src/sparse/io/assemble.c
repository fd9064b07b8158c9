/* A counting sort. Each task owns a band of rows and goes through the stretches of triplets that reach it, so
 * there are no atomics, and repeats keep the file's order for any number of threads. */
#include "sparse/io/assemble.h"

#include "runtime/core/integers.h"
#include "runtime/core/tasks.h"
#include "sparse/io/values.h"
#include "sparse/build/entries.h"

enum { MAX_BANDS = 256, BATCH = 1024 };

typedef struct {
    pith_symmetry symmetry;
    const pith_triplets *triplets;
    int64_t *offsets;
    int32_t *columns;
    pith_values values;
    pith_index bands, band_start[MAX_BANDS + 1];
} assembly;

/* Lists those of `count` entries that belong to the band, without a branch that shuffled rows would defeat.
 */
static inline int select_entries(const int32_t *rows, const int32_t *columns, int count, bool mirrored,
                                 pith_bounds band, int selected[BATCH])
{
    int found = 0;
    for (int k = 0; k < count; ++k) {
        selected[found] = k;
        found += (rows[k] >= band.least) & (rows[k] <= band.most) & (!mirrored || rows[k] != columns[k]);
    }
    return found;
}

/* offsets[i + 1] is row i's count, or when placing its next free place. */
static inline void visit_stretch(const assembly *a, pith_stretch stretch, pith_bounds band, bool mirrored,
                                 bool placing)
{
    const pith_bounds reach = mirrored ? stretch.columns : stretch.rows;
    if (reach.most < band.least || reach.least > band.most)
        return;
    const int32_t *rows = pith_data_of(mirrored ? a->triplets->columns : a->triplets->rows);
    const int32_t *columns = pith_data_of(mirrored ? a->triplets->rows : a->triplets->columns);
    const pith_values from = pith_values_of(a->triplets->values), to = a->values;
    const pith_symmetry symmetry = a->symmetry;
    const pith_index end = stretch.first + stretch.count;
    int64_t *next = a->offsets + 1;
    int selected[BATCH];
    for (pith_index first = stretch.first; first < end; first += BATCH) {
        const int found = select_entries(rows + first, columns + first, (int)pith_smaller(BATCH, end - first),
                                         mirrored, band, selected);
        for (int k = 0; k < found; ++k) {
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `found` of them are set */
            const pith_index entry = first + selected[k], place = next[rows[entry]]++;
            if (!placing)
                continue;
            const pith_cf64 v = pith_value_get(from, entry);
            a->columns[place] = columns[entry];
            pith_value_set(to, place, mirrored ? pith_mirror_image(symmetry, v) : v);
        }
    }
}

/* Entries and their mirror images go in turn, so that the rows of an ordered triangle come out sorted. */
static inline void visit_band(const assembly *a, pith_index k, bool placing)
{
    const pith_bounds band = {(int32_t)a->band_start[k], (int32_t)(a->band_start[k + 1] - 1)};
    const pith_triplets *triplets = a->triplets;
    const bool images_first = !triplets->line_below;
    for (int pass = 0; pass < 2; ++pass) {
        const bool mirrored = pass != images_first;
        for (pith_index s = 0; s < triplets->stretch_count && !(mirrored && a->symmetry == PITH_GENERAL); ++s)
            visit_stretch(a, triplets->stretches[s], band, mirrored, placing);
    }
}

static void count_band(void *context, pith_index k)
{
    visit_band(context, k, false);
}

static void place_band(void *context, pith_index k)
{
    visit_band(context, k, true);
}

/* Turns counts into starts, and redraws the bands to hold equal numbers of entries. Returns the total. */
static pith_index start_rows(assembly *a, pith_index rows, pith_index most_entries)
{
    const pith_index share = most_entries / a->bands + 1;
    pith_index total = 0, band = 1;
    for (pith_index row = 0; row < rows; ++row) {
        for (; total >= band * share; ++band)
            a->band_start[band] = row;
        const pith_index count = a->offsets[row + 1];
        a->offsets[row + 1] = total;
        total += count;
    }
    for (; band < a->bands; ++band)
        a->band_start[band] = rows;
    return total;
}

static pith_status sort_and_merge(pith_queue *queue, pith_index cols, pith_compressed_rows *rows)
{
    const pith_index placed = rows->columns->info.count;
    pith_matrix *matrix = NULL;
    pith_status status = pith_matrix_assemble(cols, rows->offsets, rows->columns, rows->values, &matrix);
    if (!status)
        status = pith_make_canonical(queue->device->info.host_memory ? queue : pith_device_queue(pith_host()),
                                     &matrix);
    if (!status) {
        const pith_matrix_info *made = &matrix->info;
        pith_compressed_rows_release(rows);
        *rows = (pith_compressed_rows){pith_view_retain(made->offsets), pith_view_retain(made->columns),
                                       pith_view_retain(made->values), placed - made->entries};
    }
    pith_matrix_release(matrix);
    return status;
}

double pith_assembly_bytes(const pith_header *header, pith_type type)
{
    const double index = sizeof(int32_t), value = (double)pith_type_size(type);
    const double images = header->symmetry == PITH_GENERAL ? 1 : 2;
    return (double)header->entries * (2 * index + value + images * (index + value)) +
           (double)(header->rows + 1) * sizeof(int64_t);
}

pith_status pith_assemble(pith_queue *queue, const pith_header *header, pith_triplets *triplets, int threads,
                          pith_compressed_rows *rows)
{
    *rows = (pith_compressed_rows){0};
    pith_status status =
        pith_view_create(pith_host(), "offsets", PITH_I64, PITH_SHAPE(header->rows + 1), &rows->offsets);
    if (status)
        return status;
    assembly a = {.symmetry = header->symmetry,
                  .triplets = triplets,
                  .offsets = pith_data_of(rows->offsets),
                  .bands = pith_smaller(threads, MAX_BANDS)};
    for (pith_index k = 0; k <= a.bands; ++k)
        a.band_start[k] = header->rows * k / a.bands;
    pith_run_tasks(threads, a.bands, count_band, &a);

    const pith_index total =
        start_rows(&a, header->rows, header->entries * (header->symmetry == PITH_GENERAL ? 1 : 2));
    status = pith_host_array("columns", PITH_I32, total, &rows->columns);
    if (!status)
        status = pith_host_array("values", pith_view_describe(triplets->values)->type, total, &rows->values);
    if (status)
        return status;
    a.columns = pith_data_of(rows->columns);
    a.values = pith_values_of(rows->values);
    pith_run_tasks(threads, a.bands, place_band, &a);
    pith_triplets_release(triplets);
    return sort_and_merge(queue, header->cols, rows);
}

void pith_compressed_rows_release(pith_compressed_rows *rows)
{
    pith_view_release(rows->offsets);
    pith_view_release(rows->columns);
    pith_view_release(rows->values);
}
