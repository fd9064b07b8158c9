#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pith_device *test_device;
pith_queue *test_queue;

enum { MAX_KEPT = 4096 };

static struct {
    pith_view *view;
    void *memory;
} kept[MAX_KEPT];
static int kept_count;

void test_release_kept(void)
{
    for (int k = 0; k < kept_count; ++k) {
        pith_view_release(kept[k].view);
        free(kept[k].memory);
    }
    memset(kept, 0, sizeof kept);
    kept_count = 0;
}

void test_choose_by_name(void)
{
    cmocka_set_test_filter(getenv("PITH_TEST_FILTER"));
    cmocka_set_skip_filter(getenv("PITH_TEST_SKIP"));
}

int test_run_on_device(const struct CMUnitTest *tests, size_t count)
{
    const pith_status status = pith_device_open(NULL, &test_device);
    if (status) {
        printf("%s: %s\n", status == PITH_ERROR_UNAVAILABLE ? "skipped" : "failed", pith_error_message());
        return status == PITH_ERROR_UNAVAILABLE ? TEST_SKIPPED : EXIT_FAILURE;
    }
    test_queue = pith_device_queue(test_device);
    test_choose_by_name();
    const int failures =
        _cmocka_run_group_tests(pith_device_describe(test_device)->name, tests, count, NULL, NULL);
    test_release_kept();
    pith_device_close(test_device);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool test_backend_is(const char *name)
{
    return strcmp(pith_device_describe(test_device)->backend, name) == 0;
}

pith_view *test_keep(pith_view *view)
{
    assert_true(kept_count < MAX_KEPT);
    return kept[kept_count++].view = view;
}

void *test_zeros(pith_index count, size_t size)
{
    assert_true(kept_count < MAX_KEPT);
    void *memory = kept[kept_count++].memory = calloc((size_t)count + 1, size);
    assert_non_null(memory);
    return memory;
}

pith_view *test_view(pith_type type, pith_shape shape, const void *values)
{
    pith_view *view;
    assert_ok(pith_view_create(test_device, "tested", type, shape, &view));
    if (values)
        assert_ok(pith_view_write(view, type, pith_view_describe(view)->count, values));
    return test_keep(view);
}

pith_view *test_slice(pith_view *view, pith_slices slices)
{
    pith_view *part;
    assert_ok(pith_view_slice(view, slices, &part));
    return test_keep(part);
}

void *test_read(pith_view *view)
{
    const pith_view_info *info = pith_view_describe(view);
    void *values = test_zeros(info->count, (size_t)pith_type_size(info->type));
    assert_ok(pith_view_read(view, info->type, info->count, values));
    return values;
}

double *test_random(pith_index count, uint64_t seed)
{
    double *values = test_zeros(count, sizeof *values);
    for (pith_index k = 0; k < count; ++k) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        values[k] = (double)(seed >> 11) * 0x1p-52 - 1;
    }
    return values;
}

void test_expect(pith_status expected, pith_status status, const char *text, const char *file, int line)
{
    if (status == expected && strstr(pith_error_message(), text))
        return;
    print_error("expected status %d and \"%s\", got status %d: %s\n", expected, text, status,
                status ? pith_error_message() : "success");
    _fail(file, line);
}

void test_expect_same(double a, double b, const char *file, int line)
{
    if (a == b && signbit(a) == signbit(b))
        return;
    print_error("%a (%.17g) is not %a (%.17g)\n", a, a, b, b);
    _fail(file, line);
}
