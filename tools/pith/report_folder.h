/* The files of a report, on their way from the Python program that draws them to their folder. */
#ifndef PITH_COMMAND_REPORT_FOLDER_H
#define PITH_COMMAND_REPORT_FOLDER_H

#include "support/outcome.h"

#include <limits.h>
#include <stddef.h>

typedef struct report_file {
    char path[PATH_MAX];
    size_t size;
    struct report_file *next;
    char content[];
} report_file;

typedef struct report_folder {
    const char *path;
    report_file *files;
    int count;
} report_folder;

/* Reads the files from a tar archive into memory. Drop the folder whatever the outcome. */
outcome receive_report(report_folder *folder, int descriptor);

/* Replaces nothing until all is written. Then it removes an earlier report's other figures. */
outcome write_report(const report_folder *folder);

void report_folder_drop(report_folder *folder);

#endif
