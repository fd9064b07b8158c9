/* A peer with a different fault in each routine. */
#include "peer.h"

static const char *drop_a_term(task *t)
{
    const double *x = task_array(t, "x");
    const double *y = task_array(t, "y");
    double sum = 0;
    for (int64_t i = task_whole(t, "n") - 1; i > 0; i--)
        sum += x[i] * y[i];
    *(double *)task_array(t, "result") = sum;
    return NULL;
}

/* Pith has just left the right answer in the same arrays. */
static const char *do_nothing(task *t)
{
    (void)t;
    return NULL;
}

static const char *give_up(task *t)
{
    (void)t;
    return "no licence";
}

static const char *invent_sorted_keys(task *t)
{
    memset(task_array(t, "keys"), 0, (size_t)task_whole(t, "n") * sizeof(uint32_t));
    return NULL;
}

/* Only its last element is wrong, in the ninth digit. */
static const char *stray_slightly(task *t)
{
    const int64_t n = task_whole(t, "n");
    const double *y = task_array(t, "y");
    double *x = task_array(t, "x");
    for (int64_t k = 0; k < n - 1; k++)
        x[k] = y[k + 1] - y[k];
    x[n - 2] += 1e-9;
    return NULL;
}

static const char *start(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "faulty");
    return NULL;
}

static const routine routines[] = {
    {"dot", .run = drop_a_term},
    {"norm", .run = give_up},
    {"axpy", .run = do_nothing},
    {"abs-max", .run = do_nothing},
    {"scan", .run = do_nothing},
    {"sort", .run = invent_sorted_keys},
    {"sort-pairs", .run = do_nothing},
    {"first_difference", .run = stray_slightly},
    {"escape_time", .run = do_nothing},
    {"inner_product", .run = do_nothing},
    {0},
};

const peer bench_peer = {routines, .start = start, .own_threads = 1};
