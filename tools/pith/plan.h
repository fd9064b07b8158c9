/* The problems that a `pith run` command line asks for. */
#ifndef PITH_COMMAND_PLAN_H
#define PITH_COMMAND_PLAN_H

#include "harness/problem_files.h"
#include "support/command.h"

extern const option size_option, set_option, sweep_option, all_variants_option, input_option, load_option;

typedef struct plan {
    problem *problems; /* with their parameters set, and no arrays yet */
    int count;
} plan;

/* Refuses any bad name or value. Drop the plan whatever the outcome. */
outcome make_plan(const arguments *given, plan *made);
void plan_drop(plan *made);

/* The problem's values of the swept parameters, as "n=1000"; empty if there are none. */
phrase swept_phrase(const arguments *given, const problem *p);

/* Whether inputs come from files, so that sizes are known only once those are read. */
bool has_input_files(const arguments *given);

/* Which files those are, for one of the plan's problems. Refuses an input that it lacks, or is given twice.
 */
outcome find_input_files(const arguments *given, problem *p, problem_files *files);

/* Claims the files of all the plan's problems. */
outcome claim_input_files(const arguments *given, const plan *made);

#endif
