/* Answers worked out apart from both the kernels and the references. Each run must also pass its check. */
#include "fixture.h"

/* Solves, compares one output and releases the problem. */
static void expect_answer(problem *p, const char *name, double relative, const double *expected,
                          pith_index count)
{
    solve(p);
    assert_output(p, name, relative, expected, count);
    problem_release(p);
}

static void expect_stream(const char *settings, const char *name, const double *expected, pith_index count)
{
    problem p = small_problem("stream", settings);
    give(&p, "b", 0, NUMBERS(1, 2, 3));
    give(&p, "c", 0, NUMBERS(4, 5, 6));
    expect_answer(&p, name, 0, expected, count);
}

static void test_stream(void **state)
{
    (void)state;
    expect_stream("variant=copy", "a", NUMBERS(1, 2, 3));
    expect_stream("variant=scale scalar=0.5", "a", NUMBERS(0.5, 1, 1.5));
    expect_stream("variant=add", "a", NUMBERS(5, 7, 9));
    expect_stream("variant=triad scalar=0.5", "a", NUMBERS(3, 4.5, 6));
    expect_stream("variant=dot", "sum", NUMBERS(32));
}

static void expect_norm(const char *settings, double norm, const double *x, pith_index count)
{
    problem p = small_problem("norm2", settings);
    if (x)
        give(&p, "x", 0, x, count);
    expect_answer(&p, "norm", 1e-7, NUMBERS(norm));
}

static void test_norm2(void **state)
{
    (void)state;
    expect_norm("", 5, NUMBERS(3, -4));
    expect_norm("", 5e20, NUMBERS(3e20, 4e20));
    expect_norm("", 5e20, NUMBERS(0, 0, 0, 3e20, 4e20));
    expect_norm("", 0, NUMBERS(0, 0, 0, 0, 0));
    expect_norm("n=7", 9.539392, NULL, 0);
    expect_norm("n=524288", 2610.6940, NULL, 0);
    expect_norm("n=33554432", 20885.583, NULL, 0);
}

static void expect_softmax(const char *settings)
{
    const double a = 0.09003057;
    const double b = 0.24472847;
    const double c = 0.66524096;
    const double third = 1.0 / 3;
    problem p = small_problem("softmax", settings);
    give(&p, "x", 3, NUMBERS(1, 2, 3, 1001, 1002, 1003, -1003, -1002, -1001, 7, 7, 7, -3e38, 3e38, 0));
    expect_answer(&p, "y", 1e-6, NUMBERS(a, b, c, a, b, c, a, b, c, third, third, third, 0, 1, 0));

    p = small_problem("softmax", settings);
    give(&p, "x", 1, NUMBERS(-5, 1e30));
    expect_answer(&p, "y", 0, NUMBERS(1, 1));
}

static void test_softmax(void **state)
{
    (void)state;
    expect_softmax("variant=team");
    expect_softmax("variant=row");
}

static void expect_words(double words, const double *bytes, pith_index count)
{
    problem p = small_problem("wordcount", "");
    give(&p, "text", 0, bytes, count);
    expect_answer(&p, "count", 0, NUMBERS(words));
}

static void expect_words_in(double words, const char *text)
{
    double bytes[64];
    pith_index count = 0;
    for (; text[count]; count++)
        bytes[count] = text[count];
    expect_words(words, bytes, count);
}

static void test_wordcount(void **state)
{
    (void)state;
    expect_words_in(3, "Hello, wide world");
    expect_words_in(3, "it's 42nd");
    expect_words(0, NUMBERS(32, 64, 123, 32));
    expect_words(2, NUMBERS(99, 97, 102, 195, 169, 115));
    expect_words(7, NUMBERS(97, 95, 98, 91, 99, 93, 100, 94, 101, 96, 102, 92, 103));
}

