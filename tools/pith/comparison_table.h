/* What `pith compare` prints. */
#ifndef PITH_COMMAND_COMPARISON_TABLE_H
#define PITH_COMMAND_COMPARISON_TABLE_H

#include "support/text.h"

#include <jansson.h>

/* Prints a table for each of a document's `comparisons`, their summary, and its `missing` and
 * `not_comparable`. `headings` are those of the baseline's times and the subject's; with NULL, the
 * implementations' names. */
void print_comparisons(const json_t *document, const char *const headings[2]);

/* "stream n=1000 variant=dot" */
phrase case_phrase(const json_t *row);

#endif
