#include "runtime/profile/lanes.h"

#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/profile/session.h"

#include <stdlib.h>

/* A program that gets further ahead of a queue than this waits, as it would for most drivers. */
enum { MAX_PENDING = 4096 };

static pith_lane *lanes;

static void report(pith_lane *lane, const pith_event *event, int64_t start, int64_t stop)
{
    PITH_TELL_LISTENERS(ran, event, lane, start, stop);
    ++lane->spans;
}

/* A device's clock is matched to the host's only within some microseconds. So the duration is kept, and the
 * span is moved to where it can have been: before now, after its call began, and after the work before it. */
static bool report_queued(pith_lane *lane, pith_event *event, bool wait)
{
    pith_stopwatch *watch = &event->watch;
    if (!lane->queue->device->backend->read_stopwatch(lane->queue, watch, wait))
        return false;
    const int64_t duration = pith_larger(watch->stop - watch->start, 0);
    const int64_t start = pith_larger(pith_smaller(watch->start, pith_nanoseconds() - duration),
                                      pith_larger(event->start, lane->idle_from));
    lane->idle_from = start + duration + 1;
    report(lane, event, start, start + duration);
    return true;
}

/* Reports what has finished, and waits until no more than `allowed` is left. */
static void collect(pith_lane *lane, int allowed)
{
    while (lane->oldest && report_queued(lane, lane->oldest, lane->pending > allowed)) {
        pith_event *done = lane->oldest;
        lane->oldest = done->next;
        --lane->pending;
        free(done);
    }
}

void pith_lane_take(const pith_event *event)
{
    pith_lane *lane = event->lane;
    if (pith_is_work(event->kind) && !event->queued) {
        report(lane, event, event->start, event->stop);
    } else if (event->watch.first) {
        pith_event *kept = malloc(sizeof *kept), at_once = *event;
        if (kept) {
            *kept = *event;
            *(lane->oldest ? &lane->newest->next : &lane->oldest) = kept;
            lane->newest = kept;
            ++lane->pending;
        } else {
            collect(lane, 0);
            report_queued(lane, &at_once, true);
        }
    }
    collect(lane, MAX_PENDING);
}

static void collect_at_exit(void)
{
    if (!pith_session_enter())
        return;
    for (pith_lane *lane = lanes; lane; lane = lane->next)
        collect(lane, 0);
    pith_session_unlock();
}

/* A driver may shut down in an exit handler of its own. One that is registered later runs before that. */
static void precede_driver_at_exit(const pith_backend *backend)
{
    static bool registered[2];
    bool *done = &registered[backend == &pith_cuda_backend];
    if (backend->read_stopwatch && !*done)
        *done = atexit(collect_at_exit) == 0;
}

static pith_lane **link_to(const pith_queue *queue)
{
    pith_lane **link = &lanes;
    while (*link && (*link)->queue != queue)
        link = &(*link)->next;
    return link;
}

pith_lane *pith_lane_of(pith_queue *queue)
{
    static int count;
    pith_lane **link = link_to(queue);
    if (!*link && (*link = malloc(sizeof **link))) {
        **link = (pith_lane){.queue = queue, .number = ++count};
        precede_driver_at_exit(queue->device->backend);
    }
    pith_events_lost |= !*link;
    return *link;
}

static void remove_lane(pith_lane **link)
{
    pith_lane *lane = *link;
    collect(lane, 0);
    *link = lane->next;
    free(lane);
}

void pith_profile_forget_queue(pith_queue *queue)
{
    if (!pith_session_enter())
        return;
    pith_lane **link = link_to(queue);
    if (*link)
        remove_lane(link);
    pith_session_unlock();
}

void pith_lanes_wait(void)
{
    for (const pith_lane *lane = lanes; lane; lane = lane->next)
        if (lane->queue->device->backend->wait)
            lane->queue->device->backend->wait(lane->queue);
}

void pith_lanes_finish(void)
{
    while (lanes)
        remove_lane(&lanes);
}
