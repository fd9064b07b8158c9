/* The workloads with exact answers and uneven work: known answers, boundaries, and inputs that are refused.
 */
#include "fixture.h"
#include "harness/result_json.h"

#include <string.h>

/* ---- memcpy ---- */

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

/* ---- rainflow ---- */

static problem histories(const double *offsets, pith_index bounds, const double *samples, pith_index count)
{
    problem p = small_problem("rainflow", "length_unit=50");
    give(&p, "offsets", 0, offsets, bounds);
    give(&p, "history", 0, samples, count);
    return p;
}

static void expect_records(const problem *p, pith_index row, const double *records, pith_index count)
{
    for (pith_index k = 0; k < count; k++)
        assert_true(output_at(p, "records", 3 * row + k) == records[k]);
}

static void test_rainflow(void **state)
{
    (void)state;
    problem p = histories(NUMBERS(0, 9, 18, 21),
                          NUMBERS(-2, 1, -3, 5, -1, 3, -4, 4, -2, 0, 1, 1, 4, 4, 2, 4, 3, 0, 3, 3, 3));
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(7, 3, 1));
    expect_records(&p, 0,
                   NUMBERS(0.5, 3, -0.5, 0.5, 4, -1, 1, 4, 1, 0.5, 8, 1, 0.5, 9, 0.5, 0.5, 8, 0, 0.5, 6, 1));
    expect_records(&p, 9, NUMBERS(1, 2, 3, 0.5, 4, 2, 0.5, 4, 2, 0, 0, 0));
    expect_records(&p, 18, NUMBERS(0.5, 0, 3, 0, 0, 0));
    assert_true(p.workload->cost(&p).bytes == 8 * 21 + 24 * 11 + 12 * 3);
    problem_release(&p);

    solve_with("rainflow", "num_histories=1 length_unit=2 max_units=1");
    solve_with("rainflow", "num_histories=900 length_unit=3 max_units=100 levels=2");
    solve_with("rainflow", "length_unit=43 levels=0");
}

static void test_rainflow_keeps_a_dying_oscillation(void **state)
{
    (void)state;
    enum { LENGTH = 500 };
    double samples[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        samples[j] = j % 2 ? j - LENGTH : LENGTH - j;
    problem p = histories(NUMBERS(0, LENGTH), samples, LENGTH);
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(LENGTH - 1));
    problem_release(&p);
}

