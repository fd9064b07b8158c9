/* Problems in files: one input, or a folder with params.json, in/NAME.npy and out/NAME.npy. */
#ifndef HARNESS_ARCHIVE_H
#define HARNESS_ARCHIVE_H

#include "harness/problem.h"

/* Gives the problem one input from a .npy file or, for a row of bytes, from any file or pipe. */
outcome load_input(problem *p, const char *name, const char *path);

/* Sets the parameters that the folder's params.json names. */
outcome load_parameters(problem *p, const char *folder);

/* Gives the problem, from the folder, every input that it has not been given yet. */
outcome load_other_inputs(problem *p, const char *folder);

/* Creates the folders that save_problem needs, and refuses if its files could not be written. */
outcome prepare_to_save(const problem *p, const char *folder);

/* Writes the parameters, inputs and outputs. No file is replaced until all are complete. */
outcome save_problem(const problem *p, const char *folder);

#endif
