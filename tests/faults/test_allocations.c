/* Each allocation fails in turn, on the host and on the device, through the whole API.
 *
 * With the argument "anew", each pass is a new process on pith_host(). */
#include "scenarios.h"
#include "support.h"

#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool anew;

static void sweep_scenario(void **state)
{
    void (*scenario)(void) = *(void (**)(void)) * state;
    device = anew ? pith_host() : test_device;
    const pith_device_info *info = pith_device_describe(device);

    /* A brief shortage shows a failure that is ignored, but real ones last. The slow devices have only one.
     */
    assert_int_equal(sweep(scenario, (sweep_plan){.in_processes = anew}), 0);
    if (!anew && (info->host_memory || info->is_gpu))
        assert_int_equal(sweep(scenario, (sweep_plan){.lasting = true}), 0);
}

static void every_function_was_attempted(void **state)
{
    (void)state;
    glob_t headers;
    assert_int_equal(glob("include/pith/*.h", 0, NULL, &headers), 0);
    int unreached = 0;
    for (size_t k = 0; k < headers.gl_pathc; ++k)
        if (!strstr(headers.gl_pathv[k], "/mpi")) /* test_mpi_allocations has those */
            unreached += count_unreached(headers.gl_pathv[k]);
    globfree(&headers);
    assert_int_equal(unreached, 0);
}

/* As a GPU's driver does. For any later key, pthread_setspecific allocates. */
static void take_the_first_keys(void)
{
    pthread_key_t key;
    for (int k = 0; k < 32; ++k)
        pthread_key_create(&key, NULL);
}

#define SWEEP(scenario) {#scenario, sweep_scenario, NULL, NULL, &(void (*)(void)){scenario}},

int main(int argc, char **argv)
{
    take_the_first_keys();
    anew = argc > 1 && strcmp(argv[1], "anew") == 0;
    const struct CMUnitTest on_a_device[] = {RUNTIME_SCENARIOS(SWEEP) ALGEBRA_SCENARIOS(SWEEP)};
    if (!anew)
        return test_run_on_device(on_a_device, COUNT(on_a_device));
    const struct CMUnitTest all[] = {RUNTIME_SCENARIOS(SWEEP) ALGEBRA_SCENARIOS(SWEEP) PROFILING_SCENARIOS(
        SWEEP) cmocka_unit_test(every_function_was_attempted)};
    test_choose_by_name();
    return cmocka_run_group_tests(all, NULL, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