/* One sample then closes every cycle, and each later one half a cycle: more than a lane has room to stage. */
static void test_rainflow_emits_many_records_at_once(void **state)
{
    (void)state;
    enum { DYING = 201, LENGTH = 300 };
    double samples[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        samples[j] = (j % 2 ? -1 : 1) * (j < DYING ? DYING - j : 2 * j);
    problem p = histories(NUMBERS(0, LENGTH), samples, LENGTH);
    solve(&p);
    assert_output(&p, "num_records", 0, NUMBERS(199));
    problem_release(&p);
}

static void test_rainflow_refuses(void **state)
{
    (void)state;
    assert_unusable(histories(NUMBERS(1, 3), NUMBERS(1, 2, 3)), "offsets[0] is 1");
    assert_unusable(histories(NUMBERS(0, 2, 3), NUMBERS(1, 2, 3)), "offsets[2] is 3, but must be from 4");
    assert_unusable(histories(NUMBERS(0, 9, 3), NUMBERS(1, 2, 3)), "offsets[2] is 3");
    assert_unusable(histories(NUMBERS(0, -2, 3), NUMBERS(1, 2, 3)), "offsets[1] is -2");
    assert_unusable(histories(NUMBERS(0, 4), NUMBERS(1, 2, 3)), "(offsets[num_histories]) = (4)");
    assert_unusable(histories(NUMBERS(0, 501), test_zeros(501, sizeof(double)), 501), "a length of 2 to 500");
    assert_unusable(histories(NUMBERS(0, 2), NUMBERS(1, NAN)), "history[1] is nan");
    assert_unusable(small_problem("rainflow", "levels=1"), "levels other than 1");
    assert_unusable(small_problem("rainflow", "length_unit=65536 max_units=32768"), "max_units < 2^31");
}

/* ---- murmurhash3 ---- */

static void expect_hashes(const char *text, const double *offsets, pith_index bounds, const uint64_t *hashes)
{
    double bytes[64];
    for (size_t j = 0; text[j]; j++)
        bytes[j] = text[j];
    problem p = small_problem("murmurhash3", "");
    give(&p, "offsets", 0, offsets, bounds);
    give(&p, "keys", 0, bytes, (pith_index)strlen(text));
    solve(&p);
    assert_memory_equal(output_elements(&p, "hashes"), hashes, (size_t)(bounds - 1) * 16);
    problem_release(&p);
}

static void test_murmurhash3(void **state)
{
    (void)state;
    static const uint64_t greetings[] = {0x629942693e10f867, 0x92db0b82baeb5347, 0xa78ddff5adae8d10,
                                         0x128900ef20900135, 0x8a486b23f422e826, 0xf962a2c58947765f,
                                         0x2ea59f466f6bed8c, 0xc610990acc428a17, 0x79f6305a386c572c,
                                         0x46305aed3483b94e, 0xc2219d213ec1f1b5, 0xa1d8e2e0a52785bd};
    expect_hashes("hellhellohello hello whello wohello wor", NUMBERS(0, 4, 9, 15, 22, 30, 39), greetings);
    expect_hashes("", NUMBERS(0, 0), (uint64_t[]){0, 0});
    expect_hashes("The quick brown fox jumps over the lazy dog", NUMBERS(0, 43),
                  (uint64_t[]){0xe34bbc7bbc071b6c, 0x7a433ca9c49a9347});

    solve_with("murmurhash3", "max_length=0 first_seed=4294967000");
    solve_with("murmurhash3", "num_keys=1 max_length=100000 first_seed=4294967295");
}

/* SMHasher's verification value: the hash of the hashes of keys of every length to 255. */
static void test_murmurhash3_verification_value(void **state)
{
    (void)state;
    enum { KEYS = 256, TOTAL = KEYS * (KEYS - 1) / 2, JOINED = 16 * KEYS };
    double offsets[KEYS + 1] = {0};
    double *bytes = test_zeros(TOTAL, sizeof *bytes);
    for (int i = 0, at = 0; i < KEYS; offsets[++i] = at)
        for (int j = 0; j < KEYS - 1 - i; j++)
            bytes[at++] = j;
    problem p = small_problem("murmurhash3", "first_seed=1");
    give(&p, "offsets", 0, offsets, KEYS + 1);
    give(&p, "keys", 0, bytes, TOTAL);
    solve(&p);
    const uint64_t *hashes = output_elements(&p, "hashes");
    for (int j = 0; j < JOINED; j++)
        bytes[j] = (uint8_t)(hashes[2 * (KEYS - 1 - j / 16) + j / 8 % 2] >> j % 8 * 8);
    problem_release(&p);

    p = small_problem("murmurhash3", "");
    give(&p, "offsets", 0, NUMBERS(0, JOINED));
    give(&p, "keys", 0, bytes, JOINED);
    solve(&p);
    hashes = output_elements(&p, "hashes");
    assert_int_equal((uint32_t)hashes[0], 0x6384BA69);
    problem_release(&p);
}

static void test_murmurhash3_refuses(void **state)
{
    (void)state;
    assert_unusable(given(small_problem("murmurhash3", ""), "offsets", 0, NUMBERS(0, 5, 4)),
                    "offsets[2] is 4");
    assert_unusable(given(small_problem("murmurhash3", ""), "offsets", 0, NUMBERS(0, -1)),
                    "offsets[1] is -1");
    assert_unusable(given(small_problem("murmurhash3", ""), "offsets", 0, NULL, 0), "offsets has shape (0)");
    assert_unusable(given(small_problem("murmurhash3", ""), "keys", 0, NUMBERS(1)), "(offsets[num_keys])");
}

/* ---- extend2 ---- */

static void give_read(problem *p, const char *name, const char *length_name, const char *letters)
{
    enum { ROOM = 20, PADDING = 200 };
    static const char bases[] = "ACGTN";
    const size_t length = strlen(letters);
    double codes[ROOM];
    for (size_t j = 0; j < ROOM; j++)
        codes[j] = j < length ? (double)(strchr(bases, letters[j]) - bases) : PADDING;
    give(p, name, ROOM, codes, ROOM);
    give(p, length_name, 0, NUMBERS((double)length));
}

static void expect_alignment(const char *settings, const char *query, const char *target, double seed,
                             const double *results, pith_index count)
{
    static const char *const names[] = {"score",      "query_end",       "target_end",
                                        "full_score", "full_target_end", "max_offset"};
    problem p = small_problem("extend2", settings);
    give_read(&p, "query", "query_len", query);
    give_read(&p, "target", "target_len", target);
    give(&p, "seed_score", 0, NUMBERS(seed));
    solve(&p);
    for (pith_index k = 0; k < count; k++)
        assert_output(&p, names[k], 0, &results[k], 1);
    problem_release(&p);
}

static void test_extend2(void **state)
{
    (void)state;
    const char *query = "ACGTCAGTCCATGA";
    const char *target = "ACGTTTCAGTCCATGA";
    expect_alignment("band=100 zdrop=100", "ACGTA", "ACGTC", 10, NUMBERS(14, 4, 4, 10, 5, 0));
    expect_alignment("band=100 zdrop=100", "AAAA", "CCCC", 3, NUMBERS(3, 0, 0, 0, 1, 0));
    expect_alignment("band=100 zdrop=100", query, target, 20, NUMBERS(26, 14, 16, 26, 16, 2));
    expect_alignment("band=1 zdrop=100", query, target, 20, NUMBERS(24, 4, 4, -1, 0, 0));
    expect_alignment("band=100 zdrop=3", query, target, 20, NUMBERS(24, 4, 4, 8, 4, 0));

    solve_with("extend2", "n_pairs=9 max_query=1 max_target=1");
    solve_with("extend2", "n_pairs=30 del_open=0 ins_open=0 end_bonus=100 zdrop=0 band=4096");
    solve_with("extend2", "n_pairs=30 del_open=1 del_extend=3 ins_open=4 ins_extend=2 end_bonus=0 zdrop=7");
    solve_with("extend2", "n_pairs=30 del_open=100 del_extend=100 ins_open=100 ins_extend=100 zdrop=10000");
}

static void test_extend2_with_the_largest_scores(void **state)
{
    (void)state;
    double subst[25];
    for (int k = 0; k < 25; k++)
        subst[k] = k % 6 ? -128 + k : 127;
    problem p = small_problem("extend2", "max_query=1024 max_target=4096 band=4096 zdrop=0");
    give(&p, "query_len", 0, NUMBERS(1024));
    give(&p, "seed_score", 0, NUMBERS(1e6));
    give(&p, "subst", 5, subst, 25);
    solve(&p);
    assert_true(output_at(&p, "score", 0) > 1e6);
    problem_release(&p);
}

static void test_extend2_refuses(void **state)
{
    (void)state;
    const problem p = small_problem("extend2", "");
    assert_unusable(given(p, "query_len", 0, NUMBERS(75, 76)), "query_len[1] is 76");
    assert_unusable(given(p, "query_len", 0, NUMBERS(-7)), "query_len[0] is -7");
    assert_unusable(given(p, "target_len", 0, NUMBERS(0)), "target_len[0] is 0");
    assert_unusable(given(p, "seed_score", 0, NUMBERS(0)), "seed_score[0] is 0");
    assert_unusable(given(p, "query", 1, NUMBERS(4, 5)), "query[1, 0] is 5");
    assert_unusable(given(p, "target", 1, NUMBERS(255)), "target[0, 0] is 255");
}

/* ---- ecdh ---- */

static void test_ecdh(void **state)
{
    (void)state;
    for (int slow = 0; slow <= 1; slow++) {
        problem p = small_problem("ecdh", slow ? "variant=slow" : "variant=fast");
        give(&p, "secret", 0, NUMBERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 18, 19, 20));
        solve(&p);
        assert_output(&p, "public_x", 0, NUMBERS(-1, 5, 6, 10, 3, 9, 16, 0, 13, 7, 5, -1, 5));
        assert_output(&p, "public_y", 0, NUMBERS(-1, 1, 3, 6, 1, 16, 13, 6, 7, 6, 16, -1, 1));
        assert_true(p.workload->cost(&p).operations == 40 * (slow ? 90 : 38));
        problem_release(&p);
    }
    problem p = given(small_problem("ecdh", "modulus=32749"), "secret", 0, NUMBERS(2, 1000, INT32_MAX));
    solve(&p);
    assert_output(&p, "public_x", 0, NUMBERS(26034, 14328, 28028));
    assert_output(&p, "public_y", 0, NUMBERS(29476, 18584, 29227));
    problem_release(&p);

    solve_with("ecdh", "keys=2000 modulus=32749 a=32748 gx=32748 gy=32748 key_max=2147483647");
    solve_with("ecdh", "keys=2 modulus=32749 key_min=65534 key_max=65535 variant=slow");
    solve_with("ecdh", "keys=257 modulus=5 a=1 gx=0 gy=0");
    solve_with("ecdh", "keys=257 modulus=5 a=0 gx=2 gy=2 variant=slow");
}

