/* The program that the tests profile. Its argument picks how it behaves; with a second it opens no device. */
#include "../../examples/check.h"
#include "subject_kernels.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = (1 << 20) / sizeof(int), FEW = 8, THREADS = 4 };

static pith_device *device;
static pith_view *small;

static pith_view *view_of(const char *label, pith_index count)
{
    pith_view *view;
    check(pith_view_create(device, label, PITH_I32, PITH_SHAPE(count), &view));
    return view;
}

static void launch(int times)
{
    for (int k = 0; k < times; ++k)
        check(increment(pith_device_queue(device), pith_range(0, FEW), small));
}

/* The device holds the most, 3 MiB and `small`, while `x` and `brief` both live. */
static void tidy(void)
{
    pith_queue *queue = pith_device_queue(device), *second;
    pith_view *x = view_of("x", MIB), *result, *half;
    pith_view_release(view_of("brief", 2 * (pith_index)MIB));
    check(pith_view_create_with(device, "result", PITH_I32, PITH_SHAPE(MIB / 2),
                                &(pith_view_options){.pinned = true, .uninitialized = true}, &result));
    int sum;
    pith_region_begin("outer");
    for (int k = 0; k < 3; ++k) {
        pith_region_begin("inner");
        check(increment(queue, pith_range(0, MIB), x));
        pith_region_end();
    }
    check(total(queue, pith_range(0, MIB), &sum, x));
    pith_region_end();
    check(count_up(queue, pith_range(0, FEW), NULL, small));

    check(pith_queue_create(device, &second));
    check(pith_queue_fence(queue));
    check(pith_view_slice(x, PITH_SLICES(pith_span(0, MIB / 2)), &half));
    check(pith_copy(second, result, half));
    pith_queue_destroy(second);
    pith_view_release(half);
    pith_view_release(result);
    pith_view_release(x);
}

static void replays(void)
{
    pith_sequence *twice;
    check(pith_sequence_begin(pith_device_queue(device)));
    launch(2);
    check(pith_sequence_end(pith_device_queue(device), &twice));
    for (int k = 0; k < 3; ++k)
        check(pith_sequence_replay(pith_device_queue(device), twice));
    pith_sequence_destroy(twice);
}

static void strided(void)
{
    pith_view *wide = view_of("wide", 2 * (pith_index)FEW), *even;
    check(pith_view_slice(wide, PITH_SLICES(pith_every(0, 2 * (pith_index)FEW, 2)), &even));
    check(pith_deep_copy(small, even));
    pith_view_release(even);
    pith_view_release(wide);
}

/* A device is still busy with the launches when the copy's call returns. */
static void backlog(void)
{
    pith_view *x = view_of("x", MIB), *result;
    check(pith_view_create_with(device, "result", PITH_I32, PITH_SHAPE(MIB),
                                &(pith_view_options){.pinned = true}, &result));
    for (int k = 0; k < 200; ++k)
        check(increment(pith_device_queue(device), pith_range(0, MIB), x));
    check(pith_copy(pith_device_queue(device), result, x));
    pith_view_release(result);
    pith_view_release(x);
}

static void careless(void)
{
    pith_region_end();
    for (int k = 0; k < 70; ++k)
        pith_region_begin("deep");
    for (int k = 0; k < 70; ++k)
        pith_region_end();
    pith_region_begin("open");
    launch(1);
    check(pith_device_fence(device));
    launch(4999);
    exit(chdir("/"));
}

static void *work_and_leave(void *unused)
{
    pith_queue *queue;
    pith_view *own = view_of("own", FEW);
    check(pith_queue_create(device, &queue));
    pith_region_begin("thread");
    for (int k = 0; k < 200; ++k)
        check(increment(queue, pith_range(0, FEW), own));
    check(pith_device_fence(device));
    pith_queue_destroy(queue);
    pith_view_release(own);
    return unused;
}

static void threads(void)
{
    pthread_t team[THREADS];
    for (int k = 0; k < THREADS; ++k)
        pthread_create(&team[k], NULL, work_and_leave, NULL);
    for (int k = 0; k < THREADS; ++k)
        pthread_join(team[k], NULL);
}

static void forks(void)
{
    launch(2);
    fflush(stdout);
    const pid_t child = fork();
    launch(child == 0 ? 1000 : 1);
    if (child == 0)
        exit(EXIT_SUCCESS);
    waitpid(child, NULL, 0);
}

static void labels(void)
{
    char long_name[1001] = "";
    for (int k = 0; k < 1000; k += 2)
        memcpy(long_name + k, "\xc3\xa9", 3);
    const char *const names[] = {"a \"b\" \\ %s <i>", "tab\t\033[2J\n\xc2\x9b",
                                 "\xff \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82",
                                 "\xe2\x82\xac \xf0\x9f\x98\x80", long_name};
    for (size_t k = 0; k < sizeof names / sizeof *names; ++k) {
        pith_region_begin(names[k]);
        pith_view_release(view_of(names[k], FEW));
        pith_region_end();
    }
    pith_region_begin(NULL);
    pith_region_end();
}

static void many_names(void)
{
    for (int k = 0; k < 20000; ++k) {
        char name[32];
        snprintf(name, sizeof name, "step %d", k);
        pith_region_begin(name);
        pith_region_end();
    }
    pith_view_release(view_of("late", MIB));
}

static void finishes_early(void)
{
    pith_region_begin("across");
    launch(1000);
    check(pith_profile_finish());
    fputs("finished\n", stderr);
    pith_region_end();
    launch(1);
    check(pith_profile_finish());
}

static void killed(void)
{
    launch(1000);
    raise(SIGKILL);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"tidy", tidy},         {"strided", strided}, {"backlog", backlog},
                {"careless", careless}, {"threads", threads}, {"forks", forks},
                {"labels", labels},     {"many", many_names}, {"early", finishes_early},
                {"killed", killed},     {"replays", replays}};
    if (count > 2)
        device = pith_host();
    else
        check(pith_device_open(NULL, &device));
    small = view_of("small", FEW);
    for (size_t k = 0; k < sizeof ways / sizeof *ways; ++k)
        if (count > 1 && strcmp(arguments[1], ways[k].name) == 0)
            ways[k].run();
    pith_view_release(small);
    pith_device_close(device);
    return EXIT_SUCCESS;
}
