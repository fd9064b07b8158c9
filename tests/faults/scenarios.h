/* Between them, the scenarios attempt every function of the API. Each is short, since a sweep takes time in
 * the square of its length. */
#ifndef PITH_TESTS_FAULTS_SCENARIOS_H
#define PITH_TESTS_FAULTS_SCENARIOS_H

#include "inputs.h"

/* clang-format off */
#define RUNTIME_SCENARIOS(X)                                                                               \
    X(devices_and_queues) X(views) X(copies) X(launches) X(a_long_league) X(first_launch_that_loads)       \
    X(first_launch_that_compiles) X(the_default_device) X(cuda_objects) X(parts_of_views) X(sequences)

#define ALGEBRA_SCENARIOS(X)                                                                               \
    X(vector_updates) X(vector_permutations) X(vector_reductions) X(prefix_sums) X(random_numbers) X(sorts)\
    X(making_matrices) X(generated_matrices) X(products) X(products_with_long_rows) X(transposed_products) \
    X(sorted_rows) X(merged_rows) X(permuted_matrices) X(inspected_matrices) X(reverse_maps) X(colorings)  \
    X(cg_with_jacobi) X(bicgstab_with_sgs) X(gmres_on_an_operator) X(solvers_that_factor) X(multigrid) \
    X(matrix_algebra) X(matrix_files) X(vector_files) X(selections) X(maps)
/* clang-format on */

/* These need a process for each pass. */
#define PROFILING_SCENARIOS(X) X(profiles) X(traces)

#define DECLARE_SCENARIO(name) void name(void);
RUNTIME_SCENARIOS(DECLARE_SCENARIO)
PROFILING_SCENARIOS(DECLARE_SCENARIO)
ALGEBRA_SCENARIOS(DECLARE_SCENARIO)

#endif
