/* A launching thread's workers. Unlike an OpenMP team, a job never waits for one that has not joined it, and
 * an idle one gives its core to whoever wants it. So a busy machine slows a launch only by the cores that it
 * takes. Member 0 of a job is the thread that owns the pool, and only it calls these functions. */
#ifndef PITH_CORE_POOL_H
#define PITH_CORE_POOL_H

#include <pith/scalars.h>
#include <stdbool.h>

typedef struct pith_pool pith_pool;
typedef void pith_member_function(void *context, int member);

/* For `members` members, bound as OMP_PROC_BIND says. Workers start with the first job, and one that cannot
 * never joins any. NULL if there is no memory. */
pith_pool *pith_pool_create(int members);

/* In a forked child, it only frees the memory. NULL is ignored. */
void pith_pool_destroy(pith_pool *pool);

/* Invites members 1 to `members` - 1 to call the function. */
void pith_pool_open(pith_pool *pool, int members, pith_member_function *function, void *context);

/* Whether a member has joined the open job. One that joined the last is given until `deadline`, in ticks. */
bool pith_pool_has_joined(pith_pool *pool, int member, int64_t deadline);

/* Shuts out those that have not joined, and waits for the others to return. */
void pith_pool_close(pith_pool *pool);

/* The processor time that the workers have used, in nanoseconds. */
int64_t pith_pool_cpu_time(const pith_pool *pool);

#endif
