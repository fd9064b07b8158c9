/* Arguments for each function, the same on every machine, and a kernel's results for them. */
#ifndef TESTS_MATH_SAMPLES_H
#define TESTS_MATH_SAMPLES_H

#include "functions.h"

#include <pith/pith.h>

typedef struct {
    const char *name;
    double bound;
} function;

extern const function functions[FUNCTION_COUNT];

typedef pith_status evaluator(pith_queue *queue, pith_policy range, int place, pith_view *x, pith_view *y,
                              pith_view *z);

enum { SAMPLES = 1 << 13 };

/* Floats are held as doubles. */
typedef struct {
    int place;
    bool is_float;
    double x[SAMPLES], y[SAMPLES], z[SAMPLES];
} batch;

/* Batch 0 has every pair of special values, and the others are random, with many near the hard places. */
void draw_arguments(batch *b, int number);

/* Fills in z. Every NaN is given the same bits. */
void evaluate(batch *b, pith_device *device, evaluator *kernel);

#endif
