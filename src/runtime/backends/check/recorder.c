#include "runtime/backends/check/recorder.h"

#include "runtime/backends/host/run.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SITES = 1 << 12, THREAD_BITS = 6 };

/* One access. In a range its actor is the iteration's number, from 1. In a league it is the clock, which
 * ticks for each team and each barrier, above the thread. */
typedef struct {
    __extension__ uint64_t actor : 51, site : 12, is_atomic : 1;
} mark;

/* Each pair holds two accesses that nothing orders, if there have been two: an early one, and the latest. */
typedef struct {
    mark writes[2], reads[2];
} shadow;

/* A view, or a piece of scratch. */
typedef struct {
    const char *first;
    pith_index bytes;
    const pith_view *view;
    shadow *shadows;  /* NULL if no race is possible */
    pith_index shift; /* from `first` to the start of the shadowed bytes, which an ALIASED view shares */
    int granule;
    size_t mapped;
} area;

typedef struct {
    uint64_t clock;
    pith_index rank;
} team_start;

struct pith_recorder {
    const pith_launch *launch;
    area areas[PITH_MAX_PARAMETERS_];
    const char *sites[SITES];
    bool has_failed;

    uint64_t iteration, clock, team_barrier, lane_barriers[PITH_MAX_FIBERS];
    team_start *teams; /* NULL for a range */
    pith_index team_count;
    int thread, lanes;
    jmp_buf escapes[PITH_MAX_FIBERS];
};

static _Thread_local pith_recorder *recording;

/* ---- A launch ---- */

pith_recorder *pith_recorder_create(void)
{
    return calloc(1, sizeof(pith_recorder));
}

/* Only the pages that are touched take memory. */
static void *map_zeros(size_t bytes)
{
    void *mapped =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static bool shares_memory(const pith_recorder *r, int a, int b)
{
    const pith_parameter_ *declared = r->launch->kernel->parameters;
    return a == b || (declared[a].aliased && declared[b].aliased && r->areas[a].view && r->areas[b].view &&
                      r->areas[a].view->storage == r->areas[b].view->storage);
}

static pith_status add_shadows(pith_recorder *r, int k)
{
    const pith_kernel_ *kernel = r->launch->kernel;
    const pith_parameter_ *declared = &kernel->parameters[k];
    area *own = &r->areas[k];
    if (own->bytes == 0 || own->shadows || declared->exclusive ||
        (declared->role == PITH_ROLE_IN_ && !declared->aliased))
        return PITH_OK;
    pith_index low = 0, high = own->bytes, granule = declared->granule;
    for (int n = 0; n < kernel->parameter_count; ++n) {
        if (n != k && shares_memory(r, k, n)) {
            const pith_index apart = r->areas[n].first - own->first;
            low = pith_smaller(low, apart);
            high = pith_larger(high, apart + r->areas[n].bytes);
            granule = pith_common_divisor(pith_smaller(granule, kernel->parameters[n].granule), labs(apart));
        }
    }
    const size_t bytes = (size_t)pith_ceil_div(high - low, granule) * sizeof(shadow);
    shadow *shadows = map_zeros(bytes);
    if (!shadows)
        return pith_out_of_memory();
    own->mapped = bytes;
    for (int n = 0; n < kernel->parameter_count; ++n) {
        if (shares_memory(r, k, n)) {
            r->areas[n].shadows = shadows;
            r->areas[n].shift = (n == k ? 0 : r->areas[n].first - own->first) - low;
            r->areas[n].granule = (int)granule;
        }
    }
    return PITH_OK;
}

static size_t team_bytes(const pith_recorder *r)
{
    return (size_t)(r->launch->domain.count + 1) * sizeof(team_start);
}

pith_status pith_recorder_begin(pith_recorder *r, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    memset(r, 0, offsetof(pith_recorder, escapes));
    r->launch = launch;
    recording = r;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_view *view =
            kernel->parameters[k].role == PITH_ROLE_REDUCER_ ? NULL : pith_view_argument(launch, k);
        if (view)
            r->areas[k] = (area){view->bytes > 0 ? pith_pointer(view->address) : view->address.memory->base,
                                 view->bytes, .view = view};
        else if (kernel->parameters[k].role == PITH_ROLE_SCRATCH_)
            r->areas[k].bytes = pith_scratch_count(launch, k) * kernel->parameters[k].size;
    }
    for (int k = 0; k < kernel->parameter_count; ++k)
        PITH_TRY(add_shadows(r, k));
    if (kernel->pattern == PITH_PATTERN_TEAM_ && !(r->teams = map_zeros(team_bytes(r))))
        return pith_out_of_memory();
    return PITH_OK;
}

