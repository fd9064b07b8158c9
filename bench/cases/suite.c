/* The workloads of the suite that the peers also have. */
#include "cases/cases.h"
#include "workloads/catalog.h"

/* Two are cut from their presets, which would take a peer seconds for each repetition. */
const bench_case suite_cases[] = {
    {&stream_workload, run_workload, "n=1e8,variant=triad n=1e8,variant=dot"},
    {&norm2_workload, run_workload, NULL},
    {&softmax_workload, run_workload, NULL},
    {&wordcount_workload, run_workload, NULL},
    {&stencil1d_workload, run_workload, NULL},
    {&michalewicz_workload, run_workload, "n=1e7"},
    {&projectile_workload, run_workload, NULL},
    {&haversine_workload, run_workload, NULL},
    {&damage_workload, run_workload, NULL},
    {&complex_workload, run_workload, NULL},
    {&reverse_workload, run_workload, "passes=5001"},
    {0},
};

const bench_case simulation_cases[] = {
    {&euler_workload, run_workload, "steps=3,variant=blast nx=128,ny=128,steps=200,variant=blast"},
    {&plasma_workload, run_workload, "nx=256,ny=256,variant=particles"},
    {0},
};
