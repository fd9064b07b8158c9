#include "grid_kernels.h"
#include "ranks.h"

#include <pith/mpi_grid.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct layout {
    pith_shape cells;
    pith_mpi_grid_options options;
} layout;

/* Among them are ghosts wider than a neighbour or than the grid, and ranks that own nothing. */
static const layout layouts[] = {
    {{2, {37, 300}}, {.ghosts = {1, 1}}},
    {{2, {16, 520}}, {{2, 3}, {true, true}, .ranks = {1}}},
    {{2, {35, 5}}, {{11, 7}, .periodic = {true, true}}},
    {{2, {33, 129}}, {{9, 2}, .periodic = {false, true}}},
    {{2, {3, 2}}, {{1, 0}, .periodic = {true, false}}},
    {{3, {9, 13, 70}}, {{1, 2, 1}, .periodic = {true, false, true}}},
    {{3, {4, 3, 200}}, {{1, 1, 2}, .periodic = {false, true, true}}},
};

static pith_mpi_grid *grid_on(MPI_Comm comm, const layout *l)
{
    pith_mpi_grid *grid;
    assert_ok(pith_mpi_grid_create(comm, l->cells, &l->options, &grid));
    return grid;
}

static pith_view *field_of(pith_mpi_grid *grid, int components)
{
    pith_view *field;
    assert_ok(pith_mpi_field_create(test_device, "field", PITH_F64, components, grid, &field));
    return test_keep(field);
}

/* The interior, and `margin` times the ghosts. */
static pith_policy range_of(const layout *l, int margin)
{
    pith_index begin[3], end[3];
    for (int d = 0; d < 3; ++d) {
        begin[d] = (1 - margin) * l->options.ghosts[d];
        end[d] = l->cells.extent[d] + (1 + margin) * l->options.ghosts[d];
    }
    return l->cells.rank == 2 ? pith_range_2d(begin[0], end[0], begin[1], end[1])
                              : pith_range_3d(begin[0], end[0], begin[1], end[1], begin[2], end[2]);
}

static pith_index wrapped(const layout *l, int d, pith_index index)
{
    const pith_index n = l->cells.extent[d], ghosts = l->options.ghosts[d];
    return l->options.periodic[d] ? ((index - ghosts) % n + n) % n + ghosts : index;
}

/* A plane's mark has its component in place of a first index. */
static void assert_marks(const layout *l, const pith_mpi_grid *grid, pith_view *field, int first_component)
{
    const pith_shape held = pith_view_describe(field)->shape;
    const double *values = test_read(field);
    for (pith_index cell = 0; cell < pith_view_describe(field)->count; ++cell) {
        pith_index at[3] = {0}, rest = cell;
        for (int d = l->cells.rank - 1, axis = held.rank - 1; d >= 0; rest /= held.extent[axis--], --d) {
            const pith_index first =
                pith_max(pith_mpi_grid_describe(grid)->begin[d] - l->options.ghosts[d], 0);
            at[d] = wrapped(l, d, first + rest % held.extent[axis]);
        }
        assert_same(values[cell], l->cells.rank == 3 ? mark_of(at[0], at[1], at[2])
                                                     : mark_of(first_component + rest, at[0], at[1]));
    }
}

static void grid_exchanges_bring_each_held_cell(void **state)
{
    (void)state;
    for (const layout *l = layouts; l < layouts + COUNT(layouts); ++l) {
        pith_mpi_grid *grid = grid_on(WORLD, l);
        const bool is_flat = l->cells.rank == 2;
        pith_view *fields[] = {field_of(grid, 0), field_of(grid, 2)};
        const pith_policy own = pith_mpi_grid_range(grid, range_of(l, 1), 0);
        pith_mpi_exchange *exchange;
        assert_ok(pith_mpi_exchange_create(test_queue, grid, 1 + is_flat, fields, &exchange));
        assert_ok(is_flat ? mark_planes(test_queue, own, fields[1], fields[0])
                          : mark_volume(test_queue, own, fields[0]));
        test_traffic = (traffic){0};
        assert_ok(pith_mpi_exchange_begin(test_queue, exchange));
        assert_ok(pith_mpi_exchange_end(exchange));
        assert_int_equal(test_traffic.sends, __builtin_popcount(test_traffic.receivers));
        assert_ok(pith_mpi_fence(test_queue, pith_mpi_grid_describe(grid)->partition));
        assert_marks(l, grid, fields[0], 2);
        if (is_flat)
            assert_marks(l, grid, fields[1], 0);
        pith_mpi_grid_release(grid);
        pith_mpi_exchange_destroy(exchange);
    }
}

