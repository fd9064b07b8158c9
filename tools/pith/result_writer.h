/* The JSON and CSV files of a run, kept up to date so that no ending loses a finished result.
 *
 * After each result a file is written anew, with "complete": false. While an earlier run's file has its name
 * it is called NAME.partial, since only a complete run may replace that one. Standard output and pipes are
 * written once: at the end, or on SIGINT, SIGTERM or SIGHUP, which then end the process. */
#ifndef PITH_COMMAND_RESULT_WRITER_H
#define PITH_COMMAND_RESULT_WRITER_H

#include "support/outcome.h"

#include <jansson.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum { JSON_FILE, CSV_FILE, RESULT_FILES };

typedef struct result_writer {
    const char *paths[RESULT_FILES]; /* NULL if not asked for */
    char *interim[RESULT_FILES];     /* where each is kept meanwhile; NULL for a stream */
    const char *kept;                /* one of those, once it has been written */
    json_t *members;                 /* `machine`, `limits`, `results` and `skipped` */
    sigset_t signals;
    pthread_t watcher;
    pthread_mutex_t lock; /* over `members` and the files */
    bool watched, finished;
} result_writer;

/* Call this before any thread starts, and so before opening a device. Close it whatever the outcome. */
outcome result_writer_open(result_writer *w, const char *json_path, const char *csv_path);

/* Claims the files, and those that stand in for them meanwhile. */
outcome result_writer_claim(const result_writer *w);

/* Appends to one of the arrays, and leaves the caller its reference. NULL stands for lack of memory. */
outcome result_writer_add(result_writer *w, const char *key, json_t *entry);

/* If `status` is DONE writes the complete files, and otherwise says where the finished results are. Returns
 * `status`, or the failure. */
outcome result_writer_close(result_writer *w, outcome status);

#endif
