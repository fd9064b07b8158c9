/* Scenarios for the libraries: vectors, algorithms, matrices, graphs, solvers and files. */
#include "scenarios.h"

#include <pith/map.h>
#include <string.h>

enum { N = 101, LONG_ROW = 2100 };

/* Which would take many seconds over some of the kernels. */
static bool is_opencl_on_a_cpu(void)
{
    const pith_device_info *info = pith_device_describe(device);
    return strcmp(info->backend, "opencl") == 0 && !info->is_gpu;
}

static pith_view *part_of(pith_view *vector, pith_index begin, pith_index end)
{
    pith_view *part;
    MUST(pith_view_slice(vector, PITH_SLICES(pith_span(begin, end)), &part));
    return keep_view(part);
}

/* ---- Vectors and algorithms. Operands overlap, because that takes work space ---- */

void vector_updates(void)
{
    pith_view *all = random_vector(N + 2, 1), *v = part_of(all, 1, N + 1), *x = part_of(all, 0, N),
              *y = part_of(all, 2, N + 2), *single = zero_vector(PITH_F32, N);
    const pith_scalar a = PITH_REAL(0.5), b = PITH_REAL(2);
    TRY(pith_vector_scale_add2(queue, v, a, b, x, a, y));
    TRY(pith_vector_scale(queue, v, a));
    TRY(pith_vector_axpy(queue, v, a, x));
    TRY(pith_vector_scale_add(queue, v, a, y));
    TRY(pith_vector_scale_add_scale(queue, v, a, b, x));
    TRY(pith_vector_multiply(queue, v, x, y));
    TRY(pith_vector_power(queue, v, 0.3));
    TRY(pith_vector_convert(queue, single, v));
    TRY(pith_vector_copy_range(queue, v, 1, v, 0, 9));
    TRY(pith_vector_scale_add_scale_range(queue, v, 0, a, b, v, 1, 9));
    TRY(pith_vector_fill(queue, v, a));
}

void vector_permutations(void)
{
    pith_view *v = random_vector(N, 2), *x = random_vector(N, 1), *p = index_vector(N, 7, N);
    TRY(pith_vector_unpermute(queue, v, x, p));
    TRY(pith_vector_permute(queue, v, v, p));
}

void vector_reductions(void)
{
    WATCHED(pith_scalar, scalar);
    WATCHED(double, real);
    WATCHED(pith_loc_f64, largest);
    pith_view *x = random_vector(N, 2), *y = random_vector(N, 1), *one = zero_vector(PITH_F64, 1),
              *place = zero_vector(PITH_TYPE(pith_loc_f64), 1);
    TRY(pith_vector_dot(queue, &scalar, x, y));
    TRY(pith_vector_dot_into(queue, one, x, y));
    TRY(pith_vector_dotu(queue, &scalar, x, x));
    TRY(pith_vector_dotu_into(queue, one, x, x));
    TRY(pith_vector_norm(queue, &real, x));
    TRY(pith_vector_norm_into(queue, one, x));
    TRY(pith_vector_sum(queue, &scalar, x));
    TRY(pith_vector_sum_into(queue, one, x));
    TRY(pith_vector_abs_sum(queue, &real, y));
    TRY(pith_vector_abs_sum_into(queue, one, y));
    TRY(pith_vector_abs_max(queue, &largest, x));
    TRY(pith_vector_abs_max_into(queue, place, x));
}

void prefix_sums(void)
{
    pith_view *all = random_vector(N + 1, 1), *head = part_of(all, 0, N), *tail = part_of(all, 1, N + 1);
    TRY(pith_prefix_sum_inclusive(queue, tail, head));
    TRY(pith_prefix_sum_exclusive(queue, all, tail));
}

void random_numbers(void)
{
    pith_view *all = zero_vector(PITH_F64, N), *misaligned = part_of(all, 1, N);
    TRY_WRITING(misaligned, NULL, pith_random_fill_normal(queue, misaligned, 3, 4));
    TRY_WRITING(all, NULL, pith_random_fill_uniform(queue, all, 1, 2));
}

void sorts(void)
{
    const pith_index count = pith_device_describe(device)->host_memory ? 70000 : N;
    pith_view *keys = index_vector(count, 7, N), *values = index_vector(count, 5, 1 << 30);
    TRY_WRITING(keys, values, pith_sort_by_key(queue, keys, values));
    TRY_WRITING(values, NULL, pith_sort(queue, values));
}

