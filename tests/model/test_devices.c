/* Choosing, opening and closing devices, and null handles. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void a_bad_name_lists_what_is_available(void **state)
{
    (void)state;
    pith_device *device = test_device;
    assert_fails(PITH_ERROR_ARGUMENT, pith_device_open("opnemp", &device),
                 "no back end 'opnemp'; available: serial, openmp");
    assert_null(device);
    assert_fails(PITH_ERROR_ARGUMENT, pith_device_open("", &device), "available");
    assert_fails(PITH_ERROR_ARGUMENT, pith_device_open("serial:-1", &device), "must follow the colon");
    assert_fails(PITH_ERROR_ARGUMENT, pith_device_open("serial:0x", &device), "must follow the colon");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open("openmp:1", &device), "the last is openmp:0");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_device_open_with("openmp", &(pith_device_options){.threads = -1}, &device), "threads");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_device_open_with("serial", &(pith_device_options){.isa = "mmx"}, &device), "'mmx'");

    char *before = strdup(pith_device_describe(test_device)->name);
    setenv("PITH_DEVICE", "gpu", 1);
    const pith_status status = pith_device_open(NULL, &device);
    setenv("PITH_DEVICE", before, 1);
    free(before);
    assert_fails(PITH_ERROR_ARGUMENT, status, "PITH_DEVICE: there is no back end 'gpu'");
}

static void every_back_end_opens_or_says_why_not(void **state)
{
    (void)state;
    pith_device *devices[8] = {0};
    int backends = 0;
    for (const char *name; (name = pith_backend_name(backends)); ++backends) {
        int count = -1;
        if (pith_device_count(name, &count) == PITH_OK) {
            assert_ok(pith_device_open(name, &devices[backends]));
            assert_string_equal(pith_device_describe(devices[backends])->backend, name);
        } else {
            assert_true(count == 0 && strlen(pith_error_message()) > 10);
            assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open(name, &devices[backends]), " is absent: ");
        }
    }
    assert_int_equal(backends, 5);
    for (int k = 0; k < backends; ++k)
        pith_device_close(devices[k]);
}

static void views_and_queues_outlive_their_device(void **state)
{
    (void)state;
    pith_device *device;
    pith_queue *queue;
    pith_view *view;
    assert_ok(pith_device_open(pith_device_describe(test_device)->name, &device));
    assert_ok(pith_queue_create(device, &queue));
    assert_ok(pith_view_create(device, "survivor", PITH_I64, PITH_SHAPE(2), &view));
    pith_device_close(device);
    assert_ok(pith_fill(queue, view, PITH_I64, &(int64_t){7}));
    pith_queue_destroy(queue);
    assert_memory_equal(test_read(view), ((int64_t[]){7, 7}), 16);
    pith_view_release(view);

    pith_device_close(pith_host());
    pith_device_close(pith_host());
    assert_ok(pith_device_fence(pith_host()));
}

static void the_version_and_the_statuses_have_names(void **state)
{
    (void)state;
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", PITH_VERSION_MAJOR, PITH_VERSION_MINOR, PITH_VERSION_PATCH);
    assert_string_equal(pith_version(), version);
    assert_string_equal(pith_status_name(PITH_OK), "PITH_OK");
    assert_string_equal(pith_status_name(pith_queue_fence(NULL)), "PITH_ERROR_ARGUMENT");
    assert_null(pith_status_name((pith_status)-1));
}

static void null_handles_are_errors(void **state)
{
    (void)state;
    pith_view *view = test_view(PITH_U8, PITH_SHAPE(1), NULL), *made;
    pith_queue *queue;
    void *data;
    pith_device_usage usage;
    const pith_status statuses[] = {pith_device_open("serial", NULL),
                                    pith_device_fence(NULL),
                                    pith_device_get_usage(NULL, &usage),
                                    pith_device_count(NULL, &(int){0}),
                                    pith_queue_create(NULL, &queue),
                                    pith_queue_fence(NULL),
                                    pith_queue_after(test_queue, NULL),
                                    pith_queue_wrap_cuda(NULL, NULL, &queue),
                                    pith_queue_cuda_stream(NULL, &data),
                                    pith_league_shape(NULL, pith_league(1, 1), NULL, NULL),
                                    pith_view_create(NULL, "x", PITH_U8, PITH_SHAPE(1), &made),
                                    pith_view_create(test_device, NULL, PITH_U8, PITH_SHAPE(1), &made),
                                    pith_view_create(test_device, "x", PITH_U8, PITH_SHAPE(1), NULL),
                                    pith_view_wrap(NULL, "x", PITH_U8, PITH_SHAPE(1), NULL, &data, &made),
                                    pith_view_slice(NULL, PITH_SLICES(pith_all()), &made),
                                    pith_view_reinterpret(NULL, PITH_U8, PITH_SHAPE(1), &made),
                                    pith_view_mirror(view, NULL, &made),
                                    pith_view_host_pointer(NULL, &data),
                                    pith_view_cuda_pointer(NULL, &data),
                                    pith_deep_copy(view, NULL),
                                    pith_copy(NULL, view, view),
                                    pith_copy(test_queue, NULL, view),
                                    pith_fill(test_queue, NULL, PITH_U8, &data),
                                    pith_view_read(NULL, PITH_U8, 1, &data),
                                    pith_view_write(view, PITH_U8, 1, NULL)};
    for (size_t k = 0; k < COUNT(statuses); ++k)
        assert_fails(PITH_ERROR_ARGUMENT, statuses[k], "NULL");
    assert_true(!pith_device_queue(NULL) && !pith_queue_device(NULL) && !pith_device_describe(NULL) &&
                !pith_view_describe(NULL) && !pith_view_retain(NULL));
    pith_view_release(NULL);
    pith_queue_destroy(NULL);
    pith_device_close(NULL);
    if (!test_backend_is("cuda"))
        assert_fails(PITH_ERROR_ARGUMENT, pith_queue_wrap_cuda(test_device, NULL, &queue),
                     "cannot run on a CUDA stream");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_name_lists_what_is_available),
        cmocka_unit_test(every_back_end_opens_or_says_why_not),
        cmocka_unit_test(views_and_queues_outlive_their_device),
        cmocka_unit_test(the_version_and_the_statuses_have_names),
        cmocka_unit_test(null_handles_are_errors),
    };
    return test_run_on_device(tests, COUNT(tests));
}
