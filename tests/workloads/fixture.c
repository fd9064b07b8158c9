#include "fixture.h"

#include "harness/elements.h"
#include "harness/inputs.h"
#include "harness/parameters.h"
#include "harness/verify.h"
#include "workloads/catalog.h"

#include <string.h>

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text ? text : "(null)");
}

void assert_outcome(outcome actual, outcome expected, const char *cause)
{
    if (actual != expected)
        fail_msg("outcome %d, expected %d \"%s\"; the last cause is \"%s\"", actual, expected, cause,
                 last_cause());
    assert_contains(last_cause(), cause);
}

problem small_problem(const char *name, const char *settings)
{
    const workload *w = catalog[0];
    assert_done(find_workload(name, &w));
    problem p = problem_of(w, SMALL);
    phrase words = {0};
    append(&words, "%s", settings);
    for (char *rest = words.text; rest && *rest;) {
        const char *key = strsep(&rest, "=");
        assert_done(set_parameter(&p, key, strsep(&rest, " ")));
    }
    return p;
}

void give(problem *p, const char *name, pith_index columns, const double *values, pith_index count)
{
    give_shaped(p, name, columns ? PITH_SHAPE(count / columns, columns) : PITH_SHAPE(count), values, count);
}

void *give_zeros(problem *p, const char *name, pith_shape shape)
{
    array *a = &p->arrays[array_place(p, name, INPUT)];
    pith_view *view = NULL;
    assert_ok(pith_view_create(pith_host(), name, a->spec->type, shape, &view));
    assert_done(problem_give(a, view, "given"));
    return a->before.data;
}

void give_shaped(problem *p, const char *name, pith_shape shape, const double *values, pith_index count)
{
    const array *a = &p->arrays[array_place(p, name, INPUT)];
    void *data = give_zeros(p, name, shape);
    for (pith_index i = 0; i < count; i++)
        set_number_at(a->spec->type, data, i, values[i]);
}

outcome complete(problem *p)
{
    outcome status = problem_settle(p);
    return status ? status : problem_fill(p);
}

result attempt(problem *p)
{
    assert_done(complete(p));
    return run_trial(p, test_device, (trial_options){.repetitions = 1});
}

void solve(problem *p)
{
    result r = attempt(p);
    if (r.verdict != VERDICT_PASS)
        fail_msg("%s with %s: %s", p->workload->name, parameters_phrase(p).text, r.reason.text);
}

problem given(problem p, const char *name, pith_index columns, const double *values, pith_index count)
{
    give(&p, name, columns, values, count);
    return p;
}

void solve_with(const char *name, const char *settings)
{
    problem p = small_problem(name, settings);
    solve_and_release(&p);
}

void assert_unusable(problem p, const char *cause)
{
    assert_outcome(complete(&p), REFUSED, cause);
    problem_release(&p);
}

double output_at(const problem *p, const char *name, pith_index i)
{
    const array *a = output(p, name);
    return number_at(a->spec->type, a->after.data, i);
}

void assert_output(const problem *p, const char *name, double relative, const double *expected,
                   pith_index count)
{
    assert_int_equal(array_count(output(p, name)), count);
    for (pith_index i = 0; i < count; i++) {
        double actual = output_at(p, name, i);
        if (!(fabs(actual - expected[i]) <= relative * fabs(expected[i])))
            fail_msg("%s is %.17g, expected %.17g", element_phrase(output(p, name), i).text, actual,
                     expected[i]);
    }
}

void for_each_variant(void (*visit)(problem *p))
{
    for (int k = 0; k < WORKLOAD_COUNT; k++) {
        int place = parameter_place(catalog[k], "variant");
        int variants = place < 0 ? 1 : choice_count(&catalog[k]->parameters[place]);
        for (int variant = 0; variant < variants; variant++) {
            problem p = problem_of(catalog[k], SMALL);
            if (place >= 0)
                assert_done(set_parameter_number(&p, place, variant));
            visit(&p);
            problem_release(&p);
        }
    }
}

void solve_and_release(problem *p)
{
    solve(p);
    problem_release(p);
}

void expect_answer(problem *p, const char *name, double relative, const double *expected, pith_index count)
{
    solve(p);
    assert_output(p, name, relative, expected, count);
    problem_release(p);
}

void assert_begins(const problem *p, const char *name, double error, const double *expected, pith_index count)
{
    for (pith_index i = 0; i < count; i++)
        if (!(fabs(output_at(p, name, i) - expected[i]) <= error))
            fail_msg("%s is %.17g, expected %.17g", element_phrase(output(p, name), i).text,
                     output_at(p, name, i), expected[i]);
}

void assert_check_sees(problem p, const char *name, const char *value, const char *cause)
{
    solve(&p);
    assert_done(set_parameter(&p, name, value));
    assert_outcome(verify(&p), FAILED, cause);
    problem_release(&p);
}

void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not %.17g within %g", actual, expected, tolerance);
}

double sum_of(const problem *p, const char *name)
{
    double sum = 0;
    for (pith_index i = 0; i < array_count(output(p, name)); i++)
        sum += output_at(p, name, i);
    return sum;
}

void expect_copy(const char *name, const char *settings)
{
    problem p = small_problem(name, settings);
    solve(&p);
    assert_memory_equal(output_elements(&p, "dst"), input(&p, "src"), (size_t)array_bytes(output(&p, "dst")));
    problem_release(&p);
}

void assert_value_refused(const char *workload_name, const char *name, double value, const char *cause)
{
    problem good = small_problem(workload_name, "");
    problem p = good;
    assert_done(complete(&good));
    const array *a = &good.arrays[array_place(&good, name, INPUT)];
    void *data = memcpy(give_zeros(&p, name, a->shape), a->before.data, (size_t)array_bytes(a));
    set_number_at(a->spec->type, data, array_count(a) - 1, value);
    assert_outcome(complete(&p), REFUSED, cause);
    problem_release(&p);
    problem_release(&good);
}

void assert_caught(const problem *p, const array *a, pith_index i, double wrong)
{
    const size_t size = (size_t)pith_type_size(a->spec->type);
    char *element = (char *)a->after.data + (size_t)i * size;
    uint64_t right; /* as bits, since a double cannot hold every integer */
    memcpy(&right, element, size);
    set_number_at(a->spec->type, a->after.data, i, wrong);
    assert_outcome(verify(p), FAILED, element_phrase(a, i).text);
    memcpy(element, &right, size);
}
