/* The values of a problem's parameters. A refused value leaves the problem as it was. */
#ifndef HARNESS_PARAMETERS_H
#define HARNESS_PARAMETERS_H

#include "harness/problem.h"
#include "support/json_file.h"

extern const char *const preset_names[PRESETS];

/* Sets a parameter from a number or a word as the user typed it. */
outcome set_parameter(problem *p, const char *name, const char *text);
outcome set_parameter_number(problem *p, int place, double value);

/* Sets those that a flat JSON object names. A refusal may leave the earlier ones set. */
outcome set_parameters_from_json(problem *p, json_t *object);

/* A new flat object with all of them; NULL if memory ran out. */
json_t *parameters_json(const problem *p);

phrase value_phrase(const parameter *declared, double value);
phrase parameters_phrase(const problem *p); /* "n=1000 variant=dot" */

#endif
