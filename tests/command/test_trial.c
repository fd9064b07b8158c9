/* How the harness runs a workload on a device, and what it reports. */
#include "harness/csv.h"
#include "harness/memory.h"
#include "harness/result_json.h"
#include "harness/shapes.h"
#include "workloads/catalog.h"
#include "workloads/fixture.h"

#include <stdlib.h>

static int calls;
static int64_t kernels_built_in_warm_up;

static int64_t kernels_built(void)
{
    pith_device_usage usage = {0};
    assert_ok(pith_device_get_usage(test_device, &usage));
    return usage.compilations + usage.cache_loads;
}

static pith_status watched_reverse(trial *t)
{
    int32_t data[3] = {0};
    assert_ok(pith_view_read(view_of(t, "data"), PITH_I32, 3, data));
    assert_memory_equal(data, ((int32_t[]){0, 1, 2}), sizeof data);
    assert_ptr_equal(pith_queue_device(t->queue), test_device);
    pith_status status = reverse_workload.run(t);
    if (!calls++)
        kernels_built_in_warm_up = kernels_built();
    return status;
}

static result run_reverse(pith_status (*run)(trial *t), trial_options options)
{
    workload changed = reverse_workload;
    changed.run = run;
    problem p = small_problem("reverse", "n=3 passes=1");
    p.workload = &changed;
    assert_done(complete(&p));
    calls = 0;
    result r = run_trial(&p, test_device, options);
    problem_release(&p);
    return r;
}

static void test_repetitions_follow_a_warm_up_and_start_from_the_input(void **state)
{
    (void)state;
    result r = run_reverse(watched_reverse, (trial_options){.repetitions = 4});
    assert_int_equal(r.verdict, VERDICT_PASS);
    assert_int_equal(r.seconds.repetitions, 4);
    assert_int_equal(calls, 5);
    assert_int_equal(kernels_built(), kernels_built_in_warm_up);
    assert_true(r.seconds.min <= r.seconds.median && r.seconds.median <= r.seconds.max);

    r = run_reverse(watched_reverse, (trial_options){.unchecked = true});
    assert_int_equal(r.verdict, VERDICT_UNCHECKED);
    assert_in_range(r.seconds.repetitions, 3, 2000);
    assert_int_equal(calls, r.seconds.repetitions + 1);
}

static pith_status failing_later(trial *t)
{
    return calls++ < 2 ? reverse_workload.run(t) : pith_queue_fence(NULL);
}

static void test_a_failed_call_is_a_fail_even_unchecked(void **state)
{
    (void)state;
    result r = run_reverse(failing_later, (trial_options){.repetitions = 5, .unchecked = true});
    assert_int_equal(r.verdict, VERDICT_FAIL);
    assert_int_equal(calls, 3);
    assert_false(r.has_outputs);
    assert_string_equal(r.reason.text, pith_error_message());
}

static const char *word(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void test_a_result_names_its_device_and_keeps_set_up_apart(void **state)
{
    (void)state;
    const pith_device_info *info = pith_device_describe(test_device);
    problem p = small_problem("stream", "variant=dot n=1000");
    result r = attempt(&p);
    json_t *entry = result_json(&p, info, &r);
    assert_string_equal(word(entry, "backend"), info->backend);
    assert_string_equal(word(entry, "device"), info->model);
    timing t = {0};
    double sum = 0;
    int bytes = 0;
    int operations = 0;
    assert_false(json_unpack(entry, "{s{sf sf sf !} s{sf sf sf} s{sf !} si si}", "seconds", "median",
                             &t.median, "min", &t.min, "max", &t.max, "setup_seconds", "compile", &t.compile,
                             "transfer", &t.transfer, "warm_up", &t.warm_up, "outputs", "sum", &sum, "bytes",
                             &bytes, "operations", &operations));
    assert_true(t.median == r.seconds.median && t.compile == r.seconds.compile &&
                t.transfer == r.seconds.transfer);
    assert_true(sum == output_at(&p, "sum", 0));
    assert_int_equal(bytes, 16000);
    assert_int_equal(operations, 2000);
    json_decref(entry);
    problem_release(&p);
}

static void test_a_fail_has_no_speed_and_text_stays_text(void **state)
{
    (void)state;
    problem p = small_problem("stream", "variant=dot");
    give(&p, "b", 0, NUMBERS(1e200));
    give(&p, "c", 0, NUMBERS(-1e200));
    result r = attempt(&p);
    pith_device_info odd = {.backend = "cuda", .name = "cuda:0", .model = "=A1,\"\xE9\"", .target = ""};
    json_t *entry = result_json(&p, &odd, &r);
    assert_string_equal(word(entry, "verdict"), "FAIL");
    assert_string_equal(word(entry, "device"), "=A1,\"?\"");
    assert_string_equal(word(json_object_get(entry, "outputs"), "sum"), "-inf");
    assert_true(json_is_null(json_object_get(entry, "seconds")));
    assert_true(json_is_null(json_object_get(entry, "setup_seconds")));

    char *csv = NULL;
    size_t size = 0;
    json_t *results = json_pack("[o]", entry);
    FILE *stream = open_memstream(&csv, &size);
    write_csv(stream, results);
    fclose(stream);
    assert_contains(csv,
                    "\nstream,dot,cuda,\"'=A1,\"\"?\"\"\",0,n=1 variant=dot scalar=0.4,FAIL,,,,,,0,16,2,");
    free(csv);
    json_decref(results);
    problem_release(&p);
}

static void test_what_cannot_fit_is_refused_without_allocating(void **state)
{
    (void)state;
    static const array_spec vast[] = {{"a", OUTPUT, PITH_F64, .shape = {"n", "n"}}, {0}};
    workload square = stream_workload;
    square.arrays = vast;
    problem p = problem_of(&square, LARGE);
    assert_done(problem_settle(&p));
    pith_device_usage before = {0};
    pith_device_usage after = {0};
    assert_ok(pith_device_get_usage(test_device, &before));
    assert_outcome(require_room(&p, test_device), REFUSED, "PiB of host memory, but");
    assert_ok(pith_device_get_usage(test_device, &after));
    assert_int_equal(after.allocations, before.allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_repetitions_follow_a_warm_up_and_start_from_the_input),
        cmocka_unit_test(test_a_failed_call_is_a_fail_even_unchecked),
        cmocka_unit_test(test_a_result_names_its_device_and_keeps_set_up_apart),
        cmocka_unit_test(test_a_fail_has_no_speed_and_text_stays_text),
        cmocka_unit_test(test_what_cannot_fit_is_refused_without_allocating),
    };
    return test_run_on_device(tests, COUNT(tests));
}
