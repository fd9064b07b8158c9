#include "harness/result_json.h"
#include "workloads/fixture.h"

static void test_memcpy(void **state)
{
    (void)state;
    problem p = small_problem("memcpy", "sizes=3");
    give(&p, "src", 0, NUMBERS(0, 1, 2, 127, 128, 254, 255));
    solve(&p);
    assert_output(&p, "dst", 0, NUMBERS(255, 254, 253, 128, 127, 1, 0));
    assert_memory_equal(input(&p, "src"), ((uint8_t[]){0, 1, 2, 127, 128, 254, 255}), 7);
    problem_release(&p);

    p = problem_of(p.workload, MEDIUM);
    assert_true(p.workload->cost(&p).bytes == 2147450880);
    solve_with("memcpy", "min_bytes=1 sizes=1 copies=1");
    solve_with("memcpy", "min_bytes=1 sizes=20 copies=2");
    assert_unusable(small_problem("memcpy", "min_bytes=3 sizes=30"), "min_bytes * (2^sizes - 1) < 2^31");
}

static void test_memcpy_reports_each_size_and_direction(void **state)
{
    (void)state;
    problem p = small_problem("memcpy", "min_bytes=5 sizes=3");
    assert_done(complete(&p));
    result r = run_trial(&p, test_device, (trial_options){.repetitions = 2});
    json_t *entry = result_json(&p, pith_device_describe(test_device), &r);
    const json_t *phases = json_object_get(entry, "phases");
    assert_int_equal(json_array_size(phases), 6);
    for (size_t k = 0; k < 6; k++) {
        const json_t *timed = json_array_get(phases, k);
        assert_string_equal(json_string_value(json_object_get(timed, "name")), k % 2 ? "download" : "upload");
        assert_int_equal(json_integer_value(json_object_get(timed, "bytes")), 5 << k / 2);
        assert_true(json_is_real(json_object_get(timed, "seconds")));
    }
    json_decref(entry);
    problem_release(&p);
}

WORKLOAD_TESTS(memcpy, cmocka_unit_test(test_memcpy),
               cmocka_unit_test(test_memcpy_reports_each_size_and_direction));
