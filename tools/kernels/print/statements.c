/* Statements and functions. Each statement keeps the user's line, for debuggers, sanitizers and coverage. */
#include "print/printer.h"

#include <stdlib.h>

/* Nodes in a helper. Beside so many a call costs nothing, and copies of them can take minutes to compile. */
enum { MOST_INLINED = 16384 };

static const char *declared(printer *p, const variable *of)
{
    const int alignment = of->alignment > alignment_of(of->type) ? of->alignment : alignment_of(of->type);
    const char *spelt = type_name(p, of->type);
    return formatted(
        "%s %s%s", spelt, variable_name(p, of),
        alignment > natural_alignment(of->type) ? formatted(" __attribute__((aligned(%d)))", alignment) : "");
}

/* C++ lets no jump pass an initialiser. */
static void put_declaration(printer *p, FILE *out, const node *at)
{
    const char *head = declared(p, at->variable), *name = variable_name(p, at->variable);
    if (!at->a)
        fprintf(out, "%s;", head);
    else if (p->target != CUDA || !p->function->has_labels)
        fprintf(out, "%s = %s;", head, initialiser(p, at->a, false));
    else if (at->variable->type->kind != ARRAY)
        fprintf(out, "%s; %s = %s;", head, name, expression(p, at->a));
    else
        fprintf(out, "%s; { %s pith_first_ = %s; memcpy((void *)%s, (void *)pith_first_, sizeof %s); }", head,
                type_name(p, at->variable->type), initialiser(p, at->a, false), name, name);
}

/* Each compiler gets the hints that it knows. */
static void put_pragmas(const printer *p, FILE *out, const char *pragmas)
{
    if (pragmas && (starts_with(pragmas, "PITH_HINT_") || (is_gpu(p) && is_among(pragmas, "PITH_UNROLL")))) {
        fputs(pragmas, out);
        return;
    }
    char *rest = formatted("%s", pragmas ? pragmas : "");
    for (const char *line; (line = strtok_r(rest, "\n", &rest));) {
        const char *count = strstr(line, "unroll");
        count = count ? count + strlen("unroll") + strspn(count + strlen("unroll"), " (") : "";
        const long times = strtol(count, NULL, 10);
        if (is_gpu(p) && starts_with(line, "#pragma unroll")) {
            fprintf(out, times > 0 && times < 1 << 16 ? "\n#pragma unroll %ld\n" : "\n#pragma unroll\n",
                    times);
            return;
        }
        if (p->target == CPU &&
            (starts_with(line, "#pragma GCC unroll") || starts_with(line, "#pragma unroll")) && times > 0 &&
            times < 1 << 16) {
            fprintf(out, "\n#pragma GCC unroll %ld\n", times);
            return;
        }
    }
}

static void put_body(printer *p, FILE *out, const node *body)
{
    fputs(body->kind == BLOCK ? "" : " {", out);
    put_statement(p, out, body);
    fputs(body->kind == BLOCK ? "" : " }", out);
}

static void put_if(printer *p, FILE *out, const node *at)
{
    fprintf(out, "if (%s)", expression(p, at->a));
    put_body(p, out, at->b);
    fputs(at->c ? " else" : "", out);
    if (at->c)
        (at->c->kind == IF ? put_statement : put_body)(p, out, at->c);
}

static void put_loop(printer *p, FILE *out, const node *at)
{
    const char *test = at->a ? expression(p, at->a) : "", *step = at->c ? expression(p, at->c) : "";
    fputs(at->tracks ? " {" : "", out);
    declare_tracks(p, out, at);
    put_pragmas(p, out, at->text);
    fputs(line_of(at->where), out);
    fputs(at->is_postfix ? "do" : formatted("for (; %s; %s)", test, step), out);
    put_body(p, out, at->b);
    if (at->is_postfix)
        fprintf(out, "%swhile (%s);", line_of((at->a ? at->a : at)->where), test);
    fputs(at->tracks ? " }" : "", out);
}

