/* When each thread stores a record of its own, a warp's store fills only a part of every sector that it
 * touches. So a warp works on its records in scratch, and moves them in whole lines. */
#include "transform/passes.h"

enum {
    FEWEST_BYTES = 24,
    ROOM = 128,      /* for one iteration's records */
    SAME_BANKS = 64, /* records of a multiple of this would meet in scratch */
};

void stage_records(const kernel *of, plan *into)
{
    long room = into->shape.has_loops || into->shape.in_step ? 0 : ROOM;
    EACH(each, of->parameters) {
        const long bytes = each->record.bytes;
        if (bytes < FEWEST_BYTES || bytes > room || bytes % SAME_BANKS == 0)
            continue;
        room -= bytes;
        into->staged |= set_of(of, each);
        remark(&into->told, each->where,
               formatted("on CUDA, the records of '%s' pass through scratch", each->name));
    }
}
