/* Items of uneven length, packed end to end. Item i runs from offsets[i] to offsets[i + 1], where "offsets"
 * is an i64 input that is declared before the arrays that it measures. */
#ifndef WORKLOADS_RAGGED_H
#define WORKLOADS_RAGGED_H

#include "harness/workload.h"

/* Generated lengths: `unit` times a whole number from `least` to `most`. */
typedef struct ragged {
    pith_index items, unit, least, most;
} ragged;

/* The last offset, whether given, generated or still to be generated. */
pith_index ragged_total(const problem *p, ragged lengths);

void ragged_generate(portion part, ragged lengths);

/* Refuses offsets that do not start at 0, or that give an item a length outside [shortest, longest]. */
outcome ragged_require(const problem *p, pith_index items, pith_index shortest, pith_index longest);

#endif
