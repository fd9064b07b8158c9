#include "cases/models.h"

#include "sparse/matrix.h"

#include <stdlib.h>
#include <string.h>

/* The long rows have the shape of a linear programme's: each has one entry, at random, in every few columns.
 */
enum { LONG_ROW = 4096, COLUMNS_PER_ENTRY = 64 };
enum { STENCIL_POINTS = 7, RMAT_DRAW_BITS = 4 };

const array_spec no_arrays[] = {{0}};

cost cost_before_making(const problem *p)
{
    (void)p;
    return (cost){0};
}

pith_status bring_to_host(const pith_matrix *matrix, host_matrix *m)
{
    *m = (host_matrix){0};
    PITH_TRY(pith_matrix_copy(pith_device_queue(pith_host()), matrix, &m->matrix));
    const pith_matrix_info *a = pith_matrix_describe(m->matrix);
    *m = (host_matrix){
        m->matrix,           a->rows, a->cols, a->entries, host_data(a->offsets), host_data(a->columns),
        host_data(a->values)};
    return PITH_OK;
}

static pith_status make_long_rows(pith_index rows, pith_matrix **matrix)
{
    const pith_index entries = rows * LONG_ROW;
    const random_stream random = random_named("columns");
    PITH_SCOPED(pith_view) *offsets = NULL;
    PITH_SCOPED(pith_view) *columns = NULL;
    PITH_SCOPED(pith_view) *values = NULL;
    PITH_TRY(pith_view_create(pith_host(), "offsets", PITH_I64, PITH_SHAPE(rows + 1), &offsets));
    PITH_TRY(pith_view_create(pith_host(), "columns", PITH_I32, PITH_SHAPE(entries), &columns));
    PITH_TRY(pith_view_create(pith_host(), "values", PITH_F64, PITH_SHAPE(entries), &values));
    int64_t *offset = host_data(offsets);
    int32_t *column = host_data(columns);
#pragma omp parallel for
    for (pith_index row = 0; row < rows; row++) {
        offset[row + 1] = (row + 1) * LONG_ROW;
        for (pith_index k = row * LONG_ROW; k < offset[row + 1]; k++)
            column[k] = (int32_t)(k % LONG_ROW * COLUMNS_PER_ENTRY +
                                  random_whole(random, k, 0, COLUMNS_PER_ENTRY - 1));
    }
    return pith_matrix_wrap(pith_device_queue(pith_host()), rows, (pith_index)LONG_ROW * COLUMNS_PER_ENTRY,
                            offsets, columns, values, matrix);
}

pith_status make_model(const problem *p, pith_queue *queue, host_matrix *m)
{
    const pith_index scale = whole(p, "scale"), entries = (pith_index)1 << scale;
    const pith_index side = lround(cbrt((double)entries / STENCIL_POINTS));
    PITH_SCOPED(pith_matrix) *made = NULL;
    if (is_variant(p, "stencil"))
        PITH_TRY(pith_matrix_generate(queue, PITH_POISSON_3D, side, NULL, &made));
    else if (is_variant(p, "power-law"))
        PITH_TRY(pith_matrix_generate(queue, PITH_RMAT, scale - RMAT_DRAW_BITS, NULL, &made));
    else
        PITH_TRY(make_long_rows(entries / LONG_ROW, &made));
    PITH_TRY(bring_to_host(made, m));
    const random_stream random = random_named("values");
#pragma omp parallel for
    for (pith_index k = 0; k < m->entries; k++)
        m->values[k] = random_real(random, k, -1, 1);
    return PITH_OK;
}

void shuffle_each_row(const host_matrix *m)
{
    const random_stream random = random_named("order");
#pragma omp parallel for schedule(dynamic, 256)
    for (pith_index row = 0; row < m->rows; row++) {
        for (pith_index k = m->offsets[row] + 1; k < m->offsets[row + 1]; k++) {
            const pith_index other = random_whole(random, k, m->offsets[row], k);
            const int32_t column = m->columns[k];
            const double value = m->values[k];
            m->columns[k] = m->columns[other];
            m->values[k] = m->values[other];
            m->columns[other] = column;
            m->values[other] = value;
        }
    }
}