void put_statement(printer *p, FILE *out, const node *at)
{
    if (at->kind != BLOCK && at->kind != LOOP)
        fputs(line_of(at->where), out);
    switch (at->kind) {
    case BLOCK:
        fputs(" {", out);
        EACH(each, at->list)
            put_statement(p, out, *each);
        fputs(" }", out);
        break;
    case DECLARE:
        put_declaration(p, out, at);
        break;
    case IF:
        put_if(p, out, at);
        break;
    case LOOP:
        put_loop(p, out, at);
        break;
    case SWITCH:
        fprintf(out, "switch ((%s)(%s))", type_name(p, at->a->type), expression(p, at->a));
        put_body(p, out, at->b);
        break;
    case CASE:
        fputs(at->a ? formatted("case %s:;", expression(p, at->a)) : "default:;", out);
        break;
    case LABEL:
    case GOTO:
        fprintf(out, at->kind == GOTO ? "goto %s;" : "%s:;", user_name(p, at->text));
        break;
    case BREAK:
    case CONTINUE:
        fputs(at->kind == BREAK ? "break;" : "continue;", out);
        break;
    case RETURN:
        fprintf(out, at->a && at->a->type->kind == VOID ? "{ %s; return; }" : "return %s;",
                at->a ? expression(p, at->a) : "");
        break;
    case COLLECTIVE:
        put_collective(p, out, at);
        break;
    default:
        fprintf(out, "%s;", expression(p, at));
    }
}

/* All but its name. C++ lets no function with a result run off its end. */
static const char *function_text(printer *p, const function *of)
{
    text rest;
    FILE *out = text_begin(&rest);
    const char *parameters = of->takes_context && is_gpu(p) ? context_parameters(p) : "";
    EACH(each, of->parameters)
        parameters = formatted("%s%s%s %s", parameters, *parameters ? ", " : "", type_name(p, (*each)->type),
                               variable_name(p, *each));
    fprintf(out, "(%s) {", *parameters ? parameters : "void");
    EACH(each, of->temporaries)
        fprintf(out, " %s;", declared(p, *each));
    const nodes body = of->body->list;
    EACH(each, body)
        put_statement(p, out, *each);
    if (p->target == CUDA && of->result->kind != VOID &&
        (body.count == 0 || body.all[body.count - 1]->kind != RETURN))
        fputs(" return {};", out);
    fprintf(out, "%s}\n", line_of(of->body->where->partner));
    return text_end(&rest);
}

/* A debugger knows a helper by its own name, unless the unit's headers may define that too. */
static const char *fresh_name(printer *p, const function *of)
{
    const char *role = of == p->kernel->body ? "body" : of->role;
    const char *own = role ? formatted("%s_%s_", text_of(of->name), role) : text_of(of->name),
               *key = formatted("name %s", own);
    if (p->target != CPU || of->name->in_library || of->name->in_system || of->name < p->file->first ||
        recall(p, key))
        return user_name(
            p, formatted("%s_%s%d_", text_of(of->name), p->target == CHECKED ? "checked" : "", ++p->names));
    return remember(p, key, own);
}

const char *function_name(printer *p, const function *of)
{
    const char *key = formatted("function %p %d %p", (const void *)of, p->target,
                                of->takes_context ? (const void *)p->kernel : NULL),
               *name = recall(p, key);
    if (name)
        return name;
    const function *outer = p->function;
    p->function = of;
    const char *result = type_name(p, of->result), *rest = function_text(p, of);
    p->function = outer;

    const char *whole = formatted("%s%s %s%s", line_of(of->name), text_of(of->name), result, rest);
    if (!(name = recall(p, whole))) {
        name = remember(p, whole, fresh_name(p, of));
        const char *kind = strstr(rest, "PITH_CHECK_") && p->target == CHECKED ? "PITH_CHECKED_FUNCTION_"
                           : of == p->kernel->body || of->role                 ? "PITH_BODY_FUNCTION_"
                           : of->weight > MOST_INLINED                         ? "PITH_LARGE_FUNCTION_"
                                                                               : "PITH_FUNCTION";
        fprintf(p->out, "%s%s %s %s%s", line_of(of->name), kind, result, name, rest);
    }
    return remember(p, key, name);
}
