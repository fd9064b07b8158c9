/* Which parts of its views a kernel touches, and when. One walk through the body and its helpers follows
 * every value that it can, and rejects on the way what misuses a reducer or writes outside a scan's last
 * pass. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_ACCESSES_H
#define PITH_TOOLS_KERNELS_ANALYSE_ACCESSES_H

#include "analyse/value.h"

typedef struct {
    const token *where;
    location at; /* `at.of` is always set */
    long bytes;
    bool reads, writes, is_atomic;
    bool is_sure_of_view; /* else there is one such access for each view that the pointer may point into */
    bool is_certain;      /* it happens exactly where `path` holds */
    const condition *path;
    int loop; /* the number of the outermost loop around it, or 0 */
} view_access;

/* Two iterations that lie `distance` apart in `dimension` collide, if `path` holds in both. */
typedef struct {
    const view_access *write, *read;
    const condition *path;
    int dimension;
    int64_t distance;
} race;

typedef struct findings {
    LIST(view_access) accesses; /* in the order of the text */
    LIST(race) races;           /* for the launch to refuse */
    bool is_complete;           /* no goto hides an access or changes their order */
} findings;

findings *find_accesses(const kernel *of);

/* Whether the iterations in which it holds form a box: each part bounds one index or counter, or is uniform.
 */
bool is_box(const condition *path);

#endif
