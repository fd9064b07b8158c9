#include "cases/cases.h"

#include "harness/parameters.h"
#include "harness/shapes.h"

static const struct group {
    const char *name;
    const bench_case *cases;
} groups[] = {
    {"runtime", runtime_cases},  {"suite", suite_cases},
    {"vector", vector_cases},    {"algorithms", algorithm_cases},
    {"products", product_cases}, {"matrices", matrix_cases},
    {"loops", loop_cases},       {"simulations", simulation_cases},
};
enum { GROUPS = sizeof groups / sizeof *groups, MAX_NAMES = 128 };

static outcome apply_settings(problem *p, const char *settings)
{
    while (settings && *settings) {
        const phrase setting = take_item(&settings, ',');
        const char *value = setting.text;
        const phrase name = take_item(&value, '=');
        if (!value || !*value)
            return REFUSAL("a setting is NAME=VALUE, not '%s'", setting.text);
        PITH_TRY(set_parameter(p, name.text, value));
    }
    return problem_settle(p);
}

static outcome visit_case(const bench_case *c, const char *runs, preset size, run_visitor *visit,
                          void *context)
{
    do {
        PITH_SCOPED(problem) p = problem_of(c->workload, size);
        PITH_TRY(apply_settings(&p, take_item(&runs, ' ').text));
        PITH_TRY(visit(context, c, &p));
    } while (runs && *runs);
    return DONE;
}

static outcome require_name(const char *name)
{
    const char *names[MAX_NAMES];
    int count = 0;
    for (const struct group *g = groups; g < groups + GROUPS; g++) {
        names[count++] = g->name;
        for (const bench_case *c = g->cases; c->workload && count < MAX_NAMES - GROUPS; c++)
            names[count++] = c->workload->name;
    }
    int index;
    return find_name("case", name, names, count, &index);
}

outcome visit_runs(const char *operand, preset size, run_visitor *visit, void *context)
{
    const char *rest = operand ? operand : "";
    const phrase name = take_item(&rest, ':');
    const char *settings = rest ? rest : "";
    if (operand)
        PITH_TRY(require_name(name.text));
    for (const struct group *g = groups; g < groups + GROUPS; g++) {
        for (const bench_case *c = g->cases; c->workload; c++) {
            if (operand && strcmp(name.text, g->name) != 0 && strcmp(name.text, c->workload->name) != 0)
                continue;
            const bool listed = !*settings && c->runs && size == LARGE;
            PITH_TRY(visit_case(c, listed ? c->runs : settings, size, visit, context));
        }
    }
    return DONE;
}

void print_cases(void)
{
    for (const struct group *g = groups; g < groups + GROUPS; g++) {
        printf("%s\n", g->name);
        for (const bench_case *c = g->cases; c->workload; c++)
            printf("  %-18s%s\n", c->workload->name, c->workload->summary);
    }
}
