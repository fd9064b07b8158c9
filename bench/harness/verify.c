#include "harness/verify.h"

#include "harness/elements.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only the first wrong element is kept, so the message is the same for every thread count. */
typedef struct suspect {
    const problem *problem;
    _Atomic int64_t first; /* its position; INT64_MAX while all is well */
    phrase description;
} suspect;

/* The reference is given `problem`, and each element that it expects is held against every suspect. */
struct findings {
    problem problem;
    suspect suspects[MAX_VERIFIED];
    int count;
    void **remembered; /* by reference_once, for later passes */
};

#define FOR_SUSPECTS(s, found) \
    for (suspect *s = (found)->suspects; (s) < (found)->suspects + (found)->count; (s)++)

static const array *own_array(const findings *found, const suspect *s, const array *a)
{
    return s->problem->arrays + (a - found->problem.arrays);
}

/* Orders the elements of all arrays. */
static int64_t position(const suspect *s, const array *a, pith_index i)
{
    return (a - s->problem->arrays) * (INT64_MAX / MAX_ARRAYS) + i;
}

/* `format` completes "a[i] is ". */
__attribute__((format(printf, 4, 5))) static void record(suspect *s, const array *a, pith_index i,
                                                         const char *format, ...)
{
    if (position(s, a, i) >= s->first)
        return;
    phrase difference;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(difference.text, sizeof difference.text, format, arguments);
    va_end(arguments);
#pragma omp critical(findings)
    if (position(s, a, i) < s->first) {
        s->first = position(s, a, i);
        s->description = element_phrase(a, i);
        append(&s->description, " is %s", difference.text);
    }
}

void expect_near(findings *found, const array *a, pith_index i, double expected, double tolerance)
{
    int digits = a->spec->type == PITH_F32 ? 9 : 17;
    FOR_SUSPECTS(s, found) {
        const array *own = own_array(found, s, a);
        double actual = number_at(a->spec->type, own->after.data, i);
        if (!(isfinite(actual) && fabs(actual - expected) <= tolerance))
            record(s, own, i, "%.*g, not %.*g within %.2g", digits, actual, digits, expected, tolerance);
    }
}

void expect_equal(findings *found, const array *a, pith_index i, int64_t expected)
{
    FOR_SUSPECTS(s, found) {
        const array *own = own_array(found, s, a);
        int64_t actual = integer_at(a->spec->type, own->after.data, i);
        if (actual != expected)
            record(s, own, i, "%" PRId64 ", not %" PRId64, actual, expected);
    }
}

bool expect_that(findings *found, const array *a, pith_index i, bool holds, const char *rule)
{
    if (holds)
        return true;
    FOR_SUSPECTS(s, found) {
        const array *own = own_array(found, s, a);
        record(s, own, i, "%.9g, but %s", number_at(a->spec->type, own->after.data, i), rule);
    }
    return false;
}

void *reference_memory(findings *found, pith_index count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (memory)
        return memory;
#pragma omp critical(findings)
    FOR_SUSPECTS(s, found) {
        s->first = -1;
        s->description = (phrase){"the reference ran out of memory"};
    }
    return NULL;
}

const void *reference_once(findings *found, pith_index count, size_t size, reference *compute)
{
    if (!*found->remembered && (*found->remembered = reference_memory(found, count, size)))
        compute(&found->problem, *found->remembered);
    return *found->remembered;
}

static bool same_outputs(const problem *p, const problem *other)
{
    enum { PIECE = 1 << 20 };
    bool same = true;
    FOR_ARRAYS(k, p, OUTPUT) {
        const char *a = p->arrays[k].after.data;
        const char *b = other->arrays[k].after.data;
        size_t bytes = (size_t)array_bytes(&p->arrays[k]);
#pragma omp parallel for reduction(&& : same) if (bytes > PIECE)
        for (size_t at = 0; at < bytes; at += PIECE)
            same = same && !memcmp(a + at, b + at, bytes - at < PIECE ? bytes - at : PIECE);
    }
    return same;
}

void verify_together(const problem *const *problems, int count, phrase *faults)
{
    bool judged[MAX_VERIFIED] = {false};
    void *remembered = NULL;
    for (int leader = 0; leader < count; leader++) {
        if (judged[leader])
            continue;
        _Atomic bool outputs_read = false;
        findings found = {.problem = *problems[leader], .count = count - leader, .remembered = &remembered};
        found.problem.outputs_read = &outputs_read;
        for (int k = leader; k < count; k++)
            found.suspects[k - leader] = (suspect){problems[k], .first = judged[k] ? -1 : INT64_MAX};
        found.problem.workload->check(&found.problem, &found);

        /* What a reference derives from the leader's outputs holds only for outputs equal to those. */
        for (int k = leader; k < count; k++) {
            if (!judged[k] && (k == leader || !outputs_read || same_outputs(problems[leader], problems[k]))) {
                faults[k] = found.suspects[k - leader].description;
                judged[k] = true;
            }
        }
    }
    free(remembered);
}

outcome verify(const problem *p)
{
    phrase fault = {0};
    verify_together(&p, 1, &fault);
    return *fault.text ? FAILURE("%s", fault.text) : DONE;
}