void pith_recorder_end(pith_recorder *r)
{
    for (const area *each = r->areas; each < r->areas + r->launch->kernel->parameter_count; ++each)
        if (each->mapped)
            munmap(each->shadows, each->mapped);
    if (r->teams)
        munmap(r->teams, team_bytes(r));
    recording = NULL;
}

void pith_run_recorded(const pith_work_ *work)
{
    pith_recorder *r = recording;
    if (!r->has_failed && !_setjmp(r->escapes[r->thread]))
        r->launch->kernel->loops[PITH_LOOP_CHECKED_](work);
}

/* ---- Who runs ---- */

void pith_check_iteration_(pith_index i, pith_index j, pith_index k)
{
    const pith_domain *range = &recording->launch->domain;
    recording->iteration =
        (uint64_t)(((i - range->begin[0]) * range->extent[1] + j - range->begin[1]) * range->extent[2] + k -
                   range->begin[2]) +
        1;
}

void pith_record_team(const pith_work_ *work)
{
    pith_recorder *r = recording;
    r->teams[r->team_count++] = (team_start){r->team_barrier = ++r->clock, work->begin[2]};
    r->lanes = work->vector_length;
    for (int k = 0; k < r->launch->kernel->parameter_count; ++k)
        if (r->launch->kernel->parameters[k].role == PITH_ROLE_SCRATCH_)
            r->areas[k].first = work->scratch + r->launch->scratch_offset[k];
}

void pith_record_thread(int thread)
{
    recording->thread = thread;
}

void pith_record_barrier(int first, int count)
{
    pith_recorder *r = recording;
    const bool is_whole_team = count == r->launch->domain.team_size * r->lanes;
    *(is_whole_team ? &r->team_barrier : &r->lane_barriers[first / r->lanes]) = ++r->clock;
}

static int thread_of(mark access)
{
    return (int)(access.actor % (1 << THREAD_BITS));
}

static bool is_of_this_team(const pith_recorder *r, mark access)
{
    return r->teams && access.actor >> THREAD_BITS >= r->teams[r->team_count - 1].clock;
}

/* Whether nothing puts that access before the present one. Each team's scratch is new. */
static bool is_concurrent(const pith_recorder *r, const area *in, mark earlier)
{
    if (!r->teams || !earlier.actor)
        return earlier.actor && earlier.actor != r->iteration;
    if (!is_of_this_team(r, earlier))
        return in->view != NULL;
    const uint64_t clock = earlier.actor >> THREAD_BITS;
    const int member = r->thread / r->lanes;
    return thread_of(earlier) != r->thread && clock >= r->team_barrier &&
           (thread_of(earlier) / r->lanes != member || clock >= r->lane_barriers[member]);
}

/* ---- Messages ---- */

typedef struct {
    char text[160];
} phrase;

