/* printf. CUDA and OpenCL each lack some of C's conversions, so a call keeps only what both have. */
#include "parse/parser.h"

enum { MAX_ARGUMENTS = 32 }; /* CUDA's limit */

static node *argument_for(const token *where, node *given, const char *size, char conversion)
{
    if (conversion == 's' && given->kind == TEXT)
        return given;
    given = value_of(given);
    const type *of = given->type;
    if (strchr("sp", conversion) && of->kind == POINTER)
        return given;
    if (strchr("eEfFgGaA", conversion) && of->kind == REAL)
        return given;
    if (!strchr("cdiouxX", conversion) || !is_integer(of))
        reject(where, "the argument for %%%s%c of printf has the wrong type", size, conversion);
    const int bytes = is_among(size, "hh") ? 1 : is_among(size, "h") ? 2 : *size ? 8 : 4;
    return unary(where, NO_OPERATOR, cast(given, integer_type(bytes, !strchr("cdi", conversion))));
}

void make_printf_portable(node *call)
{
    const token *where = call->where;
    const node *format = call->list.all[0];
    if (format->kind != TEXT)
        reject(where, "the format of printf must be a literal");
    char *portable = allocate(strlen(format->text) + 1, 1), *to = portable;
    size_t used = 1;
    for (const char *at = format->text; *at;) {
        if ((*to++ = *at++) != '%' || (*at == '%' && (*to++ = *at++)))
            continue;
        const size_t options = strspn(at, "-+ #0123456789."), letters = strspn(at + options, "hljzt");
        const char *size = formatted("%.*s", (int)letters, at + options), conversion = at[options + letters];
        if (!conversion || !strchr("cdiouxXeEfFgGaAsp", conversion))
            reject(where, "a GPU's printf lacks %%%.*s; use a plain conversion with a constant width",
                   (int)(options + letters + 1), at);
        if (used == call->list.count || used > MAX_ARGUMENTS)
            reject(where, "printf needs an argument for each conversion, and takes at most %d",
                   MAX_ARGUMENTS);
        node *given = call->list.all[used] = argument_for(where, call->list.all[used], size, conversion);
        to = mempcpy(to, at, options);
        if (given->type->kind == INTEGER && given->type->bytes == 8)
            *to++ = 'l';
        *to++ = conversion;
        at += options + letters + 1;
        ++used;
    }
    for (; used < call->list.count; ++used)
        call->list.all[used] = value_of(call->list.all[used]);
    call->list.all[0] =
        NODE(TEXT, where, array_of(character_type(), to - portable + 1), format->place, .text = portable);
}
