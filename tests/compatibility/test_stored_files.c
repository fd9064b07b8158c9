/* What users have stored opens whole in every later release. The files in format-1/ are never rewritten. */
#include "command/shell.h"

#include <string.h>

/* What `pith compare` reports is read again from the file here, by Jansson alone. */
static void every_result_is_read_with_its_time(void **state)
{
    (void)state;
    static const char *const names[] = {"run", "sweep", "peers", "ranks", "gpu"};
    for (size_t k = 0; k < COUNT(names); ++k) {
        char path[sizeof STORED + 16];
        snprintf(path, sizeof path, STORED "/%s.json", names[k]);
        json_t *stored = json_load_file(path, 0, NULL);
        const json_t *results = json_object_get(stored, "results");
        assert_true(json_array_size(results) > 0);

        shell(0, "pith compare '%s' '%s' --json -", path, path);
        size_t found = 0, c, n, r;
        const json_t *comparison, *one, *run;
        json_array_foreach(json_at("comparisons"), c, comparison)
            json_array_foreach(json_object_get(comparison, "cases"), n, one)
                json_array_foreach(results, r, run)
                    found += json_equal(json_object_get(one, "params"), json_object_get(run, "params")) &&
                             json_equal(json_object_get(json_object_get(one, "subject"), "seconds"),
                                        json_object_get(json_object_get(run, "seconds"), "median"));
        assert_int_equal(found, json_array_size(results));
        json_decref(stored);
    }
}

static void peers_keep_their_ratios_and_remarks(void **state)
{
    (void)state;
    shell(0, "pith compare '" STORED "/peers.json'");
    assert_non_null(strstr(shell_out, "geometric mean 1.32 of 3, worst 1.02"));
    assert_non_null(strstr(shell_out, "geometric mean 2.22 of 3, worst 1.63"));
    shell(0, "pith compare '" STORED "/gpu.json' --json -");
    assert_string_equal(text_at("not_comparable/0/workload"), "aop");
    assert_int_equal(json_integer_value(json_at("comparisons/0/unchecked")), 1);
}

/* Each of the first release's workloads, at a tiny size. Saving it again shows that nothing was dropped. */
static void every_saved_run_loads_and_verifies(void **state)
{
    (void)state;
    shell(0, "mkdir old new && tar -C old -xzf '" STORED "/saved.tar.gz' && test $(ls old | wc -l) = 37");
    shell(0, "set -e; for name in $(ls old); do"
             "  pith run $name --backend serial --repeat 1 --load old/$name --save new/$name;"
             "  test ! -d old/$name/in || diff -r old/$name/in new/$name/in;"
             "  jq -se '.[1] + .[0] == .[1]' old/$name/params.json new/$name/params.json;"
             "done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(every_result_is_read_with_its_time),
        shell_test(peers_keep_their_ratios_and_remarks),
        shell_test(every_saved_run_loads_and_verifies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
