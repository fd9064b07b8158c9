/* Runs a scenario once in peace, and then once for each allocation that its attempts make, with that one
 * failing. Every pass must see the same values as the first, and leave as little behind. */
#ifndef PITH_TESTS_FAULTS_SWEEP_H
#define PITH_TESTS_FAULTS_SWEEP_H

#include <pith/pith.h>
#include <stdio.h>

/* ---- For scenarios ---- */

/* A pass has a thread and a queue of its own, so that it finds no work space left by another. */
extern pith_device *device;
extern pith_queue *queue;

/* An attempt is a call during which memory may run out. It must then succeed all the same, or else give
 * PITH_ERROR_MEMORY with a message, change nothing that is watched, and succeed when it is repeated. */
#define TRY(call) ATTEMPT(call, #call, NULL, NULL, NULL)

/* The same for a call that sets a handle, which must be NULL after a failure. The last two keep it. */
#define MAKE(handle, call) ATTEMPT(call, #call, &handle, NULL, NULL)
#define MAKE_VIEW(view, call) (MAKE(view, call), keep_view(view))
#define MAKE_MATRIX(matrix, call) (MAKE(matrix, call), keep_matrix(matrix))

/* The same for a call that may leave one view, or two, partly written. They are put back before the repeat.
 */
#define TRY_WRITING(view, other, call) ATTEMPT(call, #call, NULL, view, other)

/* For a call that returns no status: it must need no memory. */
#define NEEDS_NO_MEMORY(call) (begin_attempt(#call, NULL, NULL, NULL), (void)(call), end_without_memory())

/* For a step that is no part of the sweep, and for what must hold. */
#define MUST(call) require((call) == PITH_OK, #call)
#define EXPECT(condition) require(condition, #condition)

/* These watch values, which count towards the answer of a pass. Handles are released when the pass ends, and
 * host memory must last as long. */
pith_view *keep_view(pith_view *view);
pith_matrix *keep_matrix(pith_matrix *matrix);
void watch(const void *memory, size_t bytes);
#define WATCHED(T, name) \
    static T name;       \
    name = (T){0};       \
    watch(&name, sizeof name)

/* Calls `release` with the handle when the pass ends; the latest goes first. */
void at_end(void (*release)(void *), void *handle);

/* Whether an allocation has failed in this pass. */
bool shortage_has_struck(void);

/* ---- For test programs ---- */

typedef struct sweep_plan {
    bool in_processes; /* each pass is a new process, so allocations that happen only once are swept too */
    bool lasting;      /* every allocation after the chosen one fails too, until its attempt returns */
    bool spared;       /* nothing fails in this process; it keeps pace with others */

    /* With several processes: whether any of them says yes, and whether all have this status and message. */
    bool (*any)(bool own);
    bool (*all_agree)(pith_status status);
} sweep_plan;

/* Returns the number of complaints, which have gone to standard error. */
int sweep(void (*scenario)(void), sweep_plan wanted);

/* Complains of each function that a header declares and no attempt has called; returns their number. */
int count_unreached(const char *header);

/* ---- What the macros use ---- */

#define ATTEMPT(call, text, handle, view, other) \
    (begin_attempt(text, handle, view, other), (void)(must_repeat(call) && must_repeat(call)))

void begin_attempt(const char *text, void *handle, pith_view *view, pith_view *other);
bool must_repeat(pith_status status);
void end_without_memory(void);
void require(bool holds, const char *text);

#endif