void selections(void)
{
    WATCHED(pith_index, count);
    pith_view *keys = index_vector(N, 3, 7), *order = zero_vector(PITH_I32, N),
              *starts = zero_vector(PITH_I32, 8);
    pith_view *from = random_vector(N, 1), *to = zero_vector(PITH_F64, N), *keep = zero_vector(PITH_U8, N);
    MUST(pith_fill(queue, keep, PITH_U8, &(uint8_t){1}));
    TRY_WRITING(order, NULL, pith_select(queue, keep, order, &count));
    TRY_WRITING(order, NULL, pith_partition(queue, keep, order, &count));
    TRY_WRITING(order, starts, pith_group_by_key(queue, keys, starts, order));
    TRY(pith_gather(queue, to, from, order));
}

void maps(void)
{
    WATCHED(pith_index, keys);
    WATCHED(bool, was_full);
    pith_view *map, *values;
    MAKE(map, pith_map_create(device, "map", 5, &map));
    NEEDS_NO_MEMORY(pith_map_slots(map));
    MUST(pith_view_create(device, "values", PITH_F64, PITH_SHAPE(pith_map_slots(map)), &values));
    TRY(pith_map_grow(queue, &map, &values, 50));
    TRY(pith_map_count(queue, map, &keys, &was_full));
    TRY(pith_map_clear(queue, map));
    keep_view(map), keep_view(values);
}

/* ---- Matrices ---- */

static pith_matrix *poisson(void)
{
    pith_matrix *matrix;
    MUST(pith_matrix_generate(queue, PITH_POISSON_2D, 2, NULL, &matrix));
    return keep_matrix(matrix);
}

/* N x N, with unsorted rows and repeats. The last row has `longest` entries, and the others two. */
static pith_matrix *untidy(pith_index longest)
{
    int64_t offsets[N + 1];
    for (int64_t row = 0; row <= N; ++row)
        offsets[row] = row < N ? 2 * row : 2 * (row - 1) + longest;
    pith_view *starts = zero_vector(PITH_I64, N + 1);
    pith_matrix *matrix;
    MUST(pith_view_write(starts, PITH_I64, N + 1, offsets));
    pith_view *columns = index_vector(offsets[N], 37, N), *values = random_vector(offsets[N], 1);
    MUST(pith_matrix_wrap(queue, N, N, starts, columns, values, &matrix));
    return keep_matrix(matrix);
}

void making_matrices(void)
{
    static const int64_t offsets[] = {0, 2, 3};
    static const int32_t columns[] = {1, 0, 1};
    static const double values[] = {1, 2, 3};
    pith_view *rows = index_vector(N, 3, 7), *cols = index_vector(N, 2, 5), *terms = random_vector(N, 2);
    pith_matrix *a, *b;
    const pith_matrix_info *info;
    MAKE_MATRIX(a, pith_matrix_create(queue, 2, 2, offsets, columns, PITH_F64, values, &a));
    NEEDS_NO_MEMORY((pith_matrix_release(pith_matrix_retain(a)), info = pith_matrix_describe(a)));
    MAKE_MATRIX(b, pith_matrix_wrap(queue, 2, 2, info->offsets, info->columns, NULL, &b));
    MAKE_MATRIX(b, pith_matrix_copy(queue, a, &b));
    MAKE_MATRIX(b, pith_matrix_from_triplets(queue, 7, 5, rows, cols, terms, &b));
}

void generated_matrices(void)
{
    const pith_generator_options part = {.partial = !is_opencl_on_a_cpu(),
                                         .end_row = is_opencl_on_a_cpu() ? 0 : 5};
    pith_matrix *a;
    MAKE_MATRIX(a, pith_matrix_generate(queue, PITH_POISSON_3D, 2, NULL, &a));
    MAKE_MATRIX(a, pith_matrix_generate(queue, PITH_RMAT, 3, &part, &a));
}

void products(void)
{
    pith_matrix *a = untidy(5);
    pith_view *x = random_vector(N, 1), *y = random_vector(N, 2);
    TRY(pith_matrix_multiply(queue, PITH_REAL(2), a, x, PITH_REAL(3), y));
}

