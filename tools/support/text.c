#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void append_list(phrase *to, const char *separator,
                                                              const char *format, va_list arguments)
{
    size_t used = strlen(to->text);
    if (used)
        snprintf(to->text + used, sizeof to->text - used, "%s", separator);
    used = strlen(to->text);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
}

phrase phrase_of(const char *format, ...)
{
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

void append(phrase *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(to, "", format, arguments);
    va_end(arguments);
}

void append_item(phrase *to, const char *separator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(to, separator, format, arguments);
    va_end(arguments);
}

phrase number_phrase(double value)
{
    phrase number;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

/* `amount` of the first unit, in the largest unit that leaves at least one. */
static phrase scaled_phrase(double amount, double step, const char *const *unit)
{
    for (; amount >= step && unit[1]; unit++)
        amount /= step;
    return phrase_of(amount < 100 ? "%.3g %s" : "%.0f %s", amount, *unit);
}

phrase bytes_phrase(double bytes)
{
    return scaled_phrase(bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", "PiB", NULL});
}

phrase seconds_phrase(double seconds)
{
    return scaled_phrase(seconds * 1e9, 1000, (const char *[]){"ns", "us", "ms", "s", NULL});
}

phrase shape_phrase(pith_shape shape)
{
    phrase list = {"("};
    for (int axis = 0; axis < shape.rank; axis++)
        append(&list, "%s%" PRId64, axis ? ", " : "", shape.extent[axis]);
    append(&list, ")");
    return list;
}

phrase interval_phrase(interval range)
{
    if (range.kind == UNSTATED)
        return (phrase){"a finite number"};
    phrase words = range.kind == REAL_OR_ZERO ? (phrase){"0 or "} : (phrase){0};
    append(&words, "a %snumber %s %s", range.kind == WHOLE ? "whole " : "",
           range.kind == REAL_ABOVE ? "above" : "from", number_phrase(range.low).text);
    if (isinf(range.high))
        append(&words, " up");
    else
        append(&words, "%s to %s", range.kind == REAL_ABOVE ? ", up" : "", number_phrase(range.high).text);
    return words;
}

phrase list_phrase(const char *const *names, int count)
{
    phrase list = {0};
    for (int i = 0; i < count; i++)
        append_item(&list, ", ", "%s", names[i]);
    return list;
}

phrase take_item(const char **rest, char separator)
{
    const char *end = strchrnul(*rest, separator);
    const phrase item = phrase_of("%.*s", (int)(end - *rest), *rest);
    *rest = *end ? end + 1 : NULL;
    return item;
}

bool parse_number(const char *text, double *value)
{
    char *end;
    errno = 0;
    *value = strtod(text, &end);
    bool vanished = errno == ERANGE && *value == 0;
    return end != text && !*end && isfinite(*value) && !vanished;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance between the beginnings of two names, whatever their case. */
static int edit_distance(const char *a, const char *b)
{
    enum { COMPARED = 64 };
    int a_length = (int)strnlen(a, COMPARED);
    int b_length = (int)strnlen(b, COMPARED);
    int row[COMPARED + 1] = {0};
    for (int j = 0; j <= b_length; j++)
        row[j] = j;
    for (int i = 0; i < a_length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b_length; j++) {
            int replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_length];
}

outcome find_name(const char *kind, const char *name, const char *const *names, int count, int *index)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (int i = 0; i < count; i++) {
        if (!strcmp(name, names[i])) {
            *index = i;
            return DONE;
        }
        int distance = *name && strcasestr(names[i], name) ? 1 : edit_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    if (!nearest)
        return REFUSAL("unknown %s '%s'; there is none", kind, name);
    return REFUSAL("unknown %s '%s'; the nearest is '%s' (of %s)", kind, name, nearest,
                   list_phrase(names, count).text);
}

file_path path_in(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}
