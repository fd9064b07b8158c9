/* The table that `pith run` prints, a row as each result arrives. */
#ifndef PITH_COMMAND_TABLE_H
#define PITH_COMMAND_TABLE_H

#include "support/text.h"

#include <jansson.h>

/* A brief table fits 80 columns: it has only the time and the speed, and one line for each result. */
void print_table_heading(bool brief);

/* Takes what result_json made. `swept` says what sets the row apart in a sweep, and begins its notes. */
void print_table_row(json_t *entry, phrase swept, bool brief);

/* Takes what limits_json made. */
void print_limits(const json_t *entry);

#endif
