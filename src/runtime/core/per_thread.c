#include "runtime/core/per_thread.h"

#include "runtime/core/lock.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct record {
    struct record *next;
    void *objects[PITH_SLOTS];
    void (*release[PITH_SLOTS])(void *object);
} record;

static _Thread_local record *own;

static pith_mutex lock; /* for the next three */
static record *records;
static pthread_key_t ending; /* only for its destructor */
static bool has_key;

static bool is_exiting;

/* Does nothing if it has been released already. The lock is not held throughout, since releasing a pool ends
 * threads that have records. */
static void release_record(record *ended)
{
    pith_lock(&lock);
    record **link = &records;
    while (*link && *link != ended)
        link = &(*link)->next;
    const bool listed = *link != NULL;
    if (listed)
        *link = ended->next;
    pith_unlock(&lock);
    if (!listed)
        return;
    for (int slot = 0; slot < PITH_SLOTS; ++slot)
        if (ended->objects[slot])
            ended->release[slot](ended->objects[slot]);
    free(ended);
}

static void end_thread(void *ended)
{
    release_record(ended);
    own = NULL;
}

static void note_exit(void)
{
    is_exiting = true;
}

/* An exit handler runs before this when the process ends, and after it in dlclose. At the end of the process
 * other threads may still be using what they own. */
__attribute__((destructor)) static void unload(void)
{
    if (is_exiting || !has_key)
        return;
    pthread_key_delete(ending);
    has_key = false;
    own = NULL;
    while (records)
        release_record(records);
}

static record *make_record(void)
{
    record *made = calloc(1, sizeof *made);
    pith_lock(&lock);
    has_key = has_key || (atexit(note_exit) == 0 && pthread_key_create(&ending, end_thread) == 0);
    if (made && has_key && pthread_setspecific(ending, made) == 0) {
        made->next = records;
        records = made;
    } else {
        free(made);
        made = NULL;
    }
    pith_unlock(&lock);
    return made;
}

void **pith_per_thread(pith_slot slot, void (*release)(void *object))
{
    record *mine = own ? own : (own = make_record());
    if (!mine)
        return NULL;
    mine->release[slot] = release;
    return &mine->objects[slot];
}