/* Each byte value follows a separator once at every alignment; then as many words as a text can hold. */
static void test_wordcount_of_every_byte(void **state)
{
    (void)state;
    enum { PERIOD = 2 * 256 + 1, LENGTH = 16 * PERIOD };
    static double bytes[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        bytes[i] = i % PERIOD % 2 ? i % PERIOD >> 1 : 0;
    expect_words(16 * 52, bytes, LENGTH);
    for (int i = 0; i < LENGTH; i++)
        bytes[i] = i % 2 ? ' ' : 'z';
    expect_words(LENGTH / 2.0, bytes, LENGTH);
}

static void test_stencil1d(void **state)
{
    (void)state;
    problem p = small_problem("stencil1d", "radius=2");
    give(&p, "x", 0, NUMBERS(3, 1, 4, 1, 5, 9, 2));
    expect_answer(&p, "y", 0, NUMBERS(8, 9, 14, 20, 21));

    p = small_problem("stencil1d", "radius=7");
    give(&p, "x", 0, NUMBERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
    expect_answer(&p, "y", 0, NUMBERS(28, 36, 45, 55, 66, 78, 91, 105, 120, 135));
}

static void expect_michalewicz(double f, const double *point, pith_index dim)
{
    problem p = small_problem("michalewicz", "");
    give(&p, "x", dim, point, dim);
    expect_answer(&p, "minimum", 3e-6, NUMBERS(f));
}

static void test_michalewicz(void **state)
{
    (void)state;
    expect_michalewicz(-1.0009766, NUMBERS(M_PI / 2, M_PI / 2));
    expect_michalewicz(-1.8013034, NUMBERS(2.202906, 1.570796));
    expect_michalewicz(-4.687658, NUMBERS(2.202906, 1.570796, 1.284992, 1.923058, 1.720470));
    expect_michalewicz(0.650409, NUMBERS(3.85));
}

static void test_projectile(void **state)
{
    (void)state;
    problem p = small_problem("projectile", "");
    give(&p, "launch", 5, NUMBERS(45, 10, 1, 1, 1, 30, 100, NAN, 0, 0, 99, 409, 1, 1, 1, -180, 0, 1, 1, 1));
    expect_answer(&p, "flight", 2e-6,
                  NUMBERS(45, 10, 10.193680, 1.441604, 2.548420, 30, 100, 882.79858, 10.193680, 127.42100, 99,
                          409, 5269.3855, 82.357703, 8317.3977, -180, 0, 0, 0, 0));

    p = small_problem("projectile", "");
    give(&p, "launch", 5, NUMBERS(90, 20, 1, 1, 1));
    solve(&p);
    assert_true(output_at(&p, "flight", 2) < 2e-5);
    assert_true(fabs(output_at(&p, "flight", 3) - 4.077472) < 2e-6);
    assert_true(fabs(output_at(&p, "flight", 4) - 20.387360) < 1e-5);
    problem_release(&p);
}

static void test_haversine(void **state)
{
    (void)state;
    problem p = small_problem("haversine", "");
    give(&p, "pairs", 4,
         NUMBERS(48.2, 16.4, 48.2, 16.4, 0, 0, 0, 90, 0, 179.5, 0, -179.5, 60, 0, 60, 180, 36.12, -86.67,
                 33.94, -118.40));
    expect_answer(&p, "distance", 1e-11,
                  NUMBERS(0, 10007.543398010, 111.194926645, 6671.695598674, 2886.444442838));

    p = small_problem("haversine", "");
    give(&p, "pairs", 4, NUMBERS(90, 0, -90, 0, 37.3, 20, -37.3, -160));
    expect_answer(&p, "distance", 2e-8, NUMBERS(20015.086796021, 20015.086796021));
}

static void expect_damage(const char *settings)
{
    problem p = small_problem("damage", settings);
    give(&p, "bonds", 0, NUMBERS(0, -1, 2, 1, -1, -1, -1, -1, 1, -1));
    give(&p, "family", 0, NUMBERS(4, 3, 5));
    solve(&p);
    assert_output(&p, "intact", 0, NUMBERS(3, 0, 1));
    assert_output(&p, "damage", 1e-15, NUMBERS(0.25, 1, 0.8));
    problem_release(&p);
}

static void test_damage(void **state)
{
    (void)state;
    expect_damage("slots=4 variant=reduce");
    expect_damage("slots=4 variant=tree");
}

static void expect_complex(const char *settings, double relative)
{
    problem p = small_problem("complex", settings);
    solve(&p);
    assert_output(&p, "passed", 0, NUMBERS(5, 5, 5));
    assert_output(&p, "witness", relative, NUMBERS(15.936551128905, 21.485906654517, 47.310391896364));
    problem_release(&p);
}

static void test_complex(void **state)
{
    (void)state;
    expect_complex("n=3 variant=f32", 1e-6);
    expect_complex("n=3 variant=f64", 1e-13);

    /* Worked out with exact integers from s_1000000 = 300266445314130113. */
    problem p = small_problem("complex", "n=1000001 variant=f64");
    solve(&p);
    assert_true(fabs(output_at(&p, "witness", 1000000) - 16.424162873934) < 1e-11);
    problem_release(&p);
}

static void expect_reversal(const char *settings, const double *expected, pith_index count)
{
    problem p = small_problem("reverse", settings);
    give(&p, "data", 0, NUMBERS(7, -2, 0, 9, 4));
    expect_answer(&p, "data", 0, expected, count);
}

static void test_reverse(void **state)
{
    (void)state;
    expect_reversal("passes=1", NUMBERS(4, 9, 0, -2, 7));
    expect_reversal("passes=2", NUMBERS(7, -2, 0, 9, 4));
    expect_reversal("passes=3", NUMBERS(4, 9, 0, -2, 7));

    double descending[256];
    for (int i = 0; i < 256; i++)
        descending[i] = 255 - i;
    problem p = small_problem("reverse", "n=256 passes=101");
    expect_answer(&p, "data", 0, descending, 256);
}

/* Of one element: p, m, v and g before, and p, m and v after. */
static void expect_adam(const char *settings, const double before[4], const double after[3])
{
    static const char *const names[] = {"p", "m", "v", "g"};
    problem p = small_problem("adam", settings);
    for (int k = 0; k < 4; k++)
        give(&p, names[k], 0, &before[k], 1);
    solve(&p);
    for (int k = 0; k < 3; k++)
        assert_output(&p, names[k], 2e-6, &after[k], 1);
    problem_release(&p);
}

static void test_adam(void **state)
{
    (void)state;
    const double at_rest[] = {0, 0, 0, 0.0256};
    expect_adam("steps=1", at_rest, (double[]){-7.07107e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=1 eps=1e-10", at_rest, (double[]){-9.95037e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=1 variant=outside", at_rest, (double[]){-9.99900e-4, 1e-5, 9.99987e-12});
    expect_adam("steps=3", (double[]){1, 0.5, 0.25, 0.75}, (double[]){0.9978773, 0.3652939, 0.2492508});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stream),
        cmocka_unit_test(test_norm2),
        cmocka_unit_test(test_softmax),
        cmocka_unit_test(test_wordcount),
        cmocka_unit_test(test_wordcount_of_every_byte),
        cmocka_unit_test(test_stencil1d),
        cmocka_unit_test(test_michalewicz),
        cmocka_unit_test(test_projectile),
        cmocka_unit_test(test_haversine),
        cmocka_unit_test(test_damage),
        cmocka_unit_test(test_complex),
        cmocka_unit_test(test_reverse),
        cmocka_unit_test(test_adam),
    };
    return test_run_on_device(tests, COUNT(tests));
}
