/* A GPU whose memory has really run out. It takes all of the device, so nothing else may run beside it. */
#include "launch_kernels.h"
#include "support.h"

enum { MAX_VIEWS = 1024, COUNTED = 1 << 22 };

/* Halves the size at each refusal, so the last ones are the driver's own. Returns the number of views. */
static int take_everything(pith_view **views)
{
    int count = 0;
    for (pith_index bytes = pith_device_describe(test_device)->memory_bytes; bytes >= 512;) {
        assert_true(count < MAX_VIEWS);
        const pith_status status =
            pith_view_create_with(test_device, "hoard", PITH_U8, PITH_SHAPE(bytes),
                                  &(pith_view_options){.uninitialized = true}, &views[count]);
        assert_int_equal(status, views[count] ? PITH_OK : PITH_ERROR_MEMORY);
        if (status)
            bytes /= 2;
        else
            count += 1;
    }
    return count;
}

static void the_device_is_usable_again_once_memory_is_freed(void **state)
{
    (void)state;
    static pith_view *hoard[MAX_VIEWS];
    pith_view *keys = test_view(PITH_I32, PITH_SHAPE(COUNTED), NULL), *refused;
    pith_queue *extra;
    int64_t sum = -1;
    assert_ok(number(test_queue, pith_range(0, COUNTED), NULL, -1, keys));

    const int count = take_everything(hoard);
    assert_fails(PITH_ERROR_MEMORY,
                 pith_view_create(test_device, "x", PITH_U8, PITH_SHAPE(1 << 20), &refused), "out of memory");
    assert_fails(PITH_ERROR_MEMORY, pith_queue_create(test_device, &extra), "out of memory");
    assert_fails(PITH_ERROR_MEMORY, pith_sort(test_queue, keys), "work space");

    /* The driver may have set room aside for a kernel's code. */
    const pith_status first = total(test_queue, pith_range(0, 4), &sum, keys);
    assert_int_equal(first, sum == -1 ? PITH_ERROR_MEMORY : PITH_OK);
    for (int k = 0; k < count; ++k)
        pith_view_release(hoard[k]);

    assert_ok(total(test_queue, pith_range(0, 4), &sum, keys));
    assert_int_equal(sum, -1 - 2 - 3 - 4);
    assert_ok(pith_sort(test_queue, keys));
    const int32_t *sorted = test_read(keys);
    for (int k = 0; k < COUNTED; ++k)
        assert_int_equal(sorted[k], k - COUNTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_device_is_usable_again_once_memory_is_freed)};
    return test_run_on_device(tests, COUNT(tests));
}
