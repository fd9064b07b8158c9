/* The loops' inputs that have a structure. Each is the generator of the array that it names. */
#ifndef BENCH_CASES_LOOPS_INPUTS_H
#define BENCH_CASES_LOOPS_INPUTS_H

#include "harness/workload.h"

/* n atoms near the sites of a cubic lattice, and up to `width` neighbours of each, followed by -1. */
void generate_position(portion part);
void generate_neighbours(portion part);
void generate_count(portion part);

/* Any of m cells. */
void generate_cell(portion part);

/* An uneven grid of m by n points, with each of its cells cut into two triangles. */
void generate_points(portion part);
void generate_corners(portion part);

/* n rows that share `entries` unevenly, in a band about the diagonal. */
void generate_start(portion part);
void generate_column(portion part);

#endif
