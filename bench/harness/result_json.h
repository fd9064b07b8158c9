/* Results as JSON, which docs/command.md describes. Every other report is made from these objects, so what
 * they leave out, such as the speed of a FAIL, appears nowhere. Each function returns a new reference, or
 * NULL if memory ran out. */
#ifndef HARNESS_REPORT_H
#define HARNESS_REPORT_H

#include "harness/limits/measure.h"
#include "harness/trial.h"

#include <jansson.h>
#include <stdio.h>

enum { REPORT_FORMAT = 1 };

/* A string from any bytes: unless they are UTF-8, those outside ASCII become question marks. */
json_t *text_json(const char *text);

json_t *machine_json(void);
json_t *limits_json(const pith_device_info *device, const limits *found);
json_t *result_json(const problem *p, const pith_device_info *device, const result *r);

/* Writes an array of results as a heading and one row each. Errors stay in the stream. */
void write_csv(FILE *stream, const json_t *results);

/* An object of numbers and words as "n=1000 variant=dot", without its member `except`, if any. */
phrase members_phrase(json_t *object, const char *except);

#endif
