/* Results as CSV. */
#ifndef HARNESS_CSV_H
#define HARNESS_CSV_H

#include "support/json_file.h"

/* Writes an array of what result_json made, as a heading and one row each. Errors stay in the stream. */
void write_csv(FILE *stream, const json_t *results);

#endif