static void grid_interiors_and_rims_cover_each_cell_once(void **state)
{
    (void)state;
    for (const layout *l = layouts; l < layouts + 4; ++l) {
        pith_mpi_grid *grid = grid_on(WORLD, l);
        pith_view *from = field_of(grid, 0), *in_parts = field_of(grid, 0), *at_once = field_of(grid, 0);
        const pith_policy interior = range_of(l, 0);
        pith_mpi_exchange *exchange;
        assert_ok(pith_mpi_exchange_create(test_queue, grid, 1, &from, &exchange));
        assert_ok(mark_planes(test_queue, pith_mpi_grid_range(grid, interior, 0), field_of(grid, 2), from));
        assert_ok(pith_mpi_exchange_begin(test_queue, exchange));
        assert_ok(add_corners(test_queue, pith_mpi_grid_range(grid, interior, -1), from, in_parts));
        assert_ok(pith_mpi_exchange_end(exchange));
        for (int side = 0; side < 4; ++side)
            assert_ok(add_corners(test_queue, pith_mpi_grid_rim(grid, interior, 1, side), from, in_parts));
        assert_ok(add_corners(test_queue, pith_mpi_grid_range(grid, interior, 0), from, at_once));
        assert_equal_views(in_parts, at_once);
        pith_mpi_exchange_destroy(exchange);
        pith_mpi_grid_release(grid);
    }
}

static double total_on(MPI_Comm comm, const layout *l)
{
    pith_mpi_grid *grid = grid_on(comm, l);
    double sum;
    int64_t count;
    assert_ok((l->cells.rank == 2 ? total_plane : total_volume)(
        test_queue, pith_mpi_grid_range(grid, range_of(l, 0), 0), &sum, &count));
    assert_int_equal(count, l->cells.extent[0] * l->cells.extent[1] * pith_max(l->cells.extent[2], 1));
    pith_mpi_grid_release(grid);
    return sum;
}

static void grid_reductions_have_the_bits_of_one_rank(void **state)
{
    (void)state;
    for (const layout *l = layouts; l < layouts + COUNT(layouts); ++l)
        assert_same(total_on(WORLD, l), total_on(MPI_COMM_SELF, l));
    for (pith_index tiles = 1; tiles < 14; ++tiles) {
        const layout tall = {{2, {8 * tiles - 3, 140}}, {.ranks = {0, 1}}},
                     wide = {{2, {9, 128 * tiles}}, {.ranks = {1}}};
        assert_same(total_on(WORLD, &tall), total_on(MPI_COMM_SELF, &tall));
        assert_same(total_on(WORLD, &wide), total_on(MPI_COMM_SELF, &wide));
    }
}

/* ---- Files ---- */

typedef struct {
    char text[64];
} file_name;

static file_name shared_name(void)
{
    file_name name = {"/tmp/pith-field-XXXXXX"};
    if (test_rank == 0)
        assert_int_equal(close(mkstemp(name.text)), 0);
    MPI_Bcast(&name, sizeof name, MPI_BYTE, 0, WORLD);
    return name;
}

static void remove_shared(const file_name *name)
{
    MPI_Barrier(WORLD);
    if (test_rank == 0)
        assert_int_equal(unlink(name->text), 0);
}

static pith_view *marked_field(const layout *l, pith_mpi_grid *grid)
{
    pith_view *field = field_of(grid, l->cells.rank == 2 ? 2 : 0);
    const pith_policy own = pith_mpi_grid_range(grid, range_of(l, 0), 0);
    assert_ok(l->cells.rank == 2 ? mark_planes(test_queue, own, field, field_of(grid, 0))
                                 : mark_volume(test_queue, own, field));
    return field;
}

static void assert_reads_marks(const layout *l, pith_mpi_grid *grid, const char *path)
{
    pith_view *field = field_of(grid, l->cells.rank == 2 ? 2 : 0);
    assert_ok(pith_mpi_field_read(test_queue, grid, path, field));
    assert_equal_views(field, marked_field(l, grid));
}

