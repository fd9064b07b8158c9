#include "findings.h"

#include "support/text.h"

#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int find_helpers(void **state)
{
    char program[PATH_MAX];
    return !realpath("/proc/self/exe", program) || setenv("HELPERS", dirname(program), 1) ||
           enter_empty_folder(state) ||
           (test_device && setenv("PITH_DEVICE", pith_device_describe(test_device)->name, 1));
}

int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        ++count;
    return count;
}

double table_number(const char *name, int column)
{
    phrase ending = {0};
    append(&ending, "  %s\n", name);
    if (occurrences(shell_err, ending.text) != 1)
        fail_msg("not exactly one line for '%s' in:\n%s", name, shell_err);
    char *next = memrchr(shell_err, '\n', (size_t)(strstr(shell_err, ending.text) - shell_err));
    double number = NAN;
    for (int k = 0; k <= column; ++k)
        number = strtod(next + (*next == '%'), &next);
    return number;
}

double number_in(json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static bool has_text(json_t *event, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(event, key));
    return value && strcmp(value, text) == 0;
}

typedef struct {
    long track, start, stop;
} span;

static int by_track_and_time(const void *first, const void *second)
{
    const span *a = first, *b = second;
    const long order = a->track != b->track   ? a->track - b->track
                       : a->start != b->start ? a->start - b->start
                                              : b->stop - a->stop;
    return (order > 0) - (order < 0);
}

static void assert_nested(span *spans, size_t count)
{
    enum { DEEPEST = 128 };
    const span *open[DEEPEST];
    size_t depth = 0;
    qsort(spans, count, sizeof *spans, by_track_and_time);
    for (const span *next = spans; next < spans + count; ++next) {
        while (depth > 0 && (open[depth - 1]->track != next->track || open[depth - 1]->stop <= next->start))
            --depth;
        assert_true(depth == 0 || next->stop <= open[depth - 1]->stop);
        assert_true(depth < DEEPEST);
        open[depth++] = next;
    }
}

json_t *read_trace(const char *path)
{
    json_error_t error;
    json_t *trace = json_load_file(path, 0, &error), *event, *calls = json_object();
    if (!json_is_array(trace))
        fail_msg("%s:%d: %s", path, error.line, error.text);
    span *spans = calloc(json_array_size(trace), sizeof *spans);
    size_t count = 0, index;
    json_array_foreach(trace, index, event) {
        assert_true(number_in(event, "pid") > 0);
        if (!has_text(event, "ph", "X"))
            continue;
        const long start = lround(1000 * number_in(event, "ts"));
        spans[count] =
            (span){lround(number_in(event, "tid")), start, start + lround(1000 * number_in(event, "dur"))};
        assert_true(start >= 0 && spans[count++].stop >= start);

        const phrase arrow = number_phrase(json_number_value(json_object_get(event, "bind_id")));
        if (json_object_get(event, "flow_out"))
            json_object_set(calls, arrow.text, event);
        if (json_object_get(event, "flow_in")) {
            json_t *call = json_object_get(calls, arrow.text);
            assert_true(number_in(call, "ts") <= number_in(event, "ts"));
            assert_true(number_in(call, "tid") != number_in(event, "tid"));
            json_object_del(calls, arrow.text);
        }
    }
    assert_int_equal(json_object_size(calls), 0);
    assert_nested(spans, count);
    json_decref(calls);
    free(spans);
    return trace;
}

static bool is_event(json_t *event, const char *category, const char *name)
{
    return has_text(event, "cat", category) && has_text(event, "name", name);
}

int count_events(json_t *trace, const char *category, const char *name)
{
    int count = 0;
    for (size_t k = 0; k < json_array_size(trace); ++k)
        count += is_event(json_array_get(trace, k), category, name);
    return count;
}

json_t *first_event(json_t *trace, const char *category, const char *name)
{
    for (size_t k = 0; k < json_array_size(trace); ++k)
        if (is_event(json_array_get(trace, k), category, name))
            return json_array_get(trace, k);
    fail_msg("no %s '%s' in the trace", category, name);
    return NULL;
}
