/* A file that replaces its namesake only once it is complete. "-" is standard output; that, a pipe and a
 * device are written in place. It is compressed if its name says so. */
#ifndef PITH_SUPPORT_OUTPUT_FILE_H
#define PITH_SUPPORT_OUTPUT_FILE_H

#include "support/outcome.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct output_file {
    FILE *stream;                         /* to write to */
    const char *target;                   /* for messages */
    FILE *stored;                         /* what the file gets: that stream, unless it compresses */
    struct pith_replacement *replacement; /* NULL for standard output */
} output_file;

bool is_standard_output(const char *path);

/* Makes its parents too. It may exist already. */
outcome make_folder(const char *path);

/* Refuses a path that cannot be written, and changes nothing: for asking before the work is done. */
outcome output_probe(const char *path);

/* Drop the file whatever the outcome. Unless it has been committed, that leaves its target as it was. */
outcome output_open(output_file *file, const char *path);
void output_file_drop(output_file *file);

/* If every file was written in full they all replace their targets, and otherwise none does. It leaves them
 * zeroed, and skips those that were. */
outcome output_commit(output_file *files, int count);

/* Files that are committed together. */
typedef struct output_set {
    output_file *files; /* on the heap, and zeroed at first */
    int count;
} output_set;
void output_set_drop(output_set *set);

/* Writes an indented document and a newline, and releases the document. NULL stands for lack of memory. */
outcome output_json(output_file *file, json_t *document);

/* Fails if anything written to standard output so far was lost. */
outcome flush_standard_output(void);

/* Whether the latest cause is no more than that standard output was closed, as `head` closes it. */
bool only_the_reader_left(void);

#endif