/* And with so many columns that it packs x, except where a CPU plays a GPU, which would take too long. */
void products_with_long_rows(void)
{
    const pith_device_info *info = pith_device_describe(device);
    const pith_index cols = info->host_memory || info->is_gpu ? 140000 : N;
    const pith_matrix_info *narrow = pith_matrix_describe(untidy(LONG_ROW));
    pith_view *x = zero_vector(PITH_F64, cols), *y = random_vector(N, 2);
    pith_matrix *a;
    MUST(pith_vector_fill(queue, x, PITH_REAL(1)));
    MUST(pith_matrix_wrap(queue, N, cols, narrow->offsets, narrow->columns, narrow->values, &a));
    keep_matrix(a);
    TRY_WRITING(y, NULL, pith_matrix_multiply(queue, PITH_REAL(2), a, x, PITH_REAL(3), y));
}

void transposed_products(void)
{
    pith_matrix *a = untidy(5), *transpose;
    pith_view *x = random_vector(N, 1), *y = random_vector(N, 2);
    TRY(pith_matrix_multiply_transposed(queue, PITH_REAL(2), a, x, PITH_REAL(3), y));
    MAKE_MATRIX(transpose, pith_matrix_transpose(queue, a, &transpose));
}

/* A failure leaves each entry in its row, so nothing is put back before the repeat. */
void sorted_rows(void)
{
    pith_matrix *a;
    MUST(pith_matrix_copy(queue, untidy(LONG_ROW), &a));
    TRY(pith_matrix_sort_rows(queue, a));
    keep_matrix(a);
}

void merged_rows(void)
{
    pith_matrix *a = untidy(N + 5), *merged;
    MAKE_MATRIX(merged, pith_matrix_merge_duplicates(queue, a, &merged));
}

void permuted_matrices(void)
{
    pith_matrix *a = poisson(), *permuted;
    pith_view *p = index_vector(4, 3, 4);
    MAKE_MATRIX(permuted, pith_matrix_permute(queue, a, p, &permuted));
    MAKE_MATRIX(permuted, pith_matrix_unpermute(queue, a, p, &permuted));
}

void inspected_matrices(void)
{
    WATCHED(pith_matrix_structure, structure);
    pith_matrix *a = untidy(5);
    pith_view *diagonal = zero_vector(PITH_F64, N);
    TRY(pith_matrix_diagonal(queue, a, diagonal));
    TRY(pith_matrix_get_structure(queue, a, &structure));
}

/* ---- Graphs ---- */

void reverse_maps(void)
{
    pith_view *targets = index_vector(N, 3, 7);
    pith_matrix *lists;
    MAKE_MATRIX(lists, pith_graph_reverse_map(queue, targets, 9, &lists));
}

void colorings(void)
{
    WATCHED(pith_index, count);
    pith_matrix *graph = poisson();
    pith_view *colors = zero_vector(PITH_I32, 4);
    TRY(pith_graph_count_conflicts(queue, graph, colors, &count));
    TRY_WRITING(colors, NULL, pith_graph_color(queue, graph, colors, &count));
}

/* ---- Solvers ---- */

static void solve_and_destroy(pith_solver *solver)
{
    pith_view *b = random_vector(4, 1), *x = zero_vector(PITH_F64, 4);
    pith_solver_result result;
    TRY_WRITING(x, NULL, pith_solver_solve(queue, solver, b, x, &result));
    NEEDS_NO_MEMORY((pith_stop_name(result.stop), pith_solver_destroy(solver)));
}

static void solve_with(pith_method method, pith_preconditioner preconditioner)
{
    const pith_solver_options options = {method, preconditioner, .rtol = 0.1};
    pith_matrix *a = poisson();
    pith_solver *solver;
    MAKE(solver, pith_solver_create(queue, a, &options, &solver));
    solve_and_destroy(solver);
}

void cg_with_jacobi(void)
{
    solve_with(PITH_CG, PITH_JACOBI);
}

void bicgstab_with_sgs(void)
{
    solve_with(PITH_BICGSTAB, is_opencl_on_a_cpu() ? PITH_JACOBI : PITH_SGS);
}

void solvers_that_factor(void)
{
    solve_with(PITH_AUTO_METHOD, PITH_AUTO_PRECONDITIONER);
    if (!is_opencl_on_a_cpu())
        solve_with(PITH_MINRES, PITH_IC);
}

