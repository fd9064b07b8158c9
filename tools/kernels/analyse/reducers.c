#include "analyse/reducers.h"

/* No parameter has this bit. It stands for the variable of any reduction or scan in a team. */
static const parameter_set team_variables = (parameter_set)1 << (PITH_MAX_PARAMETERS_ - 1);

static const struct rule {
    const char *mode, *wrong, *right; /* `right` has %s for the reducer */
} rules[] = {
    {"SUM", "* / & | ^ << >> && || mul div min max fmin fmax fminf fmaxf", "+= term"},
    {"PRODUCT", "+ - & | ^ || add sub min max fmin fmax fminf fmaxf", "*= term"},
    {"MIN", "+ - * / max fmax fmaxf", "= pith_min(%s, term)"},
    {"MAX", "+ - * / min fmin fminf", "= pith_max(%s, term)"},
    {"MINLOC", "maxloc", "= pith_minloc(%s, term, index)"},
    {"MAXLOC", "minloc", "= pith_maxloc(%s, term, index)"},
    {"ALL", "|| | + ^", "= %s && term"},
    {"ANY", "&& & * ^", "= %s || term"},
    {"BIT_AND", "| ^ + - ||", "&= term"},
    {"BIT_OR", "& ^ + - &&", "|= term"},
    {"CUSTOM", "", "= TYPE_join(%s, term)"},
};

/* A reducer as the body sees it. */
typedef struct {
    const struct rule *rule; /* NULL if the place is none */
    const char *name, *spelt;
    parameter_set bit;
    bool is_scanned;
} target;

static target make_target(const char *mode, const char *name, const char *spelt, parameter_set bit,
                          bool is_scanned)
{
    const struct rule *rule = rules;
    while (strcmp(rule->mode, mode) != 0)
        ++rule;
    return (target){rule, name, spelt, bit, is_scanned};
}

static const collective *team_loop_of(const reducer_watch *watch, const node *place)
{
    for (const team_reducer *each = watch->in_teams; each; each = each->outer)
        if (each->loop->place && each->loop->place->kind == VARIABLE &&
            each->loop->place->variable == variable_of(place))
            return each->loop;
    return NULL;
}

/* In a league's reduction each member has a value of its own, which it may use as it likes. */
static target target_at(const reducer_watch *watch, const node *place)
{
    const collective *loop = team_loop_of(watch, place);
    const token *own = loop ? loop->place->variable->name : NULL;
    if (own)
        return make_target(loop->reducer.mode, text_of(own), text_of(own), team_variables,
                           loop->kind == SCAN);
    const kernel *in = watch->kernel;
    EACH(each, in->parameters)
        if (each->role == PITH_ROLE_REDUCER_ && in->pattern != PITH_PATTERN_TEAM_ && place->place &&
            place->place->parameters == set_of(in, each))
            return make_target(each->mode, each->name,
                               formatted(each->elements ? "%s[k]" : "*%s", each->name), set_of(in, each),
                               in->pattern == PITH_PATTERN_SCAN_);
    return (target){0};
}

parameter_set reducers_at(const reducer_watch *watch, const node *place)
{
    parameter_set found = team_loop_of(watch, place) ? team_variables : 0;
    EACH(each, watch->kernel->parameters)
        if (each->role == PITH_ROLE_REDUCER_ && place->place)
            found |= place->place->parameters & set_of(watch->kernel, each);
    return found;
}

static _Noreturn void reject_use(const token *where, target of, const char *fault)
{
    const char *gap = strstr(of.rule->right, "%s");
    reject(where, "this %s; write %s %.*s%s%s", fault, of.spelt,
           gap ? (int)(gap - of.rule->right) : (int)strlen(of.rule->right), of.rule->right,
           gap ? of.spelt : "", gap ? gap + 2 : "");
}

void check_step(const node *at, value a, value b)
{
    const parameter *of = a.address ? a.address->of : NULL;
    if (of && of->role == PITH_ROLE_REDUCER_ && !of->elements && at->type->kind == POINTER &&
        are_compatible(at->type->of, of->type) && !is_same(b.number, number(0)))
        reject(at->where,
               "the reducer '%s' has one element, *%s; for several, declare (%s, %s, %s, ELEMENTS(n))",
               of->name, of->name, of->mode, of->type_name, of->name);
}

