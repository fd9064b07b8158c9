/* The workloads of the suite that the peers also have. */
#include "cases/cases.h"
#include "workloads/catalog.h"

/* Two are cut from their presets, which would take a peer seconds for each repetition. */
const bench_case suite_cases[] = {
    {&stream_workload, hold_workload, "n=1e8,variant=triad n=1e8,variant=dot"},
    {&norm2_workload, hold_workload, NULL},
    {&softmax_workload, hold_workload, NULL},
    {&wordcount_workload, hold_workload, NULL},
    {&stencil1d_workload, hold_workload, NULL},
    {&michalewicz_workload, hold_workload, "n=1e7"},
    {&projectile_workload, hold_workload, NULL},
    {&haversine_workload, hold_workload, NULL},
    {&damage_workload, hold_workload, NULL},
    {&complex_workload, hold_workload, NULL},
    {&reverse_workload, hold_workload, "passes=5001"},
    {0},
};
