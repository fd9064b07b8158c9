/* What a thread keeps from one call to the next. It is released when the thread ends, or when a plug-in that
 * holds this library is unloaded. */
#ifndef PITH_CORE_PER_THREAD_H
#define PITH_CORE_PER_THREAD_H

typedef enum pith_slot {
    PITH_SLOT_WORK_SPACE,
    PITH_SLOT_COPIES,
    PITH_SLOT_SCATTER,
    PITH_SLOT_STACK,
    PITH_SLOT_POOL,
    PITH_SLOTS
} pith_slot;

/* The calling thread's place for one object, at first NULL. Itself NULL if there is no memory. */
void **pith_per_thread(pith_slot slot, void (*release)(void *object));

#endif
