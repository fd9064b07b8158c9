#include "print/doubles.h"

#include <string.h>

/* Such a compiler would quietly take it for a float, which changes results unless it is cast at once. */
static bool is_double_literal(const token *at)
{
    const char *digits = at->symbol->text;
    if (at->kind != NUMBER)
        return false;
    const bool is_real = strpbrk(digits, strpbrk(digits, "xX") ? "pP" : ".eE") != NULL;
    const token *before = at - 1 - is(at - 1, "-");
    return is_real && !strchr("fF", digits[strlen(digits) - 1]) &&
           !(is(before, ")") && is(before - 1, "float"));
}

static bool is_overloaded(const declaration *of)
{
    for (const token *at = of->tokens.first; of->function && at < of->function; ++at)
        if (is(at, "overloadable"))
            return true;
    return false;
}

/* A variable may be called `round` or `exp`, so only a call counts as the use of a function. */
static const token *find_reason(span tokens)
{
    const symbol *keyword = intern("double");
    for (const token *at = tokens.first; at < tokens.end; ++at) {
        const token *named = at->symbol->double_because;
        if (named && (at->symbol->is_function ? is_called(at) : !is_one_of(at - 1, ". ->")))
            return named->in_library ? at : named;
        if (at->symbol == keyword || is_double_literal(at))
            return at;
    }
    return NULL;
}

static void mark(const declaration *of, const token *reason)
{
    for (size_t k = 0; k < of->name_count; ++k) {
        of->names[k]->symbol->double_because = reason;
        of->names[k]->symbol->is_function = of->function != NULL;
    }
}

/* An overloaded name passes nothing on: only a caller that has a double can reach the overload for it. */
const token **find_doubles(declarations unit)
{
    const token **reasons = allocate(unit.count + 1, sizeof(const token *));
    for (size_t k = 0; k < unit.count; ++k)
        mark(&unit.all[k], NULL);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = 0; k < unit.count; ++k) {
            const declaration *each = &unit.all[k];
            if (!each->needed || reasons[k] || !(reasons[k] = find_reason(each->tokens)))
                continue;
            grew = true;
            if (!is_overloaded(each))
                mark(each, reasons[k]);
        }
    }
    return reasons;
}
