#include "cases/loops/score.h"

#include "support/terminal.h"

/* A peer's column is its time over Pith's. SPEED_UP is the least of those before it. */
enum { KOKKOS, PLAIN_OPENMP, PLAIN_CUDA, SPEED_UP, FAST_MATH, ISPC, CUDA_INT, SHARE };
_Static_assert(SHARE + 1 == SCORE_COLUMNS, "each column has a tally");

static const struct column {
    const char *implementation, *heading, *meaning;
} columns[SCORE_COLUMNS] = {
    [KOKKOS] = {"kokkos", "kokkos", "Kokkos"},
    [PLAIN_OPENMP] = {"plain-openmp", "openmp", "plain OpenMP"},
    [PLAIN_CUDA] = {"plain-cuda", "cuda", "plain CUDA"},
    [SPEED_UP] = {NULL, "speed-up", "the faster of Kokkos and the plain code"},
    [FAST_MATH] = {"openmp-fast-math", "fast-math", "plain OpenMP with -ffast-math"},
    [ISPC] = {"ispc", "ispc", "ISPC"},
    [CUDA_INT] = {"plain-cuda-int", "cuda-int", "plain CUDA with 32-bit indices"},
    [SHARE] = {NULL, "bandwidth", "the measured bandwidth, if only streaming"},
};

static bool is_shown(const benchmark_run *run, int column)
{
    const char *implementation = columns[column].implementation;
    return !implementation || peer_has_started(&run->registry, implementation);
}

/* 0 if it has no result, or failed. */
static double seconds_of(const benchmark_run *run, size_t first, const char *implementation)
{
    for (size_t k = first; implementation && k < json_array_size(run->results); k++) {
        const json_t *entry = json_array_get(run->results, k);
        if (!strcmp(text_member(entry, "implementation", ""), implementation))
            return number_member(json_object_get(entry, "seconds"), "median");
    }
    return 0;
}

/* 0 unless the loop streams from memory. */
static double share_of_bandwidth(score *s, pith_device *device, const problem *p, double seconds)
{
    const double bytes = loop_cost(p).bytes;
    if (!loop_of(p)->streams || bytes <= fmax((double)pith_device_describe(device)->cache_bytes, 1 << 25))
        return 0;
    if (s->limits.bytes_per_second == 0 && measure_limits(device, &s->limits)) {
        fprintf(stderr, "pith-bench: the bandwidth was not measured: %s\n", last_cause());
        return 0;
    }
    return bytes / seconds / s->limits.bytes_per_second;
}

static phrase figure_phrase(int column, double value)
{
    if (value == 0)
        return phrase_of("-");
    return column == SHARE ? phrase_of("%.0f%%", 100 * value) : phrase_of("%.2f", value);
}

static void add_to_tally(tally *t, const char *name, double value)
{
    if (!t->count++ || value < t->worst) {
        t->worst = value;
        t->worst_loop = name;
    }
    t->sum_of_logs += log(value);
}

static void print_headings(const benchmark_run *run)
{
    printf("%-17s%10s%8s", "loop", "pith", "GB/s");
    for (int c = 0; c < SCORE_COLUMNS; c++)
        if (is_shown(run, c))
            printf("%10s", columns[c].heading);
    printf("\n");
}

static void print_failures(const benchmark_run *run, size_t first)
{
    for (size_t k = first; k < json_array_size(run->results); k++) {
        const json_t *entry = json_array_get(run->results, k);
        if (!text_member(entry, "reason", NULL))
            continue;
        printf("  %-18s", text_member(entry, "implementation", ""));
        print_coloured(RED, 0, "FAIL");
        printf(": %s\n", text_member(entry, "reason", NULL));
    }
}

void score_loop(score *s, const benchmark_run *run, const problem *p, size_t first)
{
    const double pith = seconds_of(run, first, "pith");
    double figures[SCORE_COLUMNS] = {0};
    if (pith > 0) {
        for (int c = 0; c < SCORE_COLUMNS; c++)
            figures[c] = seconds_of(run, first, columns[c].implementation) / pith;
        for (int c = 0; c < SPEED_UP; c++)
            if (figures[c] > 0 && (figures[SPEED_UP] == 0 || figures[c] < figures[SPEED_UP]))
                figures[SPEED_UP] = figures[c];
        figures[SHARE] = share_of_bandwidth(s, run->device, p, pith);
    }
    if (!s->loops++)
        print_headings(run);
    printf("%-17s", p->workload->name);
    if (pith > 0)
        printf("%10s%8.0f", seconds_phrase(pith).text, 1e-9 * loop_cost(p).bytes / pith);
    for (int c = 0; pith > 0 && c < SCORE_COLUMNS; c++) {
        if (is_shown(run, c))
            printf("%10s", figure_phrase(c, figures[c]).text);
        if (figures[c] > 0)
            add_to_tally(&s->columns[c], p->workload->name, figures[c]);
    }
    printf("\n");
    print_failures(run, first);
}

void print_score(const score *s)
{
    bool headed = false;
    for (int c = 0; c < SCORE_COLUMNS; c++) {
        const tally *t = &s->columns[c];
        if (!t->count)
            continue;
        if (!headed)
            printf("\n%-42s%10s%16s%8s\n", "Pith against", "loops", "geometric mean", "worst");
        headed = true;
        printf("%-42s%10s%16s%8s  %s\n", columns[c].meaning, phrase_of("%d of %d", t->count, s->loops).text,
               figure_phrase(c, exp(t->sum_of_logs / t->count)).text, figure_phrase(c, t->worst).text,
               t->worst_loop);
    }
    if (s->limits.bytes_per_second > 0)
        printf("The measured bandwidth is %.0f GB/s.\n", 1e-9 * s->limits.bytes_per_second);
}
