#include "backends.h"

#include "harness/parameters.h"
#include "harness/result_json.h"
#include "sweep.h"
#include "support/terminal.h"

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
    outcome status = DONE;
    for (int k = 0; !status && k < threads->length; k++)
        status = add_with_threads(set, name, threads->counts[k]);
    return status;
}

static outcome add_absent(device_set *set, const char *name, const char *reason)
{
    json_t *entry = json_pack("{ss so}", "backend", name, "reason", text_json(reason));
    return json_array_append_new(set->absent, entry) ? FAILURE("out of memory") : DONE;
}

/* Up to `most` devices of each back end. Some are always present, so if none opens a setting is wrong. */
static outcome add_all(device_set *set, int most, const thread_counts *threads)
{
    outcome status = DONE;
    for (int b = 0; !status && pith_backend_name(b); b++) {
        const char *backend = pith_backend_name(b);
        int count = 0;
        if (pith_device_count(backend, &count))
            status = add_absent(set, backend, pith_error_message());
        for (int k = 0; !status && k < count && k < most; k++) {
            phrase name = {0};
            append(&name, k ? "%s:%d" : "%s", backend, k);
            if (add_device(set, name.text, threads))
                status = add_absent(set, name.text, last_cause());
        }
    }
    return status || set->count > 0 ? status : REFUSED;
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
    phrase backend = {0};
    int index;
    append(&backend, "%.*s", (int)strcspn(name, ":"), name);
    return find_name("back end", backend.text, names, count, &index) ? REFUSED
                                                                     : add_device(set, name, threads);
}

static outcome read_thread_counts(const arguments *given, thread_counts *threads)
{
    const interval range = {WHOLE, 1, MAX_THREADS};
    const char *list = last_value(given, &threads_option);
    *threads = (thread_counts){.length = !list};
    json_t *values = NULL;
    outcome status = list ? expand_sweep(threads_option.name, list, &values) : DONE;
    if (json_array_size(values) > MAX_DEVICES)
        status = REFUSAL("--threads takes at most %d values", MAX_DEVICES);
    for (size_t k = 0; !status && k < json_array_size(values); k++) {
        const char *text = json_string_value(json_array_get(values, k));
        double count;
        if (parse_number(text, &count) && interval_holds(range, count))
            threads->counts[threads->length++] = (int)count;
        else
            status = REFUSAL("--threads must be %s, not '%s'", interval_phrase(range).text, text);
    }
    json_decref(values);
    return status;
}

static outcome add_listed(const arguments *given, default_devices otherwise, const thread_counts *threads,
                          device_set *set)
{
    const char *list = last_value(given, &backend_option);
    if (!list)
        return otherwise == EVERY_DEVICE ? add_all(set, MAX_DEVICES, threads)
                                         : add_device(set, NULL, threads);

    char *names = strdup(list);
    outcome status = names ? DONE : FAILURE("out of memory");
    for (char *rest = names; rest && !status;) {
        const char *name = strsep(&rest, ",");
        status = add_named(set, name + strspn(name, " "), threads);
    }
    free(names);
    return status;
}

outcome open_devices(const arguments *given, default_devices otherwise, device_set *set)
{
    *set = (device_set){.absent = json_array()};
    thread_counts threads;
    outcome status = read_thread_counts(given, &threads);
    if (!status)
        status = add_listed(given, otherwise, &threads, set);
    for (int k = 0; !status && threads.length > 1 && k < set->count; k++)
        set->sweeps_threads |= !strcmp(pith_device_describe(set->devices[k])->backend, "openmp");
    if (!status && threads.length > 1 && !set->sweeps_threads)
        return REFUSAL("--threads lists several counts, which needs --backend openmp");
    return status;
}

void close_devices(device_set *set)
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
        print_coloured(BOLD, NAME_WIDTH, json_string_value(json_object_get(entry, "backend")));
        print_coloured(YELLOW, 0, absent_word);
        printf(": %s\n", json_string_value(json_object_get(entry, "reason")));
    }
}