static bool is_load_of(const reducer_watch *watch, node *operand, target of)
{
    operand = unconverted(operand);
    const bool tests_for_zero =
        operand->kind == BINARY && operand->op == UNEQUAL && operand->b->kind == CONSTANT;
    return tests_for_zero ? is_load_of(watch, operand->a, of)
                          : operand->kind == LOAD && target_at(watch, operand->a).name == of.name;
}

/* The operator or function that an assignment applies to the reducer's old value last, or "". */
static const char *last_operation(const reducer_watch *watch, const node *assignment, target of)
{
    const node *outer = unconverted(assignment->b);
    if (assignment->op)
        return operators[assignment->op].spelling;
    if (outer->kind == BINARY && (is_load_of(watch, outer->a, of) || is_load_of(watch, outer->b, of)))
        return operators[outer->op].spelling;
    const char *name = outer->kind == INTRINSIC ? outer->text
                       : outer->kind == CALL && outer->function->name->in_library
                           ? text_of(outer->function->name)
                           : "";
    EACH(each, outer->list)
        if (starts_with(name, "pith_") && is_load_of(watch, *each, of))
            return formatted("%.*s", (int)strcspn(name + strlen("pith_"), "_"), name + strlen("pith_"));
    return "";
}

/* Whether it rises with the index, for MAX, or falls, for MIN. */
static bool passes_earlier_terms(const polynomial *stored, target of)
{
    atoms varying = {0};
    int64_t slope;
    if (is_affine(stored))
        add_varying(&varying, stored);
    return varying.count == 1 && is_constant(factor_of(stored, varying.all[0]), &slope) &&
           is_among(of.rule->mode, slope > 0 ? "MAX" : "MIN");
}

/* Such as `*found = true`, which no other term can change. A scan's terms come in order, so there a custom
 * join may drop the earlier ones, and a function of the index may pass them all. */
static bool may_absorb(const node *assignment, value stored, target of)
{
    const node *given = assignment->b;
    if (of.is_scanned && (is_among(of.rule->mode, "CUSTOM") || passes_earlier_terms(stored.number, of)))
        return true;
    if (given->kind == CONSTANT && is_among(of.rule->mode, "ALL ANY PRODUCT"))
        return is_nonzero(given->value, given->type) == is_among(of.rule->mode, "ANY");
    return (given->kind == CONSTANT || is_uniform(stored.number)) && !is_among(of.rule->mode, "SUM PRODUCT");
}

void check_store(const reducer_watch *watch, const node *assignment, value stored)
{
    const target of = target_at(watch, assignment->a);
    const char *applied = of.rule ? last_operation(watch, assignment, of) : "";
    if (of.rule && is_among(applied, of.rule->wrong))
        reject_use(assignment->where, of,
                   formatted("joins the %s reducer '%s' with '%s'", of.rule->mode, of.name, applied));
    if (of.rule && !((stored.reducers | watch->out_of_sight) & of.bit) && !may_absorb(assignment, stored, of))
        reject_use(assignment->where, of, formatted("discards the earlier terms of '%s'", of.name));

    const kernel *in = watch->kernel;
    EACH(each, in->parameters)
        if (in->pattern == PITH_PATTERN_RANGE_ && (stored.reducers & set_of(in, each)) &&
            space_of(assignment->a->place) == IN_VIEWS)
            reject(assignment->where,
                   "this stores a part of the reducer '%s', which depends on how the device shares out the "
                   "terms; "
                   "PITH_SCAN gives each index the join of those before it",
                   each->name);
}

/* `if (x > *lowest) *lowest = x;` */
void check_guard(const reducer_watch *watch, const node *test)
{
    const node *compared = test->a,
               *then = test->b->kind == BLOCK && test->b->list.count == 1 ? test->b->list.all[0] : test->b;
    if (compared->kind != BINARY || compared->op < LESS || compared->op > AT_LEAST || then->kind != ASSIGN ||
        then->op || then->b->kind == CONSTANT)
        return;
    const target of = target_at(watch, then->a);
    if (!of.rule || !is_among(of.rule->mode, "MIN MAX") ||
        is_load_of(watch, compared->a, of) == is_load_of(watch, compared->b, of))
        return;
    const bool keeps_the_lower =
        (compared->op == LESS || compared->op == AT_MOST) == is_load_of(watch, compared->b, of);
    if (keeps_the_lower != is_among(of.rule->mode, "MIN"))
        reject_use(test->where, of,
                   formatted("keeps the %s value in the %s reducer '%s'",
                             keeps_the_lower ? "lower" : "higher", of.rule->mode, of.name));
}
