/* Ratios of times, as the JSON that docs/reports.md describes. A comparison sets a series against a baseline
 * series, case by case. Each function takes arrays of runs (runs.h), and returns a new array of comparisons,
 * or NULL if memory ran out. A side of a case names its "run" if that has an id. */
#ifndef PITH_COMMAND_COMPARISON_H
#define PITH_COMMAND_COMPARISON_H

#include "runs.h"

/* Pith against each peer, as the baseline, on the same device. A peer meets Pith's run from its own file if
 * there is one. If it does not say how many threads it had, it meets the run with the most. */
json_t *compare_peers(const json_t *runs);

/* Pith on `backend` against Pith on `baseline`, each with the most threads that it was given. */
json_t *compare_backends(const json_t *runs, const char *baseline, const char *backend);

/* Each series against its like in `baseline`: the one with the same back end and thread count, else the only
 * one with that back end, else the only one of all. */
json_t *compare_files(const json_t *baseline, const json_t *runs);

#endif
