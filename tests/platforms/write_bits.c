/* Usage: write_bits FOLDER [hostile]
 *
 * Computes on the default device what docs/reproducibility.md says is the same on every processor, and writes
 * each result's bytes to a file of its own, for comparing with another build's. `hostile` sets a
 * floating-point environment that must change nothing. It exits with 77 if the device is absent. */
#include "../support/hostile.h"
#include "bits_kernels.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* N spans many chunks of a reduction, and ends inside a vector register. */
enum { N = 100003, SIDE = 23, ROWS = SIDE * SIDE, SEED = 7 };

static pith_device *device;
static pith_queue *queue;

static void require(pith_status status)
{
    if (status) {
        fprintf(stderr, "write_bits: %s\n", pith_error_message());
        exit(EXIT_FAILURE);
    }
}

/* The file's name ends with the type that the result was computed in. */
static void save(const char *name, pith_type type, const void *bytes, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", name, pith_type_name(type));
    FILE *file = fopen(path, "wbx");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static void save_view(const char *name, pith_view *view)
{
    const pith_view_info *info = pith_view_describe(view);
    const size_t size = (size_t)(info->count * pith_type_size(info->type));
    void *bytes = malloc(size);
    require(pith_view_read(view, info->type, info->count, bytes));
    save(name, info->type, bytes, size);
    free(bytes);
}

static pith_view *zeros(pith_type type, pith_index count)
{
    pith_view *view;
    require(pith_view_create(device, "bits", type, PITH_SHAPE(count), &view));
    return view;
}

static pith_view *normal(pith_type type, pith_index count, uint64_t stream)
{
    pith_view *view = zeros(type, count);
    require(pith_random_fill_normal(queue, view, SEED, stream));
    return view;
}

static bool is_complex(pith_type type)
{
    return type == PITH_CF32 || type == PITH_CF64;
}

static pith_scalar factor(pith_type type, double re, double im)
{
    return PITH_COMPLEX(re, is_complex(type) ? im : 0);
}

typedef pith_status launcher(pith_queue *, pith_policy, pith_view *, pith_view *, pith_view *);
#define BY_TYPE(name, twin)                                                      \
    (launcher *const[])                                                          \
    {                                                                            \
        name##_f32##twin, name##_f64##twin, name##_cf32##twin, name##_cf64##twin \
    }

static void kernels(pith_type type, pith_view *x, pith_view *y)
{
    const pith_type k = type - PITH_F32;
    const pith_policy all = pith_range(0, N), grid = pith_range_2d(0, 301, 0, 203);
    const struct {
        const char *name;
        launcher *launch;
        pith_policy policy;
        pith_index results;
    } launches[] = {
        {"arithmetic", BY_TYPE(arithmetic, )[k], all, N},
        {"range_sum", BY_TYPE(sum, _into)[k], all, 1},
        {"range_product", BY_TYPE(product, _into)[k], all, 1},
        {"grid_sum", BY_TYPE(sum_2d, _into)[k], grid, 1},
        {"tiled_sum", BY_TYPE(sum_2d, _into)[k], pith_tiled_2d(grid, 7, 33), 1},
        {"league_sum", BY_TYPE(sum_teams, _into)[k], pith_league(1001, PITH_AUTO), 1},
    };
    for (size_t n = 0; n < sizeof launches / sizeof *launches; ++n) {
        pith_view *z = zeros(type, launches[n].results);
        require(launches[n].launch(queue, launches[n].policy, z, x, y));
        save_view(launches[n].name, z);
        pith_view_release(z);
    }
}

static void vectors(pith_type type, pith_view *x, pith_view *y)
{
    pith_view *v = normal(type, N, 2);
    const pith_scalar a = factor(type, 0.3, -0.7), b = factor(type, -1.1, 0.9), c = factor(type, 0.6, 1.3);
    require(pith_vector_scale(queue, v, a));
    save_view("scale", v);
    require(pith_vector_axpy(queue, v, a, x));
    save_view("axpy", v);
    require(pith_vector_scale_add2(queue, v, a, b, x, c, y));
    save_view("scale_add2", v);
    require(pith_vector_multiply(queue, v, x, y));
    save_view("multiply", v);
    const bool single = type == PITH_F32 || type == PITH_CF32;
    require(pith_vector_scale(queue, v, PITH_REAL(single ? 0x1.3p-126 : 0x1.3p-1022)));
    save_view("subnormal", v);
    pith_view_release(v);

    pith_scalar sums[3];
    double norms[2];
    require(pith_vector_dot(queue, &sums[0], x, y));
    require(pith_vector_dotu(queue, &sums[1], x, y));
    require(pith_vector_sum(queue, &sums[2], x));
    require(pith_vector_norm(queue, &norms[0], x));
    require(pith_vector_abs_sum(queue, &norms[1], x));
    save("sums", type, sums, sizeof sums);
    save("norms", type, norms, sizeof norms);
}

static void solves(pith_type type, pith_matrix *matrix, pith_view *b)
{
    static const struct {
        const char *name;
        pith_solver_options options;
    } solvers[] = {
        {"cg", {.method = PITH_CG, .preconditioner = PITH_JACOBI, .rtol = 1e-4}},
        {"bicgstab", {.method = PITH_BICGSTAB, .preconditioner = PITH_SGS, .rtol = 1e-4}},
        {"gmres", {.method = PITH_GMRES, .preconditioner = PITH_NO_PRECONDITIONER, .rtol = 1e-4}},
        {"multigrid", {.method = PITH_MINRES, .preconditioner = PITH_AMG, .rtol = 1e-4}},
    };
    for (size_t k = 0; k < sizeof solvers / sizeof *solvers; ++k) {
        pith_solver *solver;
        pith_view *x = zeros(type, ROWS);
        require(pith_solver_create(queue, matrix, &solvers[k].options, &solver));
        require(pith_solver_solve(queue, solver, b, x, NULL));
        save_view(solvers[k].name, x);
        pith_solver_destroy(solver);
        pith_view_release(x);
    }
}

static void through_a_file(pith_type type, const pith_matrix *matrix)
{
    char path[64];
    snprintf(path, sizeof path, "text.%s", pith_type_name(type));
    FILE *file = fopen(path, "wx");
    require(pith_matrix_market_write(queue, file, matrix));
    fclose(file);
    pith_matrix *read;
    require(pith_matrix_market_read(queue, path, &(pith_matrix_market_options){.type = type}, &read));
    save_view("read_values", pith_matrix_describe(read)->values);
    pith_matrix_release(read);
}

static void matrices(pith_type type)
{
    pith_matrix *matrix;
    pith_view *x = normal(type, ROWS, 3), *y = normal(type, ROWS, 4);
    require(
        pith_matrix_generate(queue, PITH_POISSON_2D, SIDE, &(pith_generator_options){.type = type}, &matrix));
    solves(type, matrix, x);

    /* The Laplacian's own values would make every product exact. */
    require(pith_random_fill_normal(queue, pith_matrix_describe(matrix)->values, SEED, 5));
    const pith_scalar alpha = factor(type, 0.3, -0.7), beta = factor(type, -1.1, 0.9);
    require(pith_matrix_multiply(queue, alpha, matrix, x, beta, y));
    save_view("matrix_product", y);
    require(pith_matrix_multiply_transposed(queue, alpha, matrix, x, beta, y));
    save_view("transposed_product", y);
    through_a_file(type, matrix);
    pith_matrix_release(matrix);
    pith_view_release(x);
    pith_view_release(y);
}

static void reals(pith_type type, pith_view *x, pith_view *y)
{
    pith_view *rows, *z = zeros(type, N);
    require(pith_view_create(device, "rows", type, PITH_SHAPE(FUNCTIONS, N), &rows));
    require((type == PITH_F32 ? functions_f32 : functions_f64)(queue, pith_range(0, N), rows, x, y));
    save_view("functions", rows);
    pith_view_release(rows);
    require(pith_prefix_sum_inclusive(queue, z, x));
    save_view("prefix_sum", z);
    require(pith_copy(queue, z, x));
    require(pith_sort(queue, z));
    save_view("sorted", z);
    pith_view_release(z);
}

static void characters(void)
{
    pith_view *x = zeros(PITH_I32, N), *z = zeros(PITH_I32, N);
    require(pith_random_fill_uniform(queue, x, SEED, 6));
    require(narrow(queue, pith_range(0, N), z, x));
    save_view("narrowed", z);
    pith_view_release(x);
    pith_view_release(z);
}

int main(int argc, char **argv)
{
    if (argc < 2 || chdir(argv[1]) != 0) {
        fputs("Usage: write_bits FOLDER [hostile]; the folder must exist\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc > 2 && strcmp(argv[2], "hostile") == 0)
        become_hostile();
    const int flags = fetestexcept(FE_ALL_EXCEPT);
    const pith_status opened = pith_device_open(NULL, &device);
    if (opened == PITH_ERROR_UNAVAILABLE)
        return 77;
    require(opened);
    queue = pith_device_queue(device);
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        pith_view *x = normal(type, N, 0), *y = normal(type, N, 1);
        save_view("normal", x);
        kernels(type, x, y);
        vectors(type, x, y);
        matrices(type);
        if (!is_complex(type))
            reals(type, x, y);
        pith_view_release(x);
        pith_view_release(y);
    }
    characters();
    pith_device_close(device);
    if (fetestexcept(FE_ALL_EXCEPT) != flags) {
        fputs("write_bits: the library changed the exception flags\n", stderr);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
