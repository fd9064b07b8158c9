#include "harness/csv.h"

#include <string.h>

static const struct column {
    const char *heading, *key, *inner_key;
} columns[] = {
    {"workload", "workload", NULL},
    {"variant", "params", "variant"},
    {"backend", "backend", NULL},
    {"device", "device", NULL},
    {"compute_units", "compute_units", NULL},
    {"params", "params", NULL},
    {"verdict", "verdict", NULL},
    {"median_seconds", "seconds", "median"},
    {"min_seconds", "seconds", "min"},
    {"max_seconds", "seconds", "max"},
    {"compile_seconds", "setup_seconds", "compile"},
    {"transfer_seconds", "setup_seconds", "transfer"},
    {"repetitions", "repetitions", NULL},
    {"bytes", "bytes", NULL},
    {"operations", "operations", NULL},
    {"fits_in_cache", "fits_in_cache", NULL},
    {"outputs", "outputs", NULL},
    {"reason", "reason", NULL},
    {"digest", "digest", NULL},
};
enum { COLUMNS = sizeof columns / sizeof *columns };

/* Quotes as RFC 4180 says. An apostrophe keeps a spreadsheet from taking the text for a formula. */
static void write_text(FILE *stream, const char *text)
{
    const char *quote = strpbrk(text, "\",\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

/* What is null or absent leaves the cell empty. */
static void write_cell(FILE *stream, json_t *value)
{
    if (json_is_string(value))
        write_text(stream, json_string_value(value));
    else if (json_is_object(value))
        write_text(stream, members_phrase(value, NULL).text);
    else if (json_is_number(value))
        fputs(number_phrase(json_number_value(value)).text, stream);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stream);
}

void write_csv(FILE *stream, const json_t *results)
{
    for (int k = 0; k < COLUMNS; k++)
        fprintf(stream, "%s%c", columns[k].heading, k + 1 < COLUMNS ? ',' : '\n');
    for (size_t row = 0; row < json_array_size(results); row++) {
        for (int k = 0; k < COLUMNS; k++) {
            json_t *value = json_object_get(json_array_get(results, row), columns[k].key);
            write_cell(stream, columns[k].inner_key ? json_object_get(value, columns[k].inner_key) : value);
            fputc(k + 1 < COLUMNS ? ',' : '\n', stream);
        }
    }
}
