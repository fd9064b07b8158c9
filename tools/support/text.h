/* Numbers and names as people write and read them. */
#ifndef PITH_SUPPORT_TEXT_H
#define PITH_SUPPORT_TEXT_H

#include "support/interval.h"
#include "support/outcome.h"

#include <limits.h>
#include <pith/view.h>

/* A short string returned by value; a call's `.text` lives to the end of the statement. */
typedef struct phrase {
    char text[512];
} phrase;

/* As much of what printf would print as fits. */
__attribute__((format(printf, 1, 2))) phrase phrase_of(const char *format, ...);

/* Adds to the end of a phrase, as much as fits. The second puts `separator` first unless it is empty. */
__attribute__((format(printf, 2, 3))) void append(phrase *to, const char *format, ...);
__attribute__((format(printf, 3, 4))) void append_item(phrase *to, const char *separator, const char *format,
                                                       ...);

phrase number_phrase(double value);     /* the fewest digits that read back exactly */
phrase bytes_phrase(double bytes);      /* "1.5 GiB" */
phrase seconds_phrase(double seconds);  /* "3.25 ms" */
phrase shape_phrase(pith_shape shape);  /* "(3, 5)" */
phrase interval_phrase(interval range); /* "a whole number from 1 to 64" */
phrase list_phrase(const char *const *names, int count);

/* Takes the text up to `separator` off the front of *rest, which is NULL after the last item. */
phrase take_item(const char **rest, char separator);

/* Reads a finite number that fills `text`, such as "0.5" or "1e6". */
bool parse_number(const char *text, double *value);

/* Finds `name` among `names`, or refuses it as an unknown `kind` of thing and offers the nearest. */
outcome find_name(const char *kind, const char *name, const char *const *names, int count, int *index);

/* One character longer than the system allows, so that a path that was cut short names nothing. */
typedef struct file_path {
    char text[PATH_MAX + 1];
} file_path;

file_path path_in(const char *folder, const char *name);

#endif
