#include "sweep.h"

#include "support/json_file.h"

#include <math.h>
#include <string.h>

enum { MAX_VALUES = 1000 };

static outcome add_value(json_t *values, const char *text)
{
    double number;
    phrase canonical = phrase_of("%s", parse_number(text, &number) ? number_phrase(number).text : text);
    size_t k;
    json_t *earlier;
    json_array_foreach(values, k, earlier)
        if (!strcmp(json_string_value(earlier), canonical.text))
            return DONE;
    if (json_array_size(values) == MAX_VALUES)
        return REFUSAL("takes at most %d values", MAX_VALUES);
    return json_array_append_new(values, text_json(canonical.text)) ? FAILURE("ran out of memory") : DONE;
}

/* `dots` is where ".." lies in `item`. */
static outcome add_range(json_t *values, const char *item, const char *dots)
{
    const char *colon = strchrnul(dots, ':');
    const phrase from = phrase_of("%.*s", (int)(dots - item), item);
    const phrase to = phrase_of("%.*s", (int)(colon - dots - 2), dots + 2);
    double first;
    double last;
    double factor = 2;
    if (dots[2] == '.' || !parse_number(from.text, &first) || !parse_number(to.text, &last) ||
        (*colon && !parse_number(colon + 1, &factor)) || first <= 0 || last < first || factor <= 1)
        return REFUSAL(
            "takes FIRST..LAST or FIRST..LAST:FACTOR, with 0 < FIRST <= LAST and FACTOR > 1, not '%s'", item);
    double steps = ceil((log(last) - log(first)) / log(factor) - 1e-9);
    if (steps >= MAX_VALUES)
        return REFUSAL("takes at most %d values", MAX_VALUES);
    bool whole_numbers = first == floor(first) && last == floor(last);
    for (int k = 0; k <= (int)steps; k++) {
        double value = k < (int)steps ? first * pow(factor, k) : last;
        PITH_TRY(add_value(values, number_phrase(whole_numbers ? round(value) : value).text));
    }
    return DONE;
}

outcome expand_sweep(const char *option, const char *list, json_t *values)
{
    while (list) {
        const phrase padded = take_item(&list, ',');
        const char *item = padded.text + strspn(padded.text, " "), *dots = strstr(item, "..");
        const outcome status = dots ? add_range(values, item, dots) : add_value(values, item);
        if (status) {
            set_cause("--%s %s", option, last_cause());
            return status;
        }
    }
    return DONE;
}
