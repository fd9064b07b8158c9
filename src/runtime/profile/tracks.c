#include "runtime/profile/tracks.h"

#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/profile/session.h"

#include <stdlib.h>

/* A program that gets further ahead of a queue than this waits, as it would for most drivers. */
enum { MAX_PENDING = 4096 };

static pith_track *tracks;

static void report(pith_track *track, const pith_event *event, int64_t start, int64_t stop)
{
    PITH_TELL_LISTENERS(ran, event, track, start, stop);
    ++track->spans;
}

/* A device's clock is matched to the host's only within some microseconds. So the duration is kept, and the
 * span is moved to where it can have been: before now, after its call began, and after the work before it. */
static bool report_queued(pith_track *track, pith_event *event, bool wait)
{
    pith_stopwatch *watch = &event->watch;
    if (!track->queue->device->backend->read_stopwatch(track->queue, watch, wait))
        return false;
    const int64_t duration = pith_larger(watch->stop - watch->start, 0);
    const int64_t start = pith_larger(pith_smaller(watch->start, pith_nanoseconds() - duration),
                                      pith_larger(event->start, track->idle_from));
    track->idle_from = start + duration + 1;
    report(track, event, start, start + duration);
    return true;
}

/* Reports what has finished, and waits until no more than `allowed` is left. */
static void collect(pith_track *track, int allowed)
{
    while (track->oldest && report_queued(track, track->oldest, track->pending > allowed)) {
        pith_event *done = track->oldest;
        track->oldest = done->next;
        --track->pending;
        free(done);
    }
}

void pith_track_take(const pith_event *event)
{
    pith_track *track = event->track;
    if (pith_is_work(event->kind) && !event->queued) {
        report(track, event, event->start, event->stop);
    } else if (event->watch.first) {
        pith_event *kept = malloc(sizeof *kept), at_once = *event;
        if (kept) {
            *kept = *event;
            *(track->oldest ? &track->newest->next : &track->oldest) = kept;
            track->newest = kept;
            ++track->pending;
        } else {
            collect(track, 0);
            report_queued(track, &at_once, true);
        }
    }
    collect(track, MAX_PENDING);
}

static void collect_at_exit(void)
{
    if (!pith_session_enter())
        return;
    for (pith_track *track = tracks; track; track = track->next)
        collect(track, 0);
    pith_session_unlock();
}

/* A driver may shut down in an exit handler of its own. One that is registered later runs before that. */
static void precede_driver_at_exit(const pith_backend *backend)
{
    static uint64_t registered; /* a bit for each back end */
    for (int k = 0; backend->read_stopwatch && pith_backends[k]; ++k)
        if (pith_backends[k] == backend && !(registered >> k & 1))
            registered |= (uint64_t)(atexit(collect_at_exit) == 0) << k;
}

static pith_track **link_to(const pith_queue *queue)
{
    pith_track **link = &tracks;
    while (*link && (*link)->queue != queue)
        link = &(*link)->next;
    return link;
}

pith_track *pith_track_of(pith_queue *queue)
{
    static int count;
    pith_track **link = link_to(queue);
    if (!*link && (*link = malloc(sizeof **link))) {
        **link = (pith_track){.queue = queue, .number = ++count};
        precede_driver_at_exit(queue->device->backend);
    }
    pith_events_lost |= !*link;
    return *link;
}

static void remove_track(pith_track **link)
{
    pith_track *track = *link;
    collect(track, 0);
    *link = track->next;
    free(track);
}

void pith_profile_forget_queue(pith_queue *queue)
{
    if (!pith_session_enter())
        return;
    pith_track **link = link_to(queue);
    if (*link)
        remove_track(link);
    pith_session_unlock();
}

void pith_tracks_wait(void)
{
    for (const pith_track *track = tracks; track; track = track->next)
        if (track->queue->device->backend->wait)
            track->queue->device->backend->wait(track->queue);
}

void pith_tracks_finish(void)
{
    while (tracks)
        remove_track(&tracks);
}
