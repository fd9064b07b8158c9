/* The order of a sum as the manual words it, written without any of the library's code. */
#ifndef PITH_TESTS_FIXED_ORDER_H
#define PITH_TESTS_FIXED_ORDER_H

#include <pith/scalars.h>
#include <stdbool.h>

/* The binary tree over neighbours. */
double tree_sum(const double *values, pith_index count);

/* With `single`, every addition is rounded to float. */
double ordered_sum(const double *terms, pith_index count, bool single);

/* Lists a row-major array tile by tile, with zeros where a tile passes the edge; sets the new length. */
double *list_by_tiles(const double *values, const pith_index extent[3], const pith_index tile[3],
                      pith_index *count);

#endif
