#include "runtime/backends/check/race.h"

#include "runtime/core/integers.h"
#include "runtime/core/status.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 64 << 20, BLOCK = 4096 };

static const pith_view *written_view(const pith_launch *launch, int k)
{
    const pith_role_ role = launch->kernel->parameters[k].role;
    return role == PITH_ROLE_OUT_ || role == PITH_ROLE_INOUT_ ? launch->arguments[k] : NULL;
}

/* Returns their size, and copies nothing if `to` is NULL. */
static pith_index copy_written(const pith_launch *launch, char *to)
{
    pith_index bytes = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = written_view(launch, k);
        if (view && to)
            memcpy(to + bytes, pith_pointer(view->address), (size_t)view->bytes);
        bytes += view ? view->bytes : 0;
    }
    return bytes;
}

pith_status pith_race_begin(const pith_launch *launch, pith_race *race)
{
    const pith_kernel_ *kernel = launch->kernel;
    const pith_index bytes = copy_written(launch, NULL);
    race->bytes = race->remaining = 0;
    if (kernel->pattern != PITH_PATTERN_RANGE_ || kernel->has_atomics || launch->domain.count < 2 ||
        bytes == 0 || bytes > MOST_BYTES)
        return PITH_OK;
    if (race->capacity < bytes) {
        char *larger = malloc(2 * (size_t)bytes);
        if (!larger)
            return pith_out_of_memory();
        free(race->copies);
        race->copies = larger;
        race->capacity = bytes;
    }
    race->bytes = copy_written(launch, race->copies);
    race->remaining = launch->domain.count / 2;
    return PITH_OK;
}

void pith_race_count(const pith_launch *launch, pith_race *race)
{
    if (race->remaining > 0 && --race->remaining == 0)
        copy_written(launch, race->copies + race->bytes);
}

/* The first such byte, or -1. */
static pith_index changed_twice(const char *before, const char *halfway, const char *after, pith_index bytes)
{
    for (pith_index first = 0; first < bytes; first += BLOCK) {
        const pith_index length = pith_smaller(BLOCK, bytes - first);
        if (memcmp(halfway + first, after + first, (size_t)length) == 0)
            continue;
        for (pith_index at = first; at < first + length; ++at)
            if (before[at] != halfway[at] && halfway[at] != after[at])
                return at;
    }
    return -1;
}

pith_status pith_race_end(const pith_launch *launch, const pith_race *race)
{
    if (race->bytes == 0 || race->remaining > 0)
        return PITH_OK;
    const char *before = race->copies;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = written_view(launch, k);
        if (!view)
            continue;
        const pith_index at =
            changed_twice(before, before + race->bytes, pith_pointer(view->address), view->bytes);
        if (at >= 0)
            return pith_fail(PITH_ERROR_KERNEL,
                             "%s: two iterations changed %s[%ld] (view '%s'); use an atomic or a reducer",
                             launch->kernel->name, launch->kernel->parameters[k].name,
                             at / view->element_bytes, view->info.label);
        before += view->bytes;
    }
    return PITH_OK;
}
