/* What the table, the trace and a Kokkos tool see of a program, on each device. */
#include "findings.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

#define EVERYTHING "PITH_PROFILE=1 PITH_TRACE=t.json KOKKOS_TOOLS_LIBS=" TOOL " "

enum { SHARE, MILLISECONDS, CALLS, MIB_AT_PEAK = 1, VIEWS, MIB_AT_MOST };

static bool is_queued(void)
{
    return test_backend_is("cuda") || test_backend_is("opencl");
}

static phrase copy_name(void)
{
    const pith_device_info *info = pith_device_describe(test_device);
    phrase name = {"x -> result"};
    if (!info->host_memory)
        append(&name, " (%s -> host)", info->name);
    return name;
}

static void a_replay_shows_each_kernel(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 " SUBJECT " replays");
    assert_same(table_number("increment", CALLS), 6);
}

static void the_table_counts_work_regions_and_memory(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 " SUBJECT " tidy");
    assert_string_equal(shell_out, "");
    phrase copy = {"copy "};
    append(&copy, "%s", copy_name().text);
    const char *const work[] = {"increment", "total",      "count_up", "zero small",
                                "zero x",    "zero brief", copy.text};
    double shares = 0;
    for (size_t k = 0; k < COUNT(work); ++k) {
        assert_same(table_number(work[k], CALLS), k == 0 ? 3 : 1);
        shares += table_number(work[k], SHARE);
    }
    assert_true(fabs(shares - 100) < 0.4);

    assert_same(table_number("outer", CALLS), 1);
    assert_same(table_number("  inner", CALLS), 3);
    assert_true(table_number("increment", MILLISECONDS) > 0);
    assert_same(table_number("inner", MILLISECONDS), table_number("increment", MILLISECONDS));
    assert_true(fabs(table_number("outer", MILLISECONDS) - table_number("inner", MILLISECONDS) -
                     table_number("total", MILLISECONDS)) < 0.002);

    assert_contains(shell_err, ": 3.000 MiB\n");
    assert_same(table_number("x", MIB_AT_PEAK), 1);
    assert_same(table_number("brief", MIB_AT_PEAK), 2);
    assert_same(table_number("result", MIB_AT_PEAK), test_backend_is("openmp") ? 0 : 0.5);
    assert_same(table_number("result", MIB_AT_MOST), 0.5);
    assert_int_equal(occurrences(shell_err, "compiling or loading"), is_queued());
    assert_int_equal(occurrences(shell_err, "Note"), 0);
}

static void the_trace_gives_each_queue_a_track(void **state)
{
    (void)state;
    shell(0, "PITH_TRACE=t.json " SUBJECT " tidy && ls");
    assert_string_equal(shell_out, "t.json\n");
    assert_string_equal(shell_err, "");
    json_t *trace = read_trace("t.json");
    json_t *kernel = first_event(trace, "kernel", "increment"),
           *copy = first_event(trace, "copy", copy_name().text);
    assert_int_equal(count_events(trace, "kernel", "increment"), 3);
    assert_int_equal(count_events(trace, "region", "inner"), 3);
    assert_same(number_in(json_object_get(kernel, "args"), "indices"), 1 << 18);
    assert_same(number_in(json_object_get(copy, "args"), "bytes"), 1 << 19);
    assert_int_equal(number_in(kernel, "tid") != number_in(copy, "tid"), is_queued());
    if (is_queued()) {
        json_t *compile = first_event(trace, "compile", "increment");
        assert_true(number_in(compile, "ts") + number_in(compile, "dur") <= number_in(kernel, "ts"));
    }
    json_decref(trace);
    shell(0, "grep -c 'memory on .*\"bytes\":3145760' t.json");
}

static void a_strided_copy_is_one_copy(void **state)
{
    (void)state;
    shell(0, EVERYTHING SUBJECT " strided");
    assert_same(table_number("copy wide -> small", CALLS), 1);
    assert_int_equal(occurrences(shell_err, "pith_copy_words"), 0);
    assert_contains(shell_out, "copy 32 bytes from wide");
}

