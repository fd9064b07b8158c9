/* Decimal numbers as text, in any locale. */
#ifndef PITH_SPARSE_IO_DECIMAL_H
#define PITH_SPARSE_IO_DECIMAL_H

#include <pith/status.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PITH_DECIMAL_MAX_READ = 2000, /* characters in a number; any double written in full is shorter */
    PITH_DECIMAL_MAX_WRITTEN = 32
};

/* Call it before the others, from any thread and as often as you like. */
pith_status pith_decimal_prepare(void);

/* Reads a number in C's or Fortran's decimal notation, or inf or nan, as the nearest double, or the nearest
 * float if `single`. Returns its end, or NULL if `text` starts with no number. */
const char *pith_decimal_read(const char *text, bool single, double *value);

/* Writes digits that read back exactly, with no terminator, and returns their end. */
char *pith_decimal_write(char *text, double value, bool single);
char *pith_decimal_write_whole(char *text, uint64_t whole);

static inline bool pith_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Whether `text` starts with `word`, which is in lower case, in either case. Unlike strncasecmp, it means the
 * same in a Turkish locale. */
static inline bool pith_starts_with(const char *text, const char *word)
{
    for (; *word; ++text, ++word)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
            return false;
    return true;
}

#endif
