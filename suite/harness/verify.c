#include "harness/verify.h"

#include "harness/elements.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Only the first wrong element is kept, so the message is the same for every thread count. */
struct findings {
    const problem *problem;
    _Atomic int64_t first; /* its position; INT64_MAX while all is well */
    phrase description;
};

/* Orders the elements of all arrays. */
static int64_t position(const findings *found, const array *a, pith_index i)
{
    return (a - found->problem->arrays) * (INT64_MAX / MAX_ARRAYS) + i;
}

static void record(findings *found, const array *a, pith_index i, const phrase *difference)
{
#pragma omp critical(findings)
    if (position(found, a, i) < found->first) {
        found->first = position(found, a, i);
        found->description = element_phrase(a, i);
        append(&found->description, " is %s", difference->text);
    }
}

void expect_near(findings *found, const array *a, pith_index i, double expected, double tolerance)
{
    double actual = number_at(a->spec->type, a->after.data, i);
    if ((isfinite(actual) && fabs(actual - expected) <= tolerance) || position(found, a, i) >= found->first)
        return;
    int digits = a->spec->type == PITH_F32 ? 9 : 17;
    phrase difference = {0};
    append(&difference, "%.*g, not %.*g within %.2g", digits, actual, digits, expected, tolerance);
    record(found, a, i, &difference);
}

void expect_equal(findings *found, const array *a, pith_index i, int64_t expected)
{
    int64_t actual = integer_at(a->spec->type, a->after.data, i);
    if (actual == expected || position(found, a, i) >= found->first)
        return;
    phrase difference = {0};
    append(&difference, "%" PRId64 ", not %" PRId64, actual, expected);
    record(found, a, i, &difference);
}

void *reference_memory(findings *found, pith_index count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (memory)
        return memory;
#pragma omp critical(findings)
    {
        found->first = -1;
        found->description = (phrase){"the reference ran out of memory"};
    }
    return NULL;
}

bool expect_that(findings *found, const array *a, pith_index i, bool holds, const char *rule)
{
    if (holds || position(found, a, i) >= found->first)
        return holds;
    phrase difference = {0};
    append(&difference, "%.9g, but %s", number_at(a->spec->type, a->after.data, i), rule);
    record(found, a, i, &difference);
    return false;
}

outcome verify(const problem *p)
{
    findings found = {.problem = p, .first = INT64_MAX};
    p->workload->check(p, &found);
    return found.first == INT64_MAX ? DONE : FAILURE("%s", found.description.text);
}
