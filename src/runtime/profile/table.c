/* Lays out PITH_PROFILE's table. Users' names come last on a line, so that none can shift a column. */
#include "runtime/profile/rows.h"
#include "runtime/profile/session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    pith_row **first, **end;
} row_range;

static int descending(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

/* Rows that are listed together have the same group and parent. */
static int group_of(int kind)
{
    return kind <= PITH_EVENT_ZERO ? PITH_EVENT_KERNEL : kind == PITH_EVENT_FENCE ? PITH_EVENT_COMPILE : kind;
}

static int compare_lists(const pith_row *row, int group, const pith_row *parent)
{
    const int order = group_of(row->kind) - group;
    return order ? order : descending((intptr_t)row->parent, (intptr_t)parent);
}

static int compare_rows(const void *first, const void *second)
{
    const pith_row *a = *(pith_row *const *)first, *b = *(pith_row *const *)second;
    int order = compare_lists(a, group_of(b->kind), b->parent);
    order = order ? order : descending(a->nanoseconds, b->nanoseconds);
    order = order ? order : descending(a->held_at_peak, b->held_at_peak);
    order = order ? order : descending(a->most_held, b->most_held);
    return order ? order : strcmp(a->name, b->name);
}

static row_range list_of(row_range sorted, int group, const pith_row *parent)
{
    pith_row **first = sorted.first, **end = sorted.end;
    while (first < end) {
        pith_row **middle = first + (end - first) / 2;
        if (compare_lists(*middle, group, parent) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < sorted.end && compare_lists(*end, group, parent) == 0)
        ++end;
    return (row_range){first, end};
}

static double milliseconds(int64_t nanoseconds)
{
    return (double)nanoseconds * 1e-6;
}

static double mebibytes(pith_index bytes)
{
    return (double)bytes / (1 << 20);
}

static double percent(int64_t part, int64_t whole)
{
    return whole > 0 ? 100 * (double)part / (double)whole : 0;
}

static void write_work(FILE *out, row_range list, int64_t total)
{
    if (list.first < list.end)
        fprintf(out, "\n%7s %12s %10s %12s %8s  %-8s  %s\n", "share", "total ms", "calls", "each us", "GB/s",
                "device", "kernel or copy");
    for (; list.first < list.end; ++list.first) {
        const pith_row *row = *list.first;
        char rate[32] = "";
        if (row->calls == 0)
            continue;
        if (row->bytes > 0 && row->nanoseconds > 0)
            snprintf(rate, sizeof rate, "%.1f", row->bytes / (double)row->nanoseconds);
        fprintf(out, "%6.1f%% %12.3f %10ld %12.2f %8s  %-8s  ", percent(row->nanoseconds, total),
                milliseconds(row->nanoseconds), row->calls,
                1e3 * milliseconds(row->nanoseconds) / (double)row->calls, rate, row->device);
        if (row->kind != PITH_EVENT_KERNEL)
            fprintf(out, "%s ", pith_event_kind_name((pith_event_kind)row->kind));
        fprintf(out, "%s\n", row->name);
    }
}

static void write_host_time(FILE *out, row_range list)
{
    if (list.first < list.end)
        fprintf(out, "\n%20s %10s  %-8s  %s\n", "host ms", "calls", "device", "the host was");
    for (; list.first < list.end; ++list.first) {
        const pith_row *row = *list.first;
        fprintf(out, "%20.3f %10ld  %-8s  %s\n", milliseconds(row->nanoseconds), row->calls, row->device,
                row->name);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as regions nest, which is limited */
static void write_regions(FILE *out, row_range all, const pith_row *parent, int depth, int64_t total)
{
    row_range list = list_of(all, PITH_EVENT_REGION, parent);
    if (!parent && list.first < list.end)
        fprintf(out, "\n%7s %12s %10s %12s  %s\n", "share", "work ms", "calls", "host ms", "region");
    for (; list.first < list.end; ++list.first) {
        const pith_row *row = *list.first;
        fprintf(out, "%6.1f%% %12.3f %10ld %12.3f  %*s%s\n", percent(row->work, total),
                milliseconds(row->work), row->calls, milliseconds(row->nanoseconds), 2 * depth, "",
                row->name);
        write_regions(out, all, row, depth + 1, total);
    }
}

static void write_space(FILE *out, const pith_row *space, row_range labels)
{
    fprintf(out, "\nPeak memory on %s: %.3f MiB\n%7s %12s %10s %12s  %s\n", space->name,
            mebibytes(space->most_held), "share", "MiB at peak", "views", "MiB at most", "label");
    for (; labels.first < labels.end; ++labels.first) {
        const pith_row *row = *labels.first;
        fprintf(out, "%6.1f%% %12.3f %10ld %12.3f  %s\n", percent(row->held_at_peak, space->most_held),
                mebibytes(row->held_at_peak), row->calls, mebibytes(row->most_held), row->name);
    }
}

void pith_write_table(FILE *out, pith_row **rows, size_t count, int64_t nanoseconds)
{
    qsort(rows, count, sizeof(pith_row *), compare_rows);
    const row_range all = {rows, rows + count}, work = list_of(all, PITH_EVENT_KERNEL, NULL);
    int64_t total = 0;
    for (pith_row **row = work.first; row < work.end; ++row)
        total += (*row)->nanoseconds;

    const char *rank = pith_process_rank();
    fprintf(out, "\nPith profile of %s (process %d%s%s): %.3f ms of kernels and copies in %.3f ms\n",
            pith_name_of(program_invocation_short_name).text, getpid(), rank ? ", rank " : "",
            rank ? rank : "", milliseconds(total), milliseconds(nanoseconds));
    write_work(out, work, total);
    write_host_time(out, list_of(all, PITH_EVENT_COMPILE, NULL));
    write_regions(out, all, NULL, 0, total);
    for (row_range spaces = list_of(all, PITH_ROW_SPACE, NULL); spaces.first < spaces.end; ++spaces.first)
        write_space(out, *spaces.first, list_of(all, PITH_ROW_LABEL, *spaces.first));
    const row_range notes = list_of(all, PITH_ROW_NOTE, NULL);
    for (pith_row **row = notes.first; row < notes.end; ++row)
        fprintf(out, "%sNote: %s (%ld %s)\n", row == notes.first ? "\n" : "", (*row)->name, (*row)->calls,
                (*row)->calls == 1 ? "time" : "times");
}