static void a_program_may_leave_everything_open(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 PITH_TRACE=t.json " SUBJECT " careless");
    assert_same(table_number("increment", CALLS), 5000);
    assert_same(table_number("open", MILLISECONDS), table_number("increment", MILLISECONDS));
    assert_int_equal(occurrences(shell_err, " deep\n"), 64);
    assert_contains(shell_err, "a region was never ended (1 time)");
    assert_contains(shell_err, "pith_region_end had no region to end (1 time)");
    assert_contains(shell_err, "regions more than 64 deep were left out (1 time)");
    json_t *trace = read_trace("t.json");
    assert_int_equal(count_events(trace, "kernel", "increment"), 5000);
    assert_int_equal(count_events(trace, "region", "open"), 1);
    json_decref(trace);
}

static void threads_work_at_once(void **state)
{
    (void)state;
    for (int with_tool = 0; with_tool < 2; ++with_tool) {
        shell(0, "%s" SUBJECT " threads", with_tool ? EVERYTHING : "PITH_PROFILE=1 PITH_TRACE=t.json ");
        assert_same(table_number("increment", CALLS), 800);
        assert_same(table_number("thread", CALLS), 4);
        assert_same(table_number("own", VIEWS), 4);
        assert_contains(shell_err, "a region was never ended (4 times)");
        json_t *trace = read_trace("t.json");
        assert_int_equal(count_events(trace, "kernel", "increment"), 800);
        json_decref(trace);
    }
    assert_int_equal(occurrences(shell_out, "parallel_for increment"), 800);
    assert_contains(shell_out, "finalize with 0 regions open\n");
}

static void a_tool_hears_what_kokkos_would_tell_it(void **state)
{
    (void)state;
    static const struct {
        const char *backend;
        int type;
        const char *own, *pinned;
    } devices[] = {{"openmp", 1, "Host", "Host"},
                   {"cuda", 2, "Cuda", "CudaHostPinned"},
                   {"check", 4, "OpenMPTargetSpace", "Host"},
                   {"opencl", 7, "SYCLDeviceUSM", "SYCLHostUSM"}},
      *like = devices;
    while (!test_backend_is(like->backend))
        ++like;
    phrase kernels = {0}, copy = {0}, ending = {0};
    append(&kernels, "push inner\nparallel_for increment on type %d, own queue\npop\n", like->type);
    append(&kernels, "parallel_reduce total on type %d, own queue\npop\n", like->type);
    append(&kernels, "parallel_scan count_up on type %d, own queue\n", like->type);
    append(&kernels, "fence pith_queue_fence on type %d, own queue\n", like->type);
    append(&copy, "copy 524288 bytes from x in %s to result in %s\ncopied 3\n", like->own, like->pinned);
    append(&ending, "release small, 32 bytes of %s\nfinalize with 0 regions open\n", like->own);

    shell(0, "KOKKOS_TOOLS_ARGS=' -a  b' KOKKOS_TOOLS_LIBS=" TOOL "';next.so' " SUBJECT " tidy");
    assert_contains(shell_out, "init 0 20240906 0\n1 setting, fencing 1\nargument -a\nargument b\n");
    assert_contains(shell_out, "parallel_for pith_zero [x]");
    assert_contains(shell_out, kernels.text);
    assert_contains(shell_out, copy.text);
    assert_contains(shell_out, ending.text);
    assert_int_equal(occurrences(shell_out, "allocate "), 4);
    assert_int_equal(occurrences(shell_out, "release "), 4);
    assert_int_equal(occurrences(shell_out, "NULL"), 0);
}

static void a_tool_can_fence_for_itself(void **state)
{
    (void)state;
    if (!is_queued())
        skip();
    shell(0, "TOOL_FENCES_ITSELF=1 KOKKOS_TOOLS_LIBS=" TOOL " " SUBJECT " backlog");
    assert_contains(shell_out, "copied 200\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {profile_test(a_replay_shows_each_kernel),
                                       profile_test(the_table_counts_work_regions_and_memory),
                                       profile_test(the_trace_gives_each_queue_a_track),
                                       profile_test(a_strided_copy_is_one_copy),
                                       profile_test(a_program_may_leave_everything_open),
                                       profile_test(threads_work_at_once),
                                       profile_test(a_tool_hears_what_kokkos_would_tell_it),
                                       profile_test(a_tool_can_fence_for_itself)};
    return test_run_on_device(tests, COUNT(tests));
}