void task_add_matrix(task *t, const pith_matrix *matrix)
{
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    task_add_number(t, "rows", (double)a->rows);
    task_add_number(t, "cols", (double)a->cols);
    task_add_number(t, "entries", (double)a->entries);
    task_add_view(t, "offsets", a->offsets);
    task_add_view(t, "columns", a->columns);
    task_add_view(t, "values", a->values);
}

/* ---- Files ---- */

/* A permutation of [0, count): it permutes the numbers of as many bits, until it lands on one that is low
 * enough. */
static pith_index scramble(pith_index k, pith_index count)
{
    const int bits = 64 - __builtin_clzl((uint64_t)count);
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint64_t z = (uint64_t)k;
    do {
        for (int round = 0; round < 2; round++) {
            z = (z * 0x9E3779B1U + 1) & mask;
            z ^= z >> bits / 2;
        }
    } while (z >= (uint64_t)count);
    return (pith_index)z;
}

static pith_index row_of(const host_matrix *m, pith_index entry)
{
    pith_index low = 0, high = m->rows;
    while (high - low > 1) {
        const pith_index middle = (low + high) / 2;
        *(m->offsets[middle] <= entry ? &low : &high) = middle;
    }
    return low;
}

outcome write_model(const host_matrix *m, bool scrambled, FILE *file)
{
    enum { LINES = 2048, LINE_BYTES = 48 };
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%ld %ld %ld\n", m->rows, m->cols,
            m->entries);
#pragma omp parallel for ordered schedule(static, 1)
    for (pith_index first = 0; first < m->entries; first += LINES) {
        char text[LINES * LINE_BYTES];
        size_t length = 0;
        for (pith_index line = first; line < first + LINES && line < m->entries; line++) {
            const pith_index k = scrambled ? scramble(line, m->entries) : line;
            length += (size_t)snprintf(text + length, LINE_BYTES, "%ld %d %.17g\n", row_of(m, k) + 1,
                                       m->columns[k] + 1, m->values[k]);
        }
#pragma omp ordered
        fwrite(text, 1, length, file);
    }
    return fflush(file) || ferror(file) ? FAILURE("cannot write the matrix to a temporary file") : DONE;
}

/* ---- Comparing ---- */

uint64_t fingerprint(const host_matrix *m, bool transposed)
{
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 256)
    for (pith_index row = 0; row < m->rows; row++) {
        for (pith_index k = m->offsets[row]; k < m->offsets[row + 1]; k++) {
            random_stream value;
            memcpy(&value.key, &m->values[k], sizeof value.key);
            const pith_index column = m->columns[k];
            sum += random_bits(value, transposed ? column * m->rows + row : row * m->cols + column);
        }
    }
    return sum;
}

outcome require_entries(const host_matrix *m, uint64_t expected)
{
    bool rising = m->offsets[0] == 0 && m->offsets[m->rows] == m->entries;
#pragma omp parallel for reduction(&& : rising)
    for (pith_index row = 0; row < m->rows; row++)
        rising = rising && m->offsets[row] <= m->offsets[row + 1];
    if (!rising)
        return FAILURE("the offsets do not rise from 0 to %ld", m->entries);
#pragma omp parallel for reduction(&& : rising) schedule(dynamic, 256)
    for (pith_index row = 0; row < m->rows; row++)
        for (pith_index k = m->offsets[row] + 1; k < m->offsets[row + 1]; k++)
            rising = rising && m->columns[k - 1] < m->columns[k];
    if (!rising)
        return FAILURE("a row is not sorted");
    return fingerprint(m, false) == expected ? DONE : FAILURE("the entries are not those of the matrix");
}