void multigrid(void)
{
    enum { SIDE = 14, ROWS = SIDE * SIDE };
    const bool is_brief = is_opencl_on_a_cpu();
    const pith_solver_options options = {PITH_CG, is_brief ? PITH_JACOBI : PITH_AMG, .rtol = 0.5,
                                         .block_size = 2};
    pith_matrix *a;
    pith_solver *solver;
    pith_view *b, *x, *r = random_vector(ROWS, 2), *z = zero_vector(PITH_F64, ROWS);
    MUST(pith_matrix_generate(queue, PITH_POISSON_2D, SIDE, NULL, &a));
    MUST(pith_view_reinterpret(random_vector(ROWS, 1), PITH_F64, PITH_SHAPE(ROWS, 1), &b));
    MUST(pith_view_reinterpret(zero_vector(PITH_F64, ROWS), PITH_F64, PITH_SHAPE(ROWS, 1), &x));
    keep_view(b), keep_view(x), keep_matrix(a);
    MAKE(solver, pith_solver_create(queue, a, &options, &solver));
    TRY(pith_solver_refresh(queue, solver));
    TRY_WRITING(x, NULL, pith_solver_solve_many(queue, solver, b, x, NULL));
    TRY_WRITING(z, NULL, pith_solver_precondition(queue, solver, r, z));
    TRY_WRITING(z, NULL, pith_solver_apply(solver, queue, r, z));
    NEEDS_NO_MEMORY(
        (pith_method_name(PITH_CG), pith_preconditioner_name(PITH_AMG), pith_solver_destroy(solver)));
}

static pith_view *values_of(const pith_matrix *matrix)
{
    return pith_matrix_describe(matrix)->values;
}

void matrix_algebra(void)
{
    pith_matrix *a = poisson(), *product, *sum, *ap, *rap, *map;
    const pith_scalar one = PITH_REAL(1);
    MAKE_MATRIX(product, pith_matrix_product(queue, a, a, &product));
    TRY_WRITING(values_of(product), NULL, pith_matrix_product_values(queue, a, a, product));
    MAKE_MATRIX(sum, pith_matrix_sum(queue, one, a, one, product, &sum));
    TRY_WRITING(values_of(sum), NULL, pith_matrix_sum_values(queue, one, a, one, product, sum));
    MAKE_MATRIX(rap, pith_matrix_triple_product(queue, a, a, a, &ap, &rap));
    keep_matrix(ap);
    TRY_WRITING(values_of(ap), values_of(rap), pith_matrix_triple_product_values(queue, a, a, a, ap, rap));
    pith_view *indices = index_vector(4, 1, 4), *b = random_vector(4, 1), *x = zero_vector(PITH_F64, 4),
              *columns[2];
    MAKE_MATRIX(map, pith_matrix_map_triplets(queue, a, indices, indices, &map));
    TRY(pith_graph_order_rcm(queue, a, indices));
    for (int k = 0; k < 2; ++k)
        MUST(pith_view_reinterpret(k ? x : b, PITH_F64, PITH_SHAPE(4, 1), &columns[k]));
    keep_view(columns[0]), keep_view(columns[1]);
    TRY(pith_matrix_multiply_many(queue, one, a, columns[0], PITH_REAL(0), columns[1]));
    TRY(pith_matrix_refill(queue, a, map, b));
    pith_triangle *triangle;
    MAKE(triangle, pith_triangle_create(queue, a, PITH_LOWER, &triangle));
    TRY_WRITING(x, NULL, pith_triangle_solve(queue, triangle, b, x));
    NEEDS_NO_MEMORY(pith_triangle_destroy(triangle));
}

static pith_status apply(void *matrix, pith_queue *on, pith_view *x, pith_view *y)
{
    return pith_matrix_multiply(on, PITH_REAL(1), matrix, x, PITH_REAL(0), y);
}

void gmres_on_an_operator(void)
{
    const pith_operator a = {PITH_F64, 4, apply, .context = poisson()};
    const pith_solver_options options = {PITH_GMRES, .rtol = 0.1, .restart = 2};
    pith_solver *solver;
    MAKE(solver, pith_solver_create_operator(queue, &a, &options, &solver));
    solve_and_destroy(solver);
}

/* ---- Files ---- */

void matrix_files(void)
{
    pith_matrix *a = untidy(N + 5), *read;
    file_in_memory plain = open_in_memory();
    TRY(pith_matrix_market_write(queue, plain.stream, a));
    MAKE_MATRIX(read, pith_matrix_market_read(queue, plain.path, NULL, &read));
}

/* Long enough that zlib needs its window. */
void vector_files(void)
{
    pith_view *v = random_vector(8000, 2), *read;
    file_in_memory plain = open_in_memory();
    TRY(pith_matrix_market_write_vector(queue, plain.stream, v));
    const file_in_memory packed = gzipped(plain);
    MAKE_VIEW(read, pith_matrix_market_read_vector(queue, packed.path, NULL, &read));
}
