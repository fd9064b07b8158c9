/* Two workloads against the same loops under `omp parallel for`, and the library's own memory. */
#include "baselines.h"
#include "harness/inputs.h"
#include "harness/verify.h"
#include "plain_loops.h"
#include "workloads/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void require_done(outcome result)
{
    if (result) {
        fprintf(stderr, "baselines: %s\n", last_cause());
        exit(EXIT_FAILURE);
    }
}

static void with_pith(void *context)
{
    trial *t = context;
    require(t->problem->workload->run(t));
}

static void with_plain_loop(void *context)
{
    const problem *p = ((const trial *)context)->problem;
    if (p->workload == &haversine_workload)
        plain_haversine(whole(p, "n"), input(p, "pairs"), output(p, "distance")->after.data);
    else
        plain_softmax(whole(p, "rows"), whole(p, "cols"), input(p, "x"), output(p, "y")->after.data);
}

/* Both read and write the same arrays, and both are verified. Returns the bytes of those arrays. */
static double compare(pith_device *device, const workload *w, preset size)
{
    problem p = problem_of(w, size);
    require_done(problem_settle(&p));
    require_done(problem_fill(&p));
    trial t = {.problem = &p, .queue = pith_device_queue(device), .device = pith_device_describe(device)};
    double bytes = 0;
    FOR_ARRAYS(k, &p, IN_OUT) {
        t.views[k] = p.arrays[k].after.view ? p.arrays[k].after.view : p.arrays[k].before.view;
        bytes += array_bytes(&p.arrays[k]);
    }

    contender *const contenders[] = {with_pith, with_plain_loop};
    double seconds[2];
    race(&t, 2, contenders, seconds);
    for (int k = 0; k < 2; ++k) {
        FOR_ARRAYS(n, &p, OUTPUT)
            memset(p.arrays[n].after.data, 0xFF, (size_t)array_bytes(&p.arrays[n]));
        contenders[k](&t);
        require_done(verify(&p));
    }
    printf("%-9s %-6s  Pith %8.3f ms  plain loop %8.3f ms  ratio %.2f\n", w->name,
           size == LARGE ? "large" : "medium", 1e3 * seconds[0], 1e3 * seconds[1], seconds[1] / seconds[0]);

    for (int k = 0; k < MAX_ARRAYS; ++k)
        pith_view_release(t.packed[k]);
    problem_release(&p);
    return bytes;
}

void measure_cpu(pith_device *device)
{
    double largest = 0;
    for (preset size = MEDIUM; size <= LARGE; ++size) {
        const double haversine = compare(device, &haversine_workload, size);
        const double softmax = compare(device, &softmax_workload, size);
        largest = haversine > softmax ? haversine : softmax;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak memory of the whole process, less the arrays: %.1f MiB\n",
           ((double)usage.ru_maxrss - largest / 1024) / 1024);
}
