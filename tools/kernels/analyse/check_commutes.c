/* A reduction joins its terms out of their order, so a join that does not commute gives a wrong answer. That
 * cannot be decided from the text. So the body is run on made-up views, which gives terms that keep whatever
 * invariants the type has, and pairs of those are joined both ways round. */
#include "analyse/interpreter.h"
#include "analyse/passes.h"
#include "runtime/core/hash.h"

#include <math.h>

enum { RUNS = 48, STEPS = 20000 };

typedef struct {
    const reducer *of;
    const token *where;
    const char *terms[RUNS];
} sample;

typedef struct {
    machine machine;
    int run;
    bool is_argument;
    LIST(sample) samples;
} experiment;

/* The two runs of a pair have the same arguments. Their views share no number, since a tie may go either way.
 */
static uint64_t draw(machine *m, uint64_t address)
{
    const experiment *e = (const experiment *)m;
    const uint64_t random =
        XXH3_64bits_withSeed(&address, sizeof address, (uint64_t)(e->is_argument ? e->run / 2 : e->run));
    if (e->is_argument)
        return 4 + random % 5;
    const bool is_odd = (e->run + e->run / 2) % 2;
    return !is_odd && random % 3 == 0 ? 0 : 2 * (random / 3 % 60) + is_odd;
}

static void take_term(machine *m, const reducer *of, const token *where, const char *bytes)
{
    experiment *e = (experiment *)m;
    size_t k = 0;
    while (k < e->samples.count && e->samples.all[k].where != where)
        ++k;
    if (k == e->samples.count)
        APPEND(e->samples, {of, where, {0}});
    e->samples.all[k].terms[e->run] = bytes;
}

static void run_body(experiment *e, const kernel *of)
{
    machine *m = &e->machine;
    m->steps = STEPS;
    if (setjmp(m->given_up))
        return;
    const char **arguments = allocate(of->body->parameters.count, sizeof *arguments),
               *values[PITH_MAX_PARAMETERS_] = {0};
    e->is_argument = true;
    EACH(each, of->body->parameters)
        arguments[(*each)->number] = drawn(m, (*each)->type, (uint64_t)(*each)->number << 16);
    e->is_argument = false;
    for (int d = 0; d < of->rank && of->pattern != PITH_PATTERN_TEAM_; ++d)
        arguments[d] = bytes_of(&long_type, (scalar){.bits = (uint64_t)(1 + e->run % 2)});
    EACH(each, of->parameters) {
        const long size = size_of(each->type), count = each->elements ? each->elements : 1;
        char *own = each->role == PITH_ROLE_REDUCER_ ? allocate((size_t)count, (size_t)size) : NULL;
        for (long k = 0; k < count && own && each->reducer.identity; ++k)
            memcpy(own + k * size, run(m, each->reducer.identity, NULL), (size_t)size);
        values[number_of(of, each)] = own;
        if (own || is_view(each) || each->role == PITH_ROLE_SCRATCH_)
            memcpy((char *)arguments[each->variable->number] + (each->field ? each->field->offset : 0),
                   new_object(m, own, size * count), 8);
    }
    run(m, of->body, arguments);
    EACH(each, of->parameters)
        if (each->reducer.join && of->pattern != PITH_PATTERN_SCAN_)
            take_term(m, &each->reducer, each->where, values[number_of(of, each)]);
}

typedef struct {
    bool integers_differ;
    double largest, widest_gap;
} difference;

static void compare(const type *of, const char *a, const char *b, difference *found)
{
    if (is_integer(of)) {
        found->integers_differ |= memcmp(a, b, (size_t)of->bytes) != 0;
    } else if (of->kind == REAL) {
        const double x = (double)scalar_at(of, a).real, y = (double)scalar_at(of, b).real;
        found->largest = isfinite(x) ? fmax(found->largest, fabs(x)) : found->largest;
        found->widest_gap = fmax(found->widest_gap, fabs(x - y));
    } else if (of->kind == ARRAY) {
        for (long at = 0; at < size_of(of); at += size_of(of->of))
            compare(of->of, a + at, b + at, found);
    } else if (!of->record->is_union) {
        EACH(each, of->record->fields)
            compare(each->type, a + each->offset, b + each->offset, found);
    }
}

/* By more than rounding explains. */
static bool differ(const type *of, const char *a, const char *b)
{
    difference found = {0};
    compare(of, a, b, &found);
    return found.integers_differ || found.widest_gap > 1e-4 * found.largest;
}

/* 1 if the order of the two matters, 0 if not, and -1 if they say nothing about it. */
static int try_pair(machine *m, const reducer *of, const char *a, const char *b)
{
    m->steps = STEPS;
    if (!a || !b || setjmp(m->given_up))
        return -1;
    const char *identity = run(m, of->identity, NULL);
    if (!differ(of->type, a, identity) || !differ(of->type, b, identity))
        return -1;
    const char *forwards = run(m, of->join, (const char *[]){a, b});
    return differ(of->type, forwards, run(m, of->join, (const char *[]){b, a}));
}

static bool find_custom_loop(node *at, void *context)
{
    *(bool *)context |= at->collective && at->collective->kind == REDUCE && at->collective->reducer.join;
    return true;
}

void check_commutes(kernel *of)
{
    bool has_custom = false;
    visit_program(of->body->body, find_custom_loop, &has_custom);
    EACH(each, of->parameters)
        has_custom |= each->reducer.join && of->pattern != PITH_PATTERN_SCAN_;
    experiment e = {.machine = {.draw = draw, .term = take_term}};
    for (; has_custom && e.run < RUNS; ++e.run)
        run_body(&e, of);

    EACH(each, e.samples) {
        int tried = 0, failed = 0;
        for (int k = 0; k < RUNS; k += 2) {
            const int outcome = try_pair(&e.machine, each->of, each->terms[k], each->terms[k + 1]);
            tried += outcome >= 0;
            failed += outcome > 0;
        }
        if (failed >= 2 && 4 * failed >= tried) /* fewer are ties */
            reject(each->where,
                   "%s(a, b) differs from %s(b, a), and a reduction does not join its terms in their order. "
                   "A scan does: "
                   "use PITH_SCAN or PITH_TEAM_SCAN, and take its total; or break ties by the index",
                   text_of(each->of->join->name), text_of(each->of->join->name));
    }
}
