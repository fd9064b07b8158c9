/* What the tests share: the device under test, and assertions about statuses. */
#ifndef PITH_TESTS_SUPPORT_H
#define PITH_TESTS_SUPPORT_H

/* cmocka needs these four first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pith/pith.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The exit status of a test program whose back end is absent. */
enum { TEST_SKIPPED = 77 };

extern pith_device *test_device;
extern pith_queue *test_queue;

/* Makes cmocka run what matches PITH_TEST_FILTER and not PITH_TEST_SKIP. Each is one pattern with * and ?. */
void test_choose_by_name(void);

/* Opens PITH_DEVICE and runs the tests, chosen by name; returns the program's exit status. */
int test_run_on_device(const struct CMUnitTest *tests, size_t count);

bool test_backend_is(const char *name);

/* What these return lives until the tests end. `values`, in row-major order, may be NULL for zeros. */
pith_view *test_view(pith_type type, pith_shape shape, const void *values);
pith_view *test_slice(pith_view *view, pith_slices slices);
pith_view *test_keep(pith_view *view);
void *test_read(pith_view *view);
void *test_zeros(pith_index count, size_t size);

/* Ends all of those lives, for a program that runs its tests by itself. */
void test_release_kept(void);

/* The same sequence for the same seed, uniform on [-1, 1). */
double *test_random(pith_index count, uint64_t seed);

/* Equal bits, where cmocka's own would allow a tolerance. */
#define assert_same(a, b) test_expect_same(a, b, __FILE__, __LINE__)

#define assert_ok(call) test_expect(PITH_OK, call, "", __FILE__, __LINE__)
#define assert_fails(status, call, text) test_expect(status, call, text, __FILE__, __LINE__)

void test_expect(pith_status expected, pith_status status, const char *text, const char *file, int line);
void test_expect_same(double a, double b, const char *file, int line);

#endif
