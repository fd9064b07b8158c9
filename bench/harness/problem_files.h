/* Problems in files: one input, or a folder with params.json, in/NAME.npy and out/NAME.npy. */
#ifndef HARNESS_PROBLEM_FILES_H
#define HARNESS_PROBLEM_FILES_H

#include "harness/problem.h"

/* Sets the parameters that the folder's params.json names. */
outcome load_parameters(problem *p, const char *folder);

/* The files that one problem's inputs come from. */
typedef struct problem_files {
    const char *folder;             /* or NULL */
    bool changes_parameters;        /* from those in the folder */
    const char *inputs[MAX_ARRAYS]; /* by the array's place; NULL unless it has a file of its own */
} problem_files;

/* Each claims a file that is loaded, if there is one: the folder's params.json, or that of the input at
 * `place`. */
outcome claim_parameters(const char *folder);
outcome claim_loaded_array(const problem *p, const problem_files *from, int place);

/* Gives the problem each input that has a file: a .npy file or, for a row of bytes, any file or pipe. */
outcome load_inputs(problem *p, const problem_files *from);

/* Claims the files that saving it in `folder` writes. A file that was loaded from its own place in that
 * folder is not among them: it holds what would be written, and is left as it is. */
outcome claim_saved_files(const problem *p, const problem_files *from, const char *folder);

/* Creates the folders that save_problem needs, and refuses if its files could not be written. */
outcome prepare_to_save(const problem *p, const problem_files *from, const char *folder);

/* Writes the parameters, inputs and outputs. No file is replaced until all are complete. */
outcome save_problem(const problem *p, const problem_files *from, const char *folder);

#endif
