/* Keeps a command from writing over a file that it reads, or writing two things to one file. It claims each
 * of its files, in any order, before it opens a device. A claim is refused if it conflicts with an earlier
 * one, by any name or link, or with the files that standard output and PITH_TRACE go to.
 *
 * A path may be NULL, for an option that was not given. */
#ifndef PITH_SUPPORT_CLAIMS_H
#define PITH_SUPPORT_CLAIMS_H

#include "support/outcome.h"

#include <stdbool.h>

/* Also refuses a second use of standard input or of any other pipe. */
outcome claim_input(const char *path);

/* `writer`, such as "--json", is for messages and must last. The second also refuses a path that could not be
 * written now. */
outcome claim_path(const char *writer, const char *path);
outcome claim_output(const char *writer, const char *path);

/* Whether writing to `output` would replace the file that reading `input` gives. */
bool would_replace(const char *output, const char *input);

#endif
