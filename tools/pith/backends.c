#include "backends.h"

#include "support/json_file.h"
#include "support/terminal.h"
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BACKENDS = 16 };

/* What --threads lists; one 0, for the default, without it. */
typedef struct thread_counts {
    int counts[MAX_DEVICES], length;
} thread_counts;

/* A device that is named twice is opened once. */
static outcome add_with_threads(device_set *set, const char *name, int threads)
{
    if (set->count == MAX_DEVICES)
        return REFUSAL("at most %d devices can be used at once", MAX_DEVICES);
    pith_device *device;
    pith_status status = pith_device_open_with(name, &(pith_device_options){.threads = threads}, &device);
    if (status) {
        set_cause("%s", pith_error_message());
        return status == PITH_ERROR_MEMORY || status == PITH_ERROR_DEVICE ? FAILED : REFUSED;
    }
    const pith_device_info *info = pith_device_describe(device);
    for (int k = 0; k < set->count; k++) {
        const pith_device_info *earlier = pith_device_describe(set->devices[k]);
        if (!strcmp(earlier->name, info->name) && earlier->compute_units == info->compute_units) {
            pith_device_close(device);
            return DONE;
        }
    }
    set->devices[set->count++] = device;
    return DONE;
}

/* Only openmp differs from one thread count to the next. */
static outcome add_device(device_set *set, const char *name, const thread_counts *threads)
{
    for (int k = 0; k < threads->length; k++)
        PITH_TRY(add_with_threads(set, name, threads->counts[k]));
    return DONE;
}

static outcome add_absent(device_set *set, const char *name, const char *reason)
{
    json_t *entry = json_pack("{ss so}", "backend", name, "reason", text_json(reason));
    return outcome_of_json(json_array_append_new(set->absent, entry));
}

/* Up to `most` devices of each back end. Some are always present, so if none opens a setting is wrong. */
static outcome add_all(device_set *set, int most, const thread_counts *threads)
{
    for (int b = 0; pith_backend_name(b); b++) {
        const char *backend = pith_backend_name(b);
        int count = 0;
        if (pith_device_count(backend, &count))
            PITH_TRY(add_absent(set, backend, pith_error_message()));
        for (int k = 0; k < count && k < most; k++) {
            phrase name = phrase_of(k ? "%s:%d" : "%s", backend, k);
            if (add_device(set, name.text, threads))
                PITH_TRY(add_absent(set, name.text, last_cause()));
        }
    }
    return set->count > 0 ? DONE : REFUSED;
}

static outcome add_named(device_set *set, const char *name, const thread_counts *threads)
{
    if (!strcmp(name, "all"))
        return add_all(set, 1, threads);
    const char *names[MAX_BACKENDS + 1];
    int count = 0;
    for (; count < MAX_BACKENDS && pith_backend_name(count); count++)
        names[count] = pith_backend_name(count);
    if (!strchr(name, ':'))
        names[count++] = "all";
    int index;
    PITH_TRY(find_name("back end", take_item(&(const char *){name}, ':').text, names, count, &index));
    return add_device(set, name, threads);
}

static outcome read_thread_counts(const arguments *given, thread_counts *threads)
{
    const char *list = last_value(given, &threads_option);
    *threads = (thread_counts){.length = !list};
    if (!list)
        return DONE;
    PITH_SCOPED(json_t) *values = json_array();
    PITH_TRY(expand_sweep(threads_option.name, list, values));
    if (json_array_size(values) > MAX_DEVICES)
        return REFUSAL("--threads takes at most %d values", MAX_DEVICES);
    size_t k;
    json_t *value;
    json_array_foreach(values, k, value)
        PITH_TRY(parse_count(&threads_option, json_string_value(value), MAX_THREADS,
                             &threads->counts[threads->length++]));
    return DONE;
}

static outcome add_listed(const arguments *given, default_devices otherwise, const thread_counts *threads,
                          device_set *set)
{
    const char *list = last_value(given, &backend_option);
    if (!list)
        return otherwise == EVERY_DEVICE ? add_all(set, MAX_DEVICES, threads)
                                         : add_device(set, NULL, threads);
    while (list) {
        const phrase name = take_item(&list, ',');
        PITH_TRY(add_named(set, name.text + strspn(name.text, " "), threads));
    }
    return DONE;
}

outcome open_devices(const arguments *given, default_devices otherwise, device_set *set)
{
    *set = (device_set){.absent = json_array()};
    thread_counts threads;
    PITH_TRY(read_thread_counts(given, &threads));
    PITH_TRY(add_listed(given, otherwise, &threads, set));
    for (int k = 0; threads.length > 1 && k < set->count; k++)
        set->sweeps_threads |= !strcmp(pith_device_describe(set->devices[k])->backend, "openmp");
    if (threads.length > 1 && !set->sweeps_threads)
        return REFUSAL("--threads lists several counts, which needs --backend openmp");
    return DONE;
}

void device_set_drop(device_set *set)
{
    for (int k = 0; k < set->count; k++)
        pith_device_close(set->devices[k]);
    json_decref(set->absent);
}

void print_devices(const device_set *set, const char *absent_word)
{
    enum { NAME_WIDTH = 10 };
    for (int k = 0; k < set->count; k++) {
        const pith_device_info *d = pith_device_describe(set->devices[k]);
        print_coloured(BOLD, NAME_WIDTH, d->name);
        printf("%s (%s), %d %s%s, %s\n", d->model, d->target, d->compute_units,
               d->host_memory ? "thread" : "compute unit", d->compute_units == 1 ? "" : "s",
               bytes_phrase((double)d->memory_bytes).text);
    }
    size_t k;
    json_t *entry;
    json_array_foreach(set->absent, k, entry) {
        print_coloured(BOLD, NAME_WIDTH, text_member(entry, "backend", ""));
        print_coloured(YELLOW, 0, absent_word);
        printf(": %s\n", text_member(entry, "reason", ""));
    }
}