static void grid_files_open_on_another_number_of_ranks(void **state)
{
    (void)state;
    const file_name name = shared_name();
    for (const layout *l = layouts; l < layouts + COUNT(layouts); ++l) {
        pith_mpi_grid *all = grid_on(WORLD, l), *alone = grid_on(MPI_COMM_SELF, l);
        assert_ok(pith_mpi_field_write(test_queue, all, name.text, marked_field(l, all)));
        assert_reads_marks(l, alone, name.text);
        MPI_Barrier(WORLD);
        if (IS_LAST)
            assert_ok(pith_mpi_field_write(test_queue, alone, name.text, marked_field(l, alone)));
        MPI_Barrier(WORLD);
        assert_reads_marks(l, all, name.text);
        pith_mpi_grid_release(all);
        pith_mpi_grid_release(alone);
    }
    remove_shared(&name);
}

/* The first layout's marks, but for `missing` of them, big-endian and with the first index fastest. */
static void write_foreign_file(const char *path, int missing)
{
    if (test_rank == 0) {
        FILE *file = fopen(path, "w");
        fwrite("\x93NUMPY\1\0\x76\0", 1, 10, file);
        fprintf(file, "%-117s\n", "{'descr': '>f8', 'fortran_order': True, 'shape': (2, 37, 300), }");
        for (int k = 0; k < 2 * 37 * 300 - missing; ++k) {
            union {
                double real;
                uint64_t bits;
            } mark = {mark_of(k % 2, 1 + k / 2 % 37, 1 + k / 74)};
            fwrite(&(uint64_t){__builtin_bswap64(mark.bits)}, 8, 1, file);
        }
        assert_int_equal(fclose(file), 0);
    }
}

static void grid_files_may_have_either_order_and_must_fit(void **state)
{
    (void)state;
    const file_name name = shared_name();
    pith_mpi_grid *grid = grid_on(WORLD, layouts);
    pith_view *kept = marked_field(layouts, grid);
    assert_all_fail(PITH_ERROR_FILE, pith_mpi_field_read(test_queue, grid, name.text, kept), name.text);
    write_foreign_file(name.text, 0);
    assert_reads_marks(layouts, grid, name.text);
    assert_all_fail(PITH_ERROR_FILE, pith_mpi_field_read(test_queue, grid, name.text, field_of(grid, 3)),
                    "has shape (2, 37, 300), but field must have (3, 37, 300)");
    write_foreign_file(name.text, 1);
    assert_all_fail(PITH_ERROR_FILE, pith_mpi_field_read(test_queue, grid, name.text, kept), name.text);
    assert_all_fail(PITH_ERROR_FILE, pith_mpi_field_write(test_queue, grid, "/tmp", kept),
                    "not a regular file");
    assert_equal_views(kept, marked_field(layouts, grid));
    pith_mpi_grid_release(grid);
    remove_shared(&name);
}

static void grid_mistakes_fail_on_all_ranks(void **state)
{
    (void)state;
    pith_mpi_grid *grid;
    pith_mpi_exchange *exchange;
    double sum;
    int64_t count;
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_grid_create(WORLD, PITH_SHAPE(9), NULL, &grid), "2 or 3");
    assert_all_fail(
        PITH_ERROR_ARGUMENT,
        pith_mpi_grid_create(WORLD, PITH_SHAPE(9, 9), &(pith_mpi_grid_options){.ranks = {7}}, &grid),
        "multiply to");
    if (test_ranks > 1)
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        pith_mpi_grid_create(WORLD, PITH_SHAPE(9, 9 + IS_LAST), NULL, &grid),
                        "the number of cells");
    grid = grid_on(WORLD, layouts);
    pith_view *field = IS_LAST ? test_view(PITH_F64, PITH_SHAPE(2, 2), NULL) : NULL,
              *right = field_of(grid, 0);
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_exchange_create(test_queue, grid, 1, field ? &field : &right, &exchange),
                    "not a field of this grid");
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    total_plane(test_queue, pith_mpi_grid_range(grid, range_of(layouts, 0), 1), &sum, &count),
                    "a reach of 0");
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    total_plane(test_queue, pith_mpi_grid_range(grid, range_of(layouts, 1), 0), &sum, &count),
                    "where the interior does");
    pith_mpi_grid_release(grid);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(grid_exchanges_bring_each_held_cell),
    cmocka_unit_test(grid_interiors_and_rims_cover_each_cell_once),
    cmocka_unit_test(grid_reductions_have_the_bits_of_one_rank),
    cmocka_unit_test(grid_files_open_on_another_number_of_ranks),
    cmocka_unit_test(grid_files_may_have_either_order_and_must_fit),
    cmocka_unit_test(grid_mistakes_fail_on_all_ranks),
};

const test_group grid_tests = {tests, COUNT(tests)};
