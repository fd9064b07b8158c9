/* Colours a grid, lists the points of each colour, and renumbers the matrix so that each colour is a block of
 * rows. No row in a block refers to another, so a Gauss-Seidel sweep can update a whole block at once. */
#include "check.h"

int main(void)
{
    pith_device *device;
    pith_matrix *grid, *lists, *blocked;
    pith_view *colors;
    pith_index count, conflicts;
    pith_matrix_structure structure;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_matrix_generate(queue, PITH_POISSON_2D, 20, NULL, &grid));
    check(
        pith_view_create(device, "colors", PITH_I32, PITH_SHAPE(pith_matrix_describe(grid)->rows), &colors));

    check(pith_graph_color(queue, grid, colors, &count));
    check(pith_graph_count_conflicts(queue, grid, colors, &conflicts));
    check(pith_graph_reverse_map(queue, colors, count, &lists));
    check(pith_matrix_unpermute(queue, grid, pith_matrix_describe(lists)->columns, &blocked));

    check(pith_matrix_get_structure(queue, blocked, &structure));
    printf("%ld colours, %ld conflicts; renumbered, the matrix has bandwidth %ld\n", count, conflicts,
           structure.upper_bandwidth);

    pith_matrix_release(blocked);
    pith_matrix_release(lists);
    pith_matrix_release(grid);
    pith_view_release(colors);
    pith_device_close(device);
    return count == 2 && conflicts == 0 && structure.symmetric ? EXIT_SUCCESS : EXIT_FAILURE;
}