static phrase actor_phrase(const pith_recorder *r, mark access)
{
    phrase said = {""};
    if (!r->teams) {
        pith_index indices[PITH_MAX_RANK], rest = (pith_index)access.actor - 1;
        const pith_box *box = &r->launch->domain.box;
        for (int d = box->rank - 1; d >= 0; rest /= box->end[d] - box->begin[d], --d)
            indices[d] = box->begin[d] + rest % (box->end[d] - box->begin[d]);
        for (int d = 0, used = 0; d < box->rank; ++d)
            used += snprintf(said.text + used, sizeof said.text - (size_t)used, "%s%ld%s",
                             d               ? ", "
                             : box->rank > 1 ? "iteration ("
                                             : "iteration ",
                             indices[d], d && d == box->rank - 1 ? ")" : "");
        return said;
    }
    const team_start *team = r->teams + r->team_count - 1;
    while (team->clock > access.actor >> THREAD_BITS)
        --team;
    const int used =
        r->lanes > 1 ? snprintf(said.text, sizeof said.text, "lane %d of ", thread_of(access) % r->lanes) : 0;
    snprintf(said.text + used, sizeof said.text - (size_t)used, "member %d of team %ld",
             thread_of(access) / r->lanes, team->rank);
    return said;
}

/* "x[3] (view 'density')" */
static phrase element_phrase(const pith_recorder *r, int k, pith_index offset)
{
    const pith_parameter_ *declared = &r->launch->kernel->parameters[k];
    const pith_view *view = r->areas[k].view;
    phrase said;
    snprintf(said.text, sizeof said.text, "%.48s[%ld] (%s%.48s%s)", declared->name,
             (offset - (offset < 0 ? declared->size - 1 : 0)) / declared->size, view ? "view '" : "scratch",
             view ? view->info.label : "", view ? "'" : "");
    return said;
}

static _Noreturn void abandon(pith_recorder *r)
{
    r->has_failed = true;
    _longjmp(r->escapes[r->thread], 1);
}

static mark present(const pith_recorder *r)
{
    return (mark){.actor = (r->teams ? r->clock << THREAD_BITS | (uint64_t)r->thread : r->iteration) &
                           ((1UL << 51) - 1)};
}

pith_index pith_check_index_(pith_index index, pith_index extent, int dimension, const char *site)
{
    if (index >= 0 && index < extent)
        return index;
    pith_run_fail("%s: index %ld is outside dimension %d, of extent %ld, in %s", site, index, dimension,
                  extent, actor_phrase(recording, present(recording)).text);
    abandon(recording);
}

/* ---- An access ---- */

static bool is_inside(const area *of, pith_index offset, pith_index bytes)
{
    if (offset < 0 || offset > of->bytes - bytes)
        return false;
    const pith_view *view = of->view;
    if (!view || view->info.contiguous)
        return true;
    int order[PITH_MAX_RANK];
    pith_index element = offset / view->element_bytes;
    pith_order_dimensions(view->info.shape.rank, view->info.stride, order);
    for (int d = view->info.shape.rank; d-- > 0;) {
        const pith_axis_ axis = {view->held[order[d]].count, view->axes[order[d]].stride_};
        element -=
            axis.extent_ > 1 ? pith_smaller(element / axis.stride_, axis.extent_ - 1) * axis.stride_ : 0;
    }
    return element == 0;
}

/* The parameter that holds it, of those that it may be in; or else, less than zero, the nearest one's
 * complement. */
static int find_area(const pith_recorder *r, uint64_t possible, uintptr_t address, pith_index bytes,
                     bool writes)
{
    int nearest = __builtin_ctzl(possible);
    uintptr_t least = UINTPTR_MAX;
    for (; possible; possible &= possible - 1) {
        const int k = __builtin_ctzl(possible);
        const uintptr_t offset = address - (uintptr_t)r->areas[k].first,
                        distance = offset < -offset ? offset : -offset;
        if (is_inside(&r->areas[k], (pith_index)offset, bytes) &&
            !(writes && r->launch->kernel->parameters[k].role == PITH_ROLE_IN_))
            return k;
        nearest = distance < least ? k : nearest;
        least = distance < least ? distance : least;
    }
    return ~nearest;
}

static unsigned site_number(pith_recorder *r, const char *site)
{
    unsigned slot = (unsigned)((uintptr_t)site * 0x9E3779B97F4A7C15U >> 52);
    for (int tries = 0; r->sites[slot] && r->sites[slot] != site && tries < SITES; ++tries)
        slot = (slot + 1) % SITES;
    r->sites[slot] = site;
    return slot;
}

