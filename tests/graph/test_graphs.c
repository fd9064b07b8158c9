/* Reverse maps and colourings. */
#include "sparse/matrices.h"

static void assert_reverse_map(pith_index elements, pith_index groups, pith_index used)
{
    uint64_t seed = (uint64_t)groups;
    int32_t *targets = test_zeros(elements, sizeof *targets);
    const test_matrix pairs = {groups, elements, elements, test_zeros(elements, sizeof(test_entry))};
    for (int32_t i = 0; i < elements; ++i) {
        targets[i] = (int32_t)(test_draw(&seed, used) * (groups / used));
        pairs.entry[i] = (test_entry){.row = targets[i], .column = i};
    }
    pith_matrix *lists;
    assert_ok(pith_graph_reverse_map(test_queue, test_view(PITH_I32, PITH_SHAPE(elements), targets), groups,
                                     &lists));
    assert_matrix(test_keep_matrix(lists), 0, test_sorted(pairs));
}

static void a_reverse_map_lists_each_element_once_in_order(void **state)
{
    (void)state;
    const pith_index many = test_is_quick() ? 100000 : 3000;
    assert_reverse_map(0, 0, 0);
    assert_reverse_map(0, 4, 0);
    assert_reverse_map(5, 1, 1);
    assert_reverse_map(many, 3, 3);
    assert_reverse_map(many, many, 2);
    assert_reverse_map(many, 3 * many, many);
}

static void a_stray_target_is_refused(void **state)
{
    (void)state;
    pith_matrix *lists;
    pith_view *targets = test_view(PITH_I32, PITH_SHAPE(4), (int32_t[]){0, 3, -1, 1});
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_reverse_map(test_queue, targets, 3, &lists),
                 "targets[1] is 3, outside [0, 3)");
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_reverse_map(test_queue, targets, 4, &lists),
                 "targets[2] is -1");
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_reverse_map(test_queue, NULL, 4, &lists), "targets is NULL");
    assert_null(lists);
}

/* Each vertex in turn takes the lowest colour that no earlier neighbour has. */
static int32_t *color_serially(test_matrix graph)
{
    test_matrix edges = test_flipped(graph);
    for (pith_index k = 0; k < edges.count; ++k)
        if (edges.entry[k].row < edges.entry[k].column)
            edges.entry[k] = graph.entry[k];
    edges = test_sorted(edges);
    int32_t *colors = test_zeros(graph.rows, sizeof *colors),
            *taken_for = test_zeros(graph.rows, sizeof *taken_for);
    for (int32_t vertex = 0, k = 0; vertex < graph.rows; ++vertex) {
        for (; k < edges.count && edges.entry[k].row == vertex; ++k)
            if (edges.entry[k].column != vertex)
                taken_for[colors[edges.entry[k].column]] = vertex + 1;
        while (taken_for[colors[vertex]] == vertex + 1)
            ++colors[vertex];
    }
    return colors;
}

/* Checks that the colouring is valid, and that its count is right. */
static int32_t *color(test_matrix graph, pith_index *count)
{
    const pith_matrix *matrix = test_upload(graph, 0);
    pith_view *view = test_view(PITH_I32, PITH_SHAPE(graph.rows), NULL);
    pith_index conflicts = -1, top = -1;
    assert_ok(pith_graph_color(test_queue, matrix, view, count));
    assert_ok(pith_graph_count_conflicts(test_queue, matrix, view, &conflicts));
    assert_int_equal(conflicts, 0);
    int32_t *colors = test_read(view);
    for (pith_index vertex = 0; vertex < graph.rows; ++vertex) {
        assert_true(colors[vertex] >= 0);
        top = colors[vertex] > top ? colors[vertex] : top;
    }
    assert_int_equal(*count, top + 1);
    for (const test_entry *edge = graph.entry; edge < graph.entry + graph.count; ++edge)
        assert_true(edge->row == edge->column || colors[edge->row] != colors[edge->column]);
    return colors;
}

static pith_index assert_greedy(test_matrix graph)
{
    pith_index count;
    assert_memory_equal(color(graph, &count), color_serially(graph), (size_t)graph.rows * sizeof(int32_t));
    return count;
}

/* Edges from each vertex to itself and the next `reach`, stored in that direction only. */
static test_matrix chain(int32_t vertices, int32_t reach)
{
    test_matrix graph = {vertices, vertices, 0, test_zeros(vertices * (reach + 1L), sizeof(test_entry))};
    for (int32_t i = 0; i < vertices; ++i)
        for (int32_t j = i; j <= i + reach && j < vertices; ++j)
            graph.entry[graph.count++] = (test_entry){.row = i, .column = j};
    return graph;
}

static void colors_are_those_of_serial_greedy(void **state)
{
    (void)state;
    assert_int_equal(assert_greedy(chain(0, 0)), 0);
    assert_int_equal(assert_greedy(chain(9, 0)), 1);
    assert_int_equal(assert_greedy(test_sample(9, 9, (int[]){0}, 1, 0)), 1);
    assert_int_equal(assert_greedy(chain(131, 131)), 131);
    assert_int_equal(assert_greedy(test_download(test_generate(PITH_POISSON_3D, test_is_quick() ? 24 : 6,
                                                               (pith_generator_options){0}))),
                     2);
    assert_greedy(test_sample(900, 900, (int[]){0, 2, 0, 0, 1, 0, 0, 3}, 8, 1));
    assert_greedy(test_sample(3000, 3000, (int[3000]){[1500] = 9000}, 3000, 1));
    for (uint64_t seed = 0; seed < (test_is_quick() ? 10 : 2); ++seed)
        assert_greedy(test_any_sample(seed, true));
}

static void a_long_path_is_colored_alike_on_every_device(void **state)
{
    (void)state;
    const test_matrix path = chain(6000, 1);
    pith_index count;
    const int32_t *colors = color(path, &count);
    assert_int_equal(count, 3);

    pith_queue *host = pith_device_queue(pith_host());
    pith_matrix *copy;
    pith_view *expected;
    assert_ok(pith_matrix_copy(host, test_upload(path, 0), &copy));
    assert_ok(pith_view_create(pith_host(), "colors", PITH_I32, PITH_SHAPE(path.rows), &expected));
    assert_ok(pith_graph_color(host, test_keep_matrix(copy), test_keep(expected), NULL));
    assert_memory_equal(colors, test_read(expected), (size_t)path.rows * sizeof *colors);
}

static void conflicts_are_counted(void **state)
{
    (void)state;
    pith_index conflicts;
    pith_view *colors = test_view(PITH_I32, PITH_SHAPE(4), (int32_t[]){7, 7, 2, 7});
    assert_ok(pith_graph_count_conflicts(test_queue, test_upload(chain(4, 2), 0), colors, &conflicts));
    assert_int_equal(conflicts, 2);

    const pith_matrix *wide = test_upload(test_sample(4, 5, (int[]){1}, 1, 0), 0);
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_count_conflicts(test_queue, wide, colors, &conflicts),
                 "not square");
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_color(test_queue, wide, colors, NULL), "4 x 5, not square");
    assert_fails(PITH_ERROR_ARGUMENT, pith_graph_color(test_queue, test_upload(chain(5, 1), 0), colors, NULL),
                 "must have 5 elements");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reverse_map_lists_each_element_once_in_order),
        cmocka_unit_test(a_stray_target_is_refused),
        cmocka_unit_test(colors_are_those_of_serial_greedy),
        cmocka_unit_test(a_long_path_is_colored_alike_on_every_device),
        cmocka_unit_test(conflicts_are_counted),
    };
    return test_run_with_matrices(tests, COUNT(tests));
}
