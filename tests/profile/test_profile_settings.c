/* Profiling's settings, files, names and processes, which are the same for every device. */
#include "findings.h"

#include <string.h>

enum { CALLS = 2 };

static void assert_launches(const char *path, int launches)
{
    json_t *trace = read_trace(path);
    assert_int_equal(count_events(trace, "kernel", "increment"), launches);
    json_decref(trace);
}

static void nothing_is_written_unless_asked_for(void **state)
{
    (void)state;
    shell(0, SUBJECT " careless && PITH_PROFILE=0 PITH_TRACE= KOKKOS_TOOLS_LIBS= " SUBJECT " forks && ls");
    assert_string_equal(shell_out, "");
    assert_string_equal(shell_err, "");
}

static void a_bad_setting_is_refused_before_any_work(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"PITH_PROFILE=yes", "PITH_PROFILE: it must be 1 or 0, not 'yes'"},
        {"PITH_TRACE=absent/t.json", "PITH_TRACE: cannot write 'absent/t.json': No such file"},
        {"PITH_TRACE=.", "Is a directory"},
        {"PITH_TRACE=t%d.json", "must start %p"},
        {"PITH_TRACE=t%", "must start %p"},
        {"PITH_TRACE=$(printf %05000d 0)", "File name too long"},
        {"KOKKOS_TOOLS_LIBS=./absent.so", "KOKKOS_TOOLS_LIBS: ./absent.so: cannot open"},
        {"KOKKOS_TOOLS_ARGS=$(printf %09000d 0) KOKKOS_TOOLS_LIBS=" TOOL, "must be shorter than 8192 bytes"},
        {"KOKKOS_TOOLS_LIBS=libm.so.6", "'libm.so.6' is not a Kokkos tool"}};
    shell(0, "echo old > t.json");
    for (size_t k = 0; k < COUNT(cases); ++k) {
        shell(1, "PITH_PROFILE=1 PITH_TRACE=t.json %s " SUBJECT " tidy", cases[k][0]);
        assert_contains(shell_err, cases[k][1]);
        assert_int_equal(occurrences(shell_err, "\n"), 1);
    }
    assert_refused("PITH_TRACE=absent/t.json pith run norm2 --size small", "PITH_TRACE: cannot write");
    assert_refused("PITH_PROFILE=yes pith run norm2 --backend all", "PITH_PROFILE: it must be");
    shell(0, "ls; cat t.json");
    assert_string_equal(shell_out, "t.json\nold\n");
}

static void a_program_that_opens_no_device_is_profiled(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 " SUBJECT " tidy host");
    assert_same(table_number("increment", CALLS), 3);
    shell(0, "PITH_PROFILE=yes " SUBJECT " tidy host");
    assert_string_equal(shell_err, "PITH_PROFILE: it must be 1 or 0, not 'yes'\n");
}

static void a_full_disk_leaves_the_program_and_the_old_trace(void **state)
{
    (void)state;
    shell(0, "PITH_TRACE=/dev/full " SUBJECT " careless");
    assert_string_equal(shell_err, "PITH_TRACE: cannot write '/dev/full': No space left on device\n");
    shell(1, "PITH_TRACE=/dev/full " SUBJECT " early");
    assert_int_equal(occurrences(shell_err, "No space left"), 1);

    shell(0, "echo old > t.json; trap '' XFSZ; ulimit -f 20; PITH_TRACE=t.json " SUBJECT
             " careless; ls; cat t.json");
    assert_contains(shell_err, "t.json': File too large\n");
    assert_string_equal(shell_out, "t.json\nold\n");
}

static void a_trace_follows_links_and_redirections(void **state)
{
    (void)state;
    shell(0, "echo old > real; ln -s real link; PITH_TRACE=link " SUBJECT " tidy; test -L link");
    assert_launches("real", 3);
    shell(0, "PITH_TRACE=/dev/stdout " SUBJECT " tidy | cat > piped");
    assert_launches("piped", 3);
    shell(0, "echo old > log; PITH_TRACE=/dev/stdout " SUBJECT " tidy >> log; head -2 log");
    assert_string_equal(shell_out, "old\n[\n");
}

static void a_killed_program_leaves_whole_events(void **state)
{
    (void)state;
    shell(0, "PITH_TRACE=t.json " SUBJECT
             " killed; test ! -e t.json && echo ] | cat t.json.*.partial - > closed");
    json_t *trace = read_trace("closed");
    assert_in_range(count_events(trace, "kernel", "increment"), 1, 1000);
    json_decref(trace);
}

