/* What `pith report` hands to Python: the files, and what the rules of `pith compare` make of them.
 *
 *     files     each one's `name`, `runs` (runs.h) and `document`, in which the limits have a `series`
 *     solves    the documents of `pith solve`, which are not among those
 *     distinct  the ids of all runs but those that a repeat in another file outranks
 *     suite     the same, of the files without peers
 *     peers     the comparisons of Pith with its peers (comparison.h)
 *     baseline  as the user gave it, or "" */
#ifndef PITH_COMMAND_REPORT_REQUEST_H
#define PITH_COMMAND_REPORT_REQUEST_H

#include "support/command.h"

#include <jansson.h>

/* Reads the files that the operands name. */
outcome make_report_request(const arguments *given, const char *baseline, json_t **request);

#endif
