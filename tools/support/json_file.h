/* Reading and building JSON. */
#ifndef PITH_SUPPORT_JSON_FILE_H
#define PITH_SUPPORT_JSON_FILE_H

#include "support/text.h"

#include <jansson.h>

static inline void json_t_drop(json_t **value)
{
    json_decref(*value);
}

/* For one of Jansson's calls that store a value, which fail if that or its container is NULL. */
static inline outcome outcome_of_json(int error)
{
    return error ? OUT_OF_MEMORY() : DONE;
}

/* Reads an input file of UTF-8, compressed or not, with or without a byte order mark. A refusal names the
 * file and the line, and leaves *value NULL. */
outcome read_json(const char *path, json_t **value);

/* A member that may be absent or of another type, in which case a number is 0. */
const char *text_member(const json_t *object, const char *key, const char *otherwise);
double number_member(const json_t *object, const char *key);

/* A string from any bytes: unless they are UTF-8, those outside ASCII become question marks. */
json_t *text_json(const char *text);

/* `object` with the members of `more`. It takes both. NULL in or out stands for lack of memory. */
json_t *merged_json(json_t *object, json_t *more);

/* An object of numbers and words as "n=1000 variant=dot", without its member `except`, if any. */
phrase members_phrase(json_t *object, const char *except);

#endif
