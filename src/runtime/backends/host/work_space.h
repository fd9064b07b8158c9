#ifndef PITH_BACKENDS_HOST_WORK_SPACE_H
#define PITH_BACKENDS_HOST_WORK_SPACE_H

#include "runtime/core/backend.h"
#include "runtime/core/per_thread.h"

/* Memory that belongs to the launching thread, so launches from several threads need no lock. It lasts until
 * the thread asks for more in that slot. NULL if there is none. */
char *pith_work_space(pith_device *device, pith_slot which, pith_index bytes);

#endif
