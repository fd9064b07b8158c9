/* The order of a sum as the manual words it, written without any of the library's code. */
#ifndef PITH_TESTS_FIXED_ORDER_H
#define PITH_TESTS_FIXED_ORDER_H

#include <pith/scalars.h>
#include <stdbool.h>

/* With `single`, every addition of these is rounded to float. */

/* The binary tree over neighbours. */
double join_neighbours(const double *values, pith_index count, bool single);

/* One chunk of a range, or a team's loop. */
double sum_in_lanes(const double *terms, pith_index count, bool single);

double ordered_sum(const double *terms, pith_index count, bool single);

/* What comes before each term, and then the total. */
double *ordered_scan(const double *terms, pith_index count, bool single);

/* Lists a row-major array tile by tile, with zeros where a tile passes the edge; sets the new length. */
double *list_by_tiles(const double *values, const pith_index extent[3], const pith_index tile[3],
                      pith_index *count);

#endif