/* The access of the pair that races with `now`, or NULL. */
static const mark *rival_in(const pith_recorder *r, const area *in, const mark pair[2], mark now)
{
    for (int k = 0; k < 2; ++k)
        if (is_concurrent(r, in, pair[k]) && !(pair[k].is_atomic && now.is_atomic))
            return &pair[k];
    return NULL;
}

/* A plain access is the better witness, so an atomic one replaces none that is still concurrent, or its own.
 */
static void remember(const pith_recorder *r, const area *in, mark pair[2], mark now)
{
    const bool is_own = pair[0].actor == now.actor;
    mark *slot = is_concurrent(r, in, pair[0]) || (is_own && now.is_atomic && !pair[0].is_atomic) ? &pair[1]
                                                                                                  : &pair[0];
    if (!now.is_atomic || slot->is_atomic || !is_concurrent(r, in, *slot))
        *slot = now;
}

/* Several may store one value, and each may then read it. */
static bool has_stored_too(const pith_recorder *r, const area *in, const mark writes[2])
{
    const mark latest = writes[1];
    return latest.actor && !latest.is_atomic && !writes[0].is_atomic &&
           (r->teams
                ? is_of_this_team(r, latest) && (in->view || latest.actor >> THREAD_BITS >= r->team_barrier)
                : latest.actor == r->iteration || writes[0].actor == r->iteration);
}

void *pith_check_access_(const volatile void *address, pith_index bytes, int kind, const void *stored,
                         uint64_t views, const char *site)
{
    pith_recorder *r = recording;
    const bool writes = kind == PITH_WRITES_ || kind == PITH_WRITES_ATOMICALLY_;
    const int found = find_area(r, views, (uintptr_t)address, bytes, writes), k = found < 0 ? ~found : found;
    const area *in = &r->areas[k];
    const pith_index offset = (pith_index)((uintptr_t)address - (uintptr_t)in->first);
    mark now = present(r);
    if (found < 0) {
        const pith_index count =
            in->view ? in->view->info.count : in->bytes / r->launch->kernel->parameters[k].size;
        char fault[64] = "is IN";
        if (!is_inside(in, offset, bytes))
            snprintf(fault, sizeof fault, "is outside its %ld elements", count);
        pith_run_fail("%s: %s %s %s, which %s", site, actor_phrase(r, now).text, writes ? "writes" : "reads",
                      element_phrase(r, k, offset).text, fault);
        abandon(r);
    }
    if (!in->shadows)
        return (void *)(uintptr_t)address;

    now.site = site_number(r, site) % SITES;
    now.is_atomic = kind == PITH_READS_ATOMICALLY_ || kind == PITH_WRITES_ATOMICALLY_;
    for (pith_index done = 0; done < bytes; done += in->granule) {
        shadow *own = &in->shadows[(in->shift + offset + done) / in->granule];
        const mark *rival = rival_in(r, in, own->writes, now);
        if (rival && !rival->is_atomic && !now.is_atomic &&
            (writes ? stored && memcmp((const char *)stored + done, in->first + offset + done,
                                       (size_t)in->granule) == 0
                    : has_stored_too(r, in, own->writes)))
            rival = NULL;
        const bool rival_wrote = rival != NULL;
        if (rival || (writes && (rival = rival_in(r, in, own->reads, now)))) {
            pith_run_fail(
                "%s: %s %s %s, which %s %s at %s; use an atomic, %s", site, actor_phrase(r, now).text,
                writes ? "writes" : "reads", element_phrase(r, k, offset).text, actor_phrase(r, *rival).text,
                rival_wrote ? "writes" : "reads", r->sites[rival->site],
                is_of_this_team(r, *rival) ? "or a barrier between them" : "a reducer or a second view");
            abandon(r);
        }
        remember(r, in, writes ? own->writes : own->reads, now);
    }
    return (void *)(uintptr_t)address;
}
