/* Every workload. Folder NAME defines NAME_workload in driver.c, NAME_check in reference.c and NAME_tests in
 * test.c. */
#ifndef WORKLOADS_CATALOG_H
#define WORKLOADS_CATALOG_H

#include "harness/workload.h"

/* clang-format off */
#define WORKLOADS(X)                                                                 \
    X(stream) X(norm2) X(softmax) X(wordcount) X(stencil1d) X(michalewicz)           \
    X(projectile) X(haversine) X(damage) X(complex) X(reverse) X(adam)               \
    X(resize) X(distort) X(depixel) X(ising) X(aobench) X(cbsfil) X(pool) X(hypterm) \
    X(memcpy) X(rainflow) X(murmurhash3) X(extend2) X(ecdh) X(page_rank)             \
    X(channelsum) X(lrn) X(adamw)                                                    \
    X(geodesic) X(degrid) X(haccmk) X(cobahh) X(expdist) X(pso) X(romberg) X(aop) \
    X(euler) X(plasma)
/* clang-format on */

#define DECLARE_WORKLOAD(name)             \
    extern const workload name##_workload; \
    checker name##_check;
WORKLOADS(DECLARE_WORKLOAD)

#define NUMBER_WORKLOAD(name) name##_place,
enum { WORKLOADS(NUMBER_WORKLOAD) WORKLOAD_COUNT };

extern const workload *const catalog[WORKLOAD_COUNT];

/* Refuses an unknown name, offering the nearest. */
outcome find_workload(const char *name, const workload **found);

#endif