static void processes_write_at_once(void **state)
{
    (void)state;
    shell(0, "for rank in 0 1 2; do"
             "  export OMPI_COMM_WORLD_RANK=$rank;"
             "  PITH_PROFILE=1 PITH_TRACE=t-%%r-%%%%.json " SUBJECT " tidy &"
             "  PITH_TRACE=shared.json " SUBJECT " early &"
             "done; wait; ls");
    assert_string_equal(shell_out, "shared.json\nt-0-%.json\nt-1-%.json\nt-2-%.json\n");
    assert_contains(shell_err, ", rank 2)");
    assert_launches("t-1-%.json", 3);
    assert_launches("shared.json", 1000);
    shell(0, "PITH_TRACE=%%h.%%p " SUBJECT " tidy & wait; test -s \"$(uname -n).$!\"");
}

static void a_forked_child_reports_nothing(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 PITH_TRACE=t.json KOKKOS_TOOLS_LIBS=" TOOL " " SUBJECT " forks");
    assert_same(table_number("increment", CALLS), 3);
    assert_int_equal(occurrences(shell_out, "finalize"), 1);
    assert_launches("t.json", 3);
}

static void a_program_can_finish_early(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 PITH_TRACE=t.json " SUBJECT " early");
    assert_same(table_number("increment", CALLS), 1000);
    assert_string_equal(strstr(shell_err, "finished\n"), "finished\n");
    assert_launches("t.json", 1000);
}

static void names_stay_text(void **state)
{
    (void)state;
    char cut[256] = "";
    for (int k = 0; k < 250; k += 2)
        memcpy(cut + k, "\xc3\xa9...", 6);
    const char *const shown[] = {"a \"b\" \\ %s <i>", "tab<09><1b>[2J<0a><c2><9b>",
                                 "<ff> <c0><af> <ed><a0><80> <f4><90><80><80> <e2><82>",
                                 "\xe2\x82\xac \xf0\x9f\x98\x80", cut};
    shell(0, "PITH_PROFILE=1 PITH_TRACE=t.json " SUBJECT " labels");
    json_t *trace = read_trace("t.json");
    for (size_t k = 0; k < COUNT(shown); ++k) {
        assert_int_equal(count_events(trace, "region", shown[k]), 1);
        assert_int_equal(count_events(trace, "zero", shown[k]), 1);
        assert_int_equal(occurrences(shell_err, shown[k]), 3);
    }
    assert_int_equal(count_events(trace, "region", ""), 1);
    json_decref(trace);
}

static void the_table_has_a_limit(void **state)
{
    (void)state;
    shell(0, "PITH_PROFILE=1 " SUBJECT " many 2> table; grep -c ' step ' table; grep -v ' step ' table >&2");
    assert_string_equal(shell_out, "16381\n"); /* `small` has two rows, and the host's memory one */
    assert_contains(shell_err, " 3619 ");
    assert_int_equal(occurrences(shell_err, "(other names)\n"), 3);
    assert_contains(shell_err, "Peak memory on host: 1.000 MiB");
}

static void regions_become_nvtx_ranges(void **state)
{
    (void)state;
    shell(0, "ln -s " TOOL " libnvtx3interop.so.1; export LD_LIBRARY_PATH=\"$PWD:$LD_LIBRARY_PATH\";" SUBJECT
             " tidy; NVTX_INJECTION64_PATH=nsight.so " SUBJECT " tidy");
    assert_string_equal(shell_out, "[outer [inner ][inner ][inner ]]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {profile_test(nothing_is_written_unless_asked_for),
                                       profile_test(a_bad_setting_is_refused_before_any_work),
                                       profile_test(a_program_that_opens_no_device_is_profiled),
                                       profile_test(a_full_disk_leaves_the_program_and_the_old_trace),
                                       profile_test(a_trace_follows_links_and_redirections),
                                       profile_test(a_killed_program_leaves_whole_events),
                                       profile_test(processes_write_at_once),
                                       profile_test(a_forked_child_reports_nothing),
                                       profile_test(a_program_can_finish_early),
                                       profile_test(names_stay_text),
                                       profile_test(the_table_has_a_limit),
                                       profile_test(regions_become_nvtx_ranges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
