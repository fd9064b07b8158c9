#include "traits.h"

#include <stdlib.h>
#include <string.h>

enum { LIGHT_TOKENS = 64, WIDEST_PACE = 64 };

typedef struct {
    const char *view, *index;
    const token *last; /* a scan's flag, or NULL */
} names;

static int count_of(span tokens, const char *spellings)
{
    int count = 0;
    for (const token *at = tokens.first; at < tokens.end; ++at)
        count += is_one_of(at, spellings);
    return count;
}

/* 1 if `at` begins view[index], view[index + ...] or view[index - ...]; n if n * stands before the index;
 * else 0. */
static int pace_at(const token *at, const names *of)
{
    if (!is(at, of->view) || is_one_of(at - 1, ". ->") || !is(at + 1, "["))
        return 0;
    const bool scaled = at[2].kind == NUMBER && is(at + 3, "*");
    const long pace = scaled ? strtol(at[2].symbol->text, NULL, 0) : 1;
    const token *index = at + (scaled ? 4 : 2);
    return is(index, of->index) && is_one_of(index + 1, "] + -") && pace <= WIDEST_PACE ? (int)pace : 0;
}

static bool is_literal(const token *brace)
{
    return is(brace - 1, ")") && opens_literal(brace[-1].partner);
}

/* Up to the next ';' or the end of a block, outside brackets. An `else` begins another one. */
static span next_statement(span *body)
{
    span statement = {body->first, body->first};
    for (bool ended = false; !ended && statement.end < body->end; statement.end = skip(statement.end))
        ended = is(statement.end, ";") || (is(statement.end, "{") && !is_literal(statement.end));
    body->first = statement.end;
    return statement;
}

/* The part of a statement that runs whenever it is reached. A scan's writing pass counts as certain. */
static span certain_part(span statement, const names *of)
{
    const token *at = statement.first;
    if (of->last && is(at, "if") && at[2].symbol == of->last->symbol && is(at + 3, ")"))
        at += 4;
    if (is_one_of(at, "if switch while"))
        return (span){at + 1, skip(at + 1)};
    const bool controlled = at->kind == PRAGMA || is_one_of(at, "else for do { PITH_UNROLL");
    return (span){at, controlled ? at : statement.end};
}

/* Whether view[index] itself is read or written, before any operator that might skip it. */
static bool touches_own_element(span certain, const names *of)
{
    for (const token *at = certain.first; at < certain.end; ++at) {
        if (is_one_of(at, "? && || & sizeof alignof _Alignof"))
            break;
        if (pace_at(at, of) && is(at + 2, of->index) && is(at + 3, "]"))
            return true;
    }
    return false;
}

/* Only the body's outermost statements are read, since there the index cannot be hidden by another name. */
static void find_access(const kernel *in, parameter *view)
{
    const token *index = in->source->function + 4; /* PITH_FOR ( name , index */
    const names of = {view->name, index->symbol->text, in->pattern == PITH_PATTERN_SCAN_ ? index + 2 : NULL};
    const span body = inside(in->source->body);
    bool may_have_left = false;
    int stores = 0;
    for (span rest = body; rest.first < rest.end && !may_have_left;) {
        const span statement = next_statement(&rest), certain = certain_part(statement, &of);
        for (const token *at = certain.first; at < certain.end && !view->pace; ++at)
            view->pace = pace_at(at, &of);
        view->at_index |= !is(statement.first, "while") && touches_own_element(certain, &of);
        stores += pace_at(certain.first, &of) && is(certain.first + 3, "]") && is(certain.first + 4, "=");
        may_have_left = count_of(statement, "return goto") > 0;
    }
    view->overwritten =
        stores > 0 && stores == count_of(body, view->name) && !view->aliased && !may_have_left;
}

/* Adds a body or a helper to what is known of the kernel, and returns its length. */
static long weigh(kernel *of, span tokens, declarations survey)
{
    static const char cheap[] =
        "if return sizeof fabs fabsf fma fmaf pith_add pith_sub pith_min pith_max pith_abs";
    static const char in_libmvec[] = "sin sinf cos cosf tan tanf pow asinh asinhf acosh acoshf atanh atanhf "
                                     "cbrt cbrtf erf erff erfc erfcf";
    of->calls_libmvec |= count_of(tokens, in_libmvec) > 0;
    for (const token *at = tokens.first; at < tokens.end; ++at) {
        of->has_atomics |= strncmp(at->symbol->text, "pith_atomic_", 12) == 0;
        if (at->kind != WORD || !is(at + 1, "(") || is_one_of(at, cheap))
            continue;
        bool is_helper = false;
        for (const declaration *each = survey.all; each < survey.all + survey.count; ++each)
            is_helper |=
                each->function && !each->function->in_dialect && each->function->symbol == at->symbol;
        of->light &= is_helper;
    }
    return tokens.end - tokens.first;
}

void find_traits(declarations survey, kernel *of)
{
    const span body = inside(of->source->body);
    of->light = true;
    long length = weigh(of, body, survey);
    mark_needed(survey, &body, 1);
    for (const declaration *each = survey.all; each < survey.all + survey.count; ++each)
        if (each->needed && each->body)
            length += weigh(of, inside(each->body), survey);
    of->light &= length <= LIGHT_TOKENS;

    if (of->rank == 1 && of->pattern != PITH_PATTERN_TEAM_)
        for (parameter *each = of->parameters; each < of->parameters + of->parameter_count; ++each)
            if (is_view(each) && !each->rank)
                find_access(of, each);
}
