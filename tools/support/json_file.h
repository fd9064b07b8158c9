/* Reading JSON. */
#ifndef PITH_SUPPORT_JSON_FILE_H
#define PITH_SUPPORT_JSON_FILE_H

#include "support/outcome.h"

#include <jansson.h>

/* Reads an input file of UTF-8, compressed or not, with or without a byte order mark. A refusal names the
 * file and the line, and leaves *value NULL. */
outcome read_json(const char *path, json_t **value);

/* A member that may be absent or of another type, in which case a number is 0. */
const char *text_member(const json_t *object, const char *key, const char *otherwise);
double number_member(const json_t *object, const char *key);

#endif
