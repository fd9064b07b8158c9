/* Runs the test.c of every workload's folder: answers that are published, or worked out apart from both the
 * kernels and the reference; the edges of its parameters; likely mistakes; and input that is refused.
 * PITH_TEST_FILTER='test_softmax*' picks one workload's. */
#include "fixture.h"
#include "workloads/catalog.h"

#include <stdlib.h>
#include <string.h>

#define DECLARE_TESTS(name) extern const listed_tests name##_tests;
WORKLOADS(DECLARE_TESTS)

#define ADDRESS_OF_TESTS(name) &name##_tests,
static const listed_tests *const lists[WORKLOAD_COUNT] = {WORKLOADS(ADDRESS_OF_TESTS)};

int main(void)
{
    size_t count = 0;
    for (int k = 0; k < WORKLOAD_COUNT; k++)
        count += lists[k]->count;
    PITH_HEAP struct CMUnitTest *tests = calloc(count, sizeof *tests);
    if (!tests)
        return EXIT_FAILURE;
    struct CMUnitTest *next = tests;
    for (int k = 0; k < WORKLOAD_COUNT; k++) {
        memcpy(next, lists[k]->tests, lists[k]->count * sizeof *next);
        next += lists[k]->count;
    }
    return test_run_on_device(tests, count);
}
