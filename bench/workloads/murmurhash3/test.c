#include "workloads/fixture.h"

#include <string.h>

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

WORKLOAD_TESTS(murmurhash3, cmocka_unit_test(test_murmurhash3),
               cmocka_unit_test(test_murmurhash3_verification_value),
               cmocka_unit_test(test_murmurhash3_refuses));
