/* The JSON that commands write for --json. */
#ifndef PITH_SUPPORT_DOCUMENT_H
#define PITH_SUPPORT_DOCUMENT_H

#include "support/json_file.h"
#include "support/output_file.h"

enum { DOCUMENT_FORMAT = 1 };

/* Whether an output option's value, which may be NULL, takes the place of the table. */
bool replaces_table(const char *path);

/* {"format": 1} followed by `members`, which it releases. NULL in or out stands for lack of memory. */
json_t *document_of(json_t *members);

/* Writes that document to `path`, or does nothing if that is NULL; releases `members` either way. */
outcome write_document(const char *path, json_t *members);

#endif
