#include "workloads/fixture.h"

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

WORKLOAD_TESTS(ecdh, cmocka_unit_test(test_ecdh), cmocka_unit_test(test_ecdh_refuses));
