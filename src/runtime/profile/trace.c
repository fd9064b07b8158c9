/* PITH_TRACE: events in the array form of the Trace Event Format, written as they happen. That form may lack
 * its closing bracket, so what a killed program leaves can still be read. */
#include "runtime/core/library.h"
#include "runtime/core/machine.h"
#include "runtime/profile/session.h"
#include "runtime/profile/trace_file.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BYTES = 1 << 30,
    RECORD_BYTES = 2048,    /* room for any name with every character escaped */
    QUEUE_TRACKS = 1 << 22, /* above any thread's id */
    MAX_SPACES = 64
};

/* Loaded like a driver, so that only a program that is traced needs the library. */
static struct {
    __typeof__(json_pack) *json_pack;
    __typeof__(json_dumpb) *json_dumpb;
    __typeof__(json_delete) *json_delete;
} jansson;

static struct {
    pith_trace_file file;
    int process;
    int64_t origin;
    struct space {
        char name[PITH_DEVICE_NAME_BYTES];
        pith_index held;
    } spaces[MAX_SPACES];
} trace;

static bool is_full(void)
{
    return trace.file.length >= MAX_BYTES;
}

/* Takes over the record, which is NULL if memory was short. */
static void put(json_t *record)
{
    char line[2 + RECORD_BYTES] = {trace.file.length ? ',' : '[', '\n'};
    const size_t bytes =
        record ? jansson.json_dumpb(record, line + 2, RECORD_BYTES, JSON_COMPACT | JSON_REAL_PRECISION(15))
               : 0;
    if (bytes > 0 && bytes <= RECORD_BYTES)
        pith_trace_file_write(&trace.file, line, 2 + bytes);
    else
        pith_events_lost = true;
    if (record)
        jansson.json_delete(record);
}

#define PUT(...) (is_full() || trace.file.error ? (void)0 : put(jansson.json_pack(__VA_ARGS__)))

static double microseconds(int64_t nanoseconds)
{
    return (double)nanoseconds / 1000;
}

static void name_track(const char *what, int track, const char *name)
{
    PUT("{ss ss si si s{ss}}", "ph", "M", "name", what, "pid", trace.process, "tid", track, "args", "name",
        name);
}

/* The keys that every span has, and their values. */
#define SPAN_FORMAT "{ss ss ss si si sf sf "
#define SPAN(event, category, track, start, stop)                                                     \
    "ph", "X", "name", (event)->name.text, "cat", category, "pid", trace.process, "tid", track, "ts", \
        microseconds((start)-trace.origin), "dur", microseconds((stop) - (start))

static const char *size_name(const pith_event *event)
{
    return event->kind == PITH_EVENT_KERNEL ? "indices" : "bytes";
}

/* The host's part. An arrow leads from a call to the work that it queued. */
static void end(const pith_event *event)
{
    const char *kind = pith_event_kind_name(event->kind);
    if (event->kind == PITH_EVENT_REGION)
        PUT(SPAN_FORMAT "}", SPAN(event, kind, event->thread, event->start, event->stop));
    else if (event->kind == PITH_EVENT_COMPILE || (event->kind == PITH_EVENT_FENCE && event->queued))
        PUT(SPAN_FORMAT "s{ss}}", SPAN(event, kind, event->thread, event->start, event->stop), "args",
            "device", event->device);
    else if (event->queued)
        PUT(SPAN_FORMAT "sI sb}", SPAN(event, "enqueue", event->thread, event->start, event->stop), "bind_id",
            (json_int_t)event->serial, "flow_out", true);
}

static void ran(const pith_event *event, const pith_track *track, int64_t start, int64_t stop)
{
    const char *kind = pith_event_kind_name(event->kind);
    if (!event->queued) {
        PUT(SPAN_FORMAT "s{ss sI}}", SPAN(event, kind, event->thread, start, stop), "args", "device",
            event->device, size_name(event), (json_int_t)event->size);
        return;
    }
    const int id = QUEUE_TRACKS + track->number;
    if (track->spans == 0) {
        char name[sizeof event->device + 32];
        snprintf(name, sizeof name, track->queue == &track->queue->device->queue ? "%s" : "%s queue %d",
                 event->device, track->number);
        name_track("thread_name", id, name);
    }
    PUT(SPAN_FORMAT "sI sb s{ss sI}}", SPAN(event, kind, id, start, stop), "bind_id",
        (json_int_t)event->serial, "flow_in", true, "args", "device", event->device, size_name(event),
        (json_int_t)event->size);
}

static void memory_changed(const pith_memory *memory, const char *label, pith_index change)
{
    (void)label;
    const char *name = pith_space_name(memory);
    struct space *space = trace.spaces;
    while (space->name[0] && strcmp(space->name, name) != 0)
        if (++space == trace.spaces + MAX_SPACES)
            return;
    snprintf(space->name, sizeof space->name, "%s", name);
    space->held += change;
    PUT("{ss ss+ si sf s{sI}}", "ph", "C", "name", "memory on ", name, "pid", trace.process, "ts",
        microseconds(pith_nanoseconds() - trace.origin), "args", "bytes", (json_int_t)space->held);
}

static void note(const char *text)
{
    PUT("{ss ss ss si si sf}", "ph", "i", "name", text, "cat", "note", "pid", trace.process, "tid", gettid(),
        "ts", microseconds(pith_nanoseconds() - trace.origin));
}

static pith_status start(const char *pattern, bool *wanted)
{
    static const char *const names[] = {"json_pack", "json_dumpb", "json_delete", NULL};
    pith_status status = pith_load_library("libjansson.so.4", names, &jansson);
    if (!status)
        status = pith_trace_file_open(&trace.file, pattern);
    *wanted = !status;
    if (status)
        return status;
    trace.process = getpid();
    trace.origin = pith_nanoseconds();

    const char *rank = pith_process_rank();
    char name[sizeof(pith_name)];
    snprintf(name, sizeof name, "%.128s%s%s", program_invocation_short_name, rank ? ", rank " : "",
             rank ? rank : "");
    name_track("process_name", trace.process, pith_name_of(name).text);
    return PITH_OK;
}

static pith_status finish(void)
{
    const bool cut = is_full();
    pith_trace_file_write(&trace.file, "\n]\n", 3);
    const pith_status status = pith_trace_file_close(&trace.file);
    if (status || !cut)
        return status;
    return pith_fail(PITH_ERROR_FILE, "'%s' lacks some events: it reached the limit of 1 GiB",
                     pith_name_of(trace.file.target).text);
}

const pith_listener pith_trace_listener = {.variable = "PITH_TRACE",
                                           .start = start,
                                           .finish = finish,
                                           .end = end,
                                           .ran = ran,
                                           .memory = memory_changed,
                                           .note = note};
