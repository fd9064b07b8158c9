/* Counter-based random numbers: number i of a stream depends on nothing else, so generated inputs are the
 * same for every thread count and on every machine. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <math.h>
#include <pith/scalars.h>

typedef struct random_stream {
    uint64_t key;
} random_stream;

/* SplitMix64, entered at step i. */
static inline uint64_t random_bits(random_stream stream, pith_index i)
{
    uint64_t z = stream.key + ((uint64_t)i + 1) * 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* Different names give unrelated streams. */
static inline random_stream random_named(const char *name)
{
    random_stream stream = {0};
    for (; *name; name++)
        stream.key = random_bits(stream, (unsigned char)*name);
    return stream;
}

/* Uniform on [low, high). */
static inline double random_real(random_stream stream, pith_index i, double low, double high)
{
    return low + (high - low) * ((double)(int64_t)(random_bits(stream, i) >> 11) * 0x1p-53);
}

/* The same, and still below `high` once rounded. */
static inline float random_float(random_stream stream, pith_index i, float low, float high)
{
    float value = (float)random_real(stream, i, low, high);
    return value < high ? value : nextafterf(high, low);
}

/* Uniform on low, low + 1, ..., high. */
static inline int64_t random_whole(random_stream stream, pith_index i, int64_t low, int64_t high)
{
    return low + (int64_t)random_real(stream, i, 0, (double)(high - low + 1));
}

#endif
