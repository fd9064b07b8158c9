#include "workloads/fixture.h"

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

static void test_wordcount_boundaries(void **state)
{
    (void)state;
    solve_with("wordcount", "n=1");
    solve_with("wordcount", "n=7");
    solve_with("wordcount", "n=8");
    solve_with("wordcount", "n=9");
    solve_with("wordcount", "n=16");
    solve_with("wordcount", "n=17");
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

WORKLOAD_TESTS(wordcount, cmocka_unit_test(test_wordcount), cmocka_unit_test(test_wordcount_boundaries),
               cmocka_unit_test(test_wordcount_of_every_byte));
