/* Model matrices, made on the device. */
#include "sparse/build/generate.h"

#include "sparse/build/generate_kernels.h"
#include "sparse/matrix.h"

enum { DRAWS_PER_VERTEX = 16 };

/* The largest sizes whose rows fit in 31 bits. */
static const struct {
    const char *name;
    pith_index largest;
} generators[] = {[PITH_POISSON_2D] = {"poisson2d", 46340},
                  [PITH_POISSON_3D] = {"poisson3d", 1290},
                  [PITH_RMAT] = {"rmat", 30}};

/* In these two, the options have their type and their rows filled in. */
static pith_status make_poisson(pith_queue *queue, pith_grid grid, pith_index cols,
                                const pith_generator_options *part, pith_matrix **matrix)
{
    const pith_index rows = part->end_row - part->first_row;
    grid.first_row = (int32_t)part->first_row;
    grid.first_entry = pith_grid_entries_before(grid, grid.first_row);
    const pith_index entries = pith_grid_entries_before(grid, (int32_t)part->end_row) - grid.first_entry;
    PITH_TRY(pith_matrix_allocate(queue, rows, cols, entries, part->type, matrix));
    const pith_matrix_info *a = &(*matrix)->info;
    PITH_TRY(pith_grid_offsets(queue, pith_range(0, rows + 1), grid, a->offsets));
    PITH_TRY(pith_grid_columns(queue, pith_range(0, rows), grid, a->offsets, a->columns));
    return PITH_FOR_SCALAR(a->type, pith_grid_values, )(queue, pith_range(0, rows), grid, a->offsets,
                                                        a->columns, a->values);
}

static pith_status make_rmat(pith_queue *queue, int32_t scale, pith_index cols,
                             const pith_generator_options *part, pith_matrix **matrix)
{
    const pith_rmat rmat = {part->seed, scale, (int32_t)part->first_row, (int32_t)part->end_row};
    const pith_policy draws = pith_range(0, DRAWS_PER_VERTEX * cols);
    pith_index kept = DRAWS_PER_VERTEX * cols;
    if (part->partial)
        PITH_TRY(pith_count_edges(queue, draws, &kept, rmat));
    PITH_WORKSPACE(workspace, queue, {PITH_I32, kept}, {PITH_I32, kept}, {part->type, kept});
    pith_view *rows = &workspace.view[0], *columns = &workspace.view[1], *ones = &workspace.view[2];
    PITH_TRY(part->partial ? pith_select_edges(queue, draws, NULL, rmat, rows, columns)
                           : pith_draw_edges(queue, draws, rmat, rows, columns));
    PITH_TRY(pith_vector_fill(queue, ones, PITH_REAL(1)));
    return pith_matrix_from_triplets(queue, part->end_row - part->first_row, cols, rows, columns, ones,
                                     matrix);
}

pith_status pith_generator_rows(const char *caller, pith_generator generator, pith_index size,
                                pith_index *rows)
{
    if (generator < PITH_POISSON_2D || generator > PITH_RMAT)
        return pith_refuse("%s: there is no generator %d", caller, (int)generator);
    if (size < 0 || size > generators[generator].largest)
        return pith_refuse("%s: the size of %s must be 0 to %ld, not %ld", caller, generators[generator].name,
                           generators[generator].largest, size);
    *rows = generator == PITH_RMAT ? (pith_index)1 << size
                                   : size * size * (generator == PITH_POISSON_3D ? size : 1);
    return PITH_OK;
}

static pith_status complete_options(const char *caller, pith_index rows, pith_generator_options *options)
{
    if (!options->partial) {
        options->first_row = 0;
        options->end_row = rows;
    }
    if (options->first_row < 0 || options->first_row > options->end_row || options->end_row > rows)
        return pith_refuse("%s: rows [%ld, %ld) are not among the matrix's %ld", caller, options->first_row,
                           options->end_row, rows);
    options->type = options->type ? options->type : PITH_F64;
    return pith_check_value_type(caller, options->type);
}

pith_status pith_matrix_generate(pith_queue *queue, pith_generator generator, pith_index size,
                                 const pith_generator_options *options, pith_matrix **matrix)
{
    PITH_TRY(pith_check_result(__func__, matrix));
    if (!queue)
        return pith_refuse_null("the queue");
    PITH_TRY(pith_check_recordable(__func__, queue));
    pith_index order = 0;
    PITH_TRY(pith_generator_rows(__func__, generator, size, &order));
    const pith_grid grid = {.dimensions = generator == PITH_POISSON_3D ? 3 : 2, .side = (int32_t)size};
    pith_generator_options part = options ? *options : (pith_generator_options){0};
    PITH_TRY(complete_options(__func__, order, &part));
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(generator == PITH_RMAT ? make_rmat(queue, (int32_t)size, order, &part, &made)
                                    : make_poisson(queue, grid, order, &part, &made));
    return pith_matrix_publish(queue, &made, matrix);
}
