#include "runtime/core/system_files.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *pith_read_field(const char *folder, const char *name, const char *key, char line[PITH_LINE_BYTES])
{
    char path[PATH_MAX];
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    bool found = false;
    while (file && !found && fgets(line, PITH_LINE_BYTES, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    if (!found)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line + strlen(key) + strspn(line + strlen(key), " \t:");
}

pith_index pith_read_number(const char *folder, const char *name, const char *key)
{
    char line[PITH_LINE_BYTES];
    const char *field = pith_read_field(folder, name, key, line);
    return field ? strtol(field, NULL, 10) : 0;
}
