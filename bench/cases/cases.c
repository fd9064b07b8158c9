#include "cases/cases.h"

#include "harness/parameters.h"

static const struct group {
    const char *name;
    const bench_case *cases;
} groups[] = {
    {"runtime", runtime_cases},      {"suite", suite_cases},      {"vector", vector_cases},
    {"algorithms", algorithm_cases}, {"products", product_cases}, {"matrices", matrix_cases},
};
enum { GROUPS = sizeof groups / sizeof *groups, MAX_NAMES = 64 };

/* Takes the text up to `separator` off the front of *rest. */
static phrase take(const char **rest, const char *separator)
{
    phrase part = {0};
    size_t length = strcspn(*rest, separator);
    append(&part, "%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] != '\0');
    return part;
}

static outcome apply_settings(problem *p, const char *settings)
{
    while (*settings) {
        phrase setting = take(&settings, ",");
        const char *value = setting.text;
        phrase name = take(&value, "=");
        if (!*value)
            return REFUSAL("a setting is NAME=VALUE, not '%s'", setting.text);
        if (set_parameter(p, name.text, value))
            return REFUSED;
    }
    return problem_settle(p);
}

static outcome visit_case(const bench_case *c, const char *runs, preset size, run_visitor *visit,
                          void *context)
{
    outcome status;
    do {
        problem p = problem_of(c->workload, size);
        status = apply_settings(&p, take(&runs, " ").text);
        if (!status)
            status = visit(context, c, &p);
        problem_release(&p);
    } while (!status && *runs);
    return status;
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
    const char *settings = operand ? operand : "";
    phrase name = take(&settings, ":");
    outcome status = operand ? require_name(name.text) : DONE;
    for (const struct group *g = groups; g < groups + GROUPS; g++) {
        for (const bench_case *c = g->cases; c->workload && !status; c++) {
            if (operand && strcmp(name.text, g->name) != 0 && strcmp(name.text, c->workload->name) != 0)
                continue;
            bool listed = !*settings && c->runs && size == LARGE;
            status = visit_case(c, listed ? c->runs : settings, size, visit, context);
        }
    }
    return status;
}

void print_cases(void)
{
    for (const struct group *g = groups; g < groups + GROUPS; g++) {
        printf("%s\n", g->name);
        for (const bench_case *c = g->cases; c->workload; c++)
            printf("  %-16s%s\n", c->workload->name, c->workload->summary);
    }
}