static void test_ecdh_refuses(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "modulus=25", "a=17", "gx=17", "gy=17", "key_min=41", "key_max=65536 variant=slow", "a=0 gx=1 gy=1"};
    for (size_t k = 0; k < COUNT(cases); k++)
        assert_unusable(small_problem("ecdh", cases[k]), "ecdh needs a prime modulus");
    assert_unusable(given(small_problem("ecdh", ""), "secret", 0, NUMBERS(1, -1)), "secret[1] is -1");
    assert_unusable(given(small_problem("ecdh", "variant=slow"), "secret", 0, NUMBERS(65536)),
                    "secret[0] is 65536");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_memcpy),
        cmocka_unit_test(test_memcpy_reports_each_size_and_direction),
        cmocka_unit_test(test_rainflow),
        cmocka_unit_test(test_rainflow_keeps_a_dying_oscillation),
        cmocka_unit_test(test_rainflow_emits_many_records_at_once),
        cmocka_unit_test(test_rainflow_refuses),
        cmocka_unit_test(test_murmurhash3),
        cmocka_unit_test(test_murmurhash3_verification_value),
        cmocka_unit_test(test_murmurhash3_refuses),
        cmocka_unit_test(test_extend2),
        cmocka_unit_test(test_extend2_with_the_largest_scores),
        cmocka_unit_test(test_extend2_refuses),
        cmocka_unit_test(test_ecdh),
        cmocka_unit_test(test_ecdh_refuses),
    };
    return test_run_on_device(tests, COUNT(tests));
}
