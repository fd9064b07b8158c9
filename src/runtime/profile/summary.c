/* PITH_PROFILE: totals by name, printed when the program ends. */
#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/core/signals.h"
#include "runtime/core/status.h"
#include "runtime/profile/rows.h"
#include "runtime/profile/session.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Past the first limit, a new name is counted as "(other names)", and the rest is room for those rows. */
enum { MAX_NAMED_ROWS = 1 << 14, MAX_ROWS = MAX_NAMED_ROWS + 1024 };

static void *tree;
static pith_row *rows[MAX_ROWS];
static size_t row_count;
static int64_t started;

static int compare_keys(const void *first, const void *second)
{
    const pith_row *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind - b->kind;
    if (a->parent != b->parent)
        return (uintptr_t)a->parent < (uintptr_t)b->parent ? -1 : 1;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->device, b->device);
}

static pith_row *find_or_add(const pith_row *key, size_t limit)
{
    pith_row *const *found = tfind(key, &tree, compare_keys);
    if (found)
        return *found;
    const size_t device_bytes = strlen(key->device) + 1, name_bytes = strlen(key->name) + 1;
    if (row_count >= limit)
        return NULL;
    pith_row *row = malloc(sizeof *row + device_bytes + name_bytes);
    if (row) {
        *row = *key;
        row->device = memcpy(row->texts, key->device, device_bytes);
        row->name = memcpy(row->texts + device_bytes, key->name, name_bytes);
    }
    if (row && tsearch(row, &tree, compare_keys))
        return rows[row_count++] = row;
    pith_events_lost = true;
    free(row);
    return NULL;
}

/* NULL if memory is short. */
static pith_row *row_for(int kind, pith_row *parent, const char *device, const char *name)
{
    const bool named_by_user = kind != PITH_ROW_SPACE && kind != PITH_ROW_NOTE && kind != PITH_EVENT_FENCE;
    pith_row key = {.kind = kind, .parent = parent, .device = device, .name = name};
    pith_row *row = find_or_add(&key, named_by_user ? MAX_NAMED_ROWS : MAX_ROWS);
    if (row)
        return row;
    key.name = "(other names)";
    key.parent = kind == PITH_EVENT_REGION ? NULL : parent;
    return find_or_add(&key, MAX_ROWS);
}

/* ---- Time ---- */

/* Compiles share one row for each device, and a fence with nothing to wait for has none. */
static void begin(pith_event *event)
{
    event->region_row = event->region ? event->region->row : NULL;
    if (event->kind != PITH_EVENT_FENCE || event->queued)
        event->row = row_for((int)event->kind, event->kind == PITH_EVENT_REGION ? event->region_row : NULL,
                             event->device,
                             event->kind == PITH_EVENT_COMPILE ? "compiling or loading kernels"
                             : event->kind == PITH_EVENT_FENCE ? "waiting in fences"
                                                               : event->name.text);
}

static void end(const pith_event *event)
{
    if (!event->row || pith_is_work(event->kind))
        return;
    event->row->calls += 1;
    event->row->nanoseconds += event->stop - event->start;
}

static void ran(const pith_event *event, const pith_track *track, int64_t start, int64_t stop)
{
    (void)track;
    if (!event->row)
        return;
    event->row->calls += 1;
    event->row->nanoseconds += stop - start;
    event->row->bytes += event->kind == PITH_EVENT_KERNEL ? 0 : (double)event->size;
    for (pith_row *region = event->region_row; region; region = region->parent)
        region->work += stop - start;
}

static void note(const char *text)
{
    pith_row *row = row_for(PITH_ROW_NOTE, NULL, "", text);
    if (row)
        row->calls += 1;
}

/* ---- Memory ---- */

/* A label that has not changed since its space's latest peak still holds what it held then. So a peak need
 * not visit every label. */
static void notice_peak(pith_row *label)
{
    if (label->peaks != label->parent->peaks)
        label->held_at_peak = label->held;
    label->peaks = label->parent->peaks;
}

static void hold(pith_row *row, pith_index change)
{
    row->calls += change > 0;
    row->held += change;
    row->most_held = pith_larger(row->most_held, row->held);
}

static void memory_changed(const pith_memory *memory, const char *name, pith_index change)
{
    pith_row *space = row_for(PITH_ROW_SPACE, NULL, "", pith_space_name(memory));
    pith_row *label = space ? row_for(PITH_ROW_LABEL, space, "", name) : NULL;
    if (!label)
        return;
    notice_peak(label);
    space->peaks += space->held + change > space->most_held;
    hold(space, change);
    hold(label, change);
}

/* ---- The listener's life ---- */

static pith_status start(const char *setting, bool *wanted)
{
    *wanted = strcmp(setting, "1") == 0;
    if (!*wanted)
        return strcmp(setting, "0") == 0
                   ? PITH_OK
                   : pith_refuse("it must be 1 or 0, not '%s'", pith_name_of(setting).text);
    started = pith_nanoseconds();
    return PITH_OK;
}

/* In one write, so that the tables of several processes do not mix. */
static pith_status finish(void)
{
    for (size_t k = 0; k < row_count; ++k)
        if (rows[k]->kind == PITH_ROW_LABEL)
            notice_peak(rows[k]);
    char *text = NULL;
    size_t bytes = 0;
    errno = 0; /* the only sign that a stream in memory has dropped some text */
    FILE *out = open_memstream(&text, &bytes);
    if (out)
        pith_write_table(out, rows, row_count, pith_nanoseconds() - started);
    pith_status status = out && fclose(out) == 0 && errno != ENOMEM ? PITH_OK : pith_out_of_memory();
    if (!status && !pith_write_text(stderr, text, bytes))
        status = pith_fail(PITH_ERROR_FILE, "cannot write the table: %s", strerror(errno));
    free(text);
    tdestroy(tree, free);
    return status;
}

const pith_listener pith_summary_listener = {.variable = "PITH_PROFILE",
                                             .start = start,
                                             .finish = finish,
                                             .begin = begin,
                                             .end = end,
                                             .ran = ran,
                                             .memory = memory_changed,
                                             .note = note};
