#include "base/declarations.h"

static bool can_be_declared(const token *at)
{
    return at->kind == WORD &&
           !is_one_of(
               at, "__attribute__ __align__ _Alignas alignas _Static_assert static_assert "
                   "struct union enum void char short int long float double signed "
                   "unsigned const volatile typeof __typeof __typeof__ asm __asm __asm__ __attribute _Atomic "
                   "static inline extern typedef _Bool __extension__");
}

static void add_name(declaration *to, const token *name)
{
    to->names = extend(to->names, to->name_count, sizeof(const token *));
    to->names[to->name_count++] = name;
}

/* The opening brace of the body of the struct, union or enum whose keyword is `at`, or NULL. */
static const token *type_body(const token *at)
{
    if (!is_one_of(at, "struct union enum"))
        return NULL;
    ++at;
    while (is(at, "__attribute__"))
        at = skip(at + 1);
    at += at->kind == WORD;
    if (is(at, ":")) /* an enum's type */
        for (++at; at->kind == WORD;)
            ++at;
    return is(at, "{") ? at : NULL;
}

/* Tags and enumerators are visible outside the braces that hold them. */
static void add_nested_names(declaration *to)
{
    for (const token *at = to->tokens.first; at < to->tokens.end; ++at) {
        const token *body = type_body(at);
        if (!body)
            continue;
        for (const token *tag = at + 1; tag < body && !is(tag, ":"); tag = skip(tag))
            if (can_be_declared(tag))
                add_name(to, tag);
        for (span list = inside(body); is(at, "enum") && list.first < list.end;)
            add_name(to, next_item(&list).first);
    }
}

static declaration read_declaration(const token *first, const token *end)
{
    declaration read = {.tokens = {first, first}};
    bool in_initialiser = false, is_type = false;
    const token *at = first;
    for (; at < end && !is(at, ";") && !read.body; at = skip(at)) {
        if (is_one_of(at, "= ,")) {
            in_initialiser = is(at, "=");
        } else if (in_initialiser) {
            continue;
        } else if (is(at, "{") && read.function) {
            read.body = at;
        } else if (is(at, "(") && !read.function && !is(at - 1, "__attribute__") &&
                   (is(at + 1, "*") || is_one_of(skip(at), "( ["))) {
            const token *name = at + 1; /* of a declarator in parentheses */
            while (is_one_of(name, "( * const volatile restrict __restrict"))
                ++name;
            add_name(&read, name);
            read.function = is(name + 1, "(") || (name == at + 1 && is(skip(at), "(")) ? name : NULL;
        } else if (can_be_declared(at) && is_one_of(at + 1, "; , = [ ( __attribute__ __asm__") &&
                   !(is(at + 1, "(") && (is(at + 2, "*") || is_one_of(skip(at + 1), "( [")))) {
            add_name(&read, at);
            read.function = is(at + 1, "(") ? at : read.function;
        }
        is_type |= is(at, "typedef");
    }
    read.tokens.end = at + (at < end && !read.body);
    read.function = is_type && !read.body ? NULL : read.function;
    if (read.function) {
        read.name_count = 0;
        add_name(&read, read.function);
    } else {
        add_nested_names(&read);
    }
    return read;
}

declarations split_declarations(span file)
{
    declarations list = {0};
    for (const token *at = file.first; at < file.end;) {
        list.all = extend(list.all, list.count, sizeof *list.all);
        list.all[list.count] = read_declaration(at, file.end);
        at = list.all[list.count++].tokens.end;
    }
    return list;
}

static bool is_field(const token *at)
{
    return is_one_of(at - 1, ". ->");
}

bool is_called(const token *at)
{
    return at->kind == WORD && is(at + 1, "(") && !is_field(at);
}

static void mark_names(span tokens, unsigned search)
{
    for (const token *at = tokens.first; at < tokens.end; ++at)
        if (at->kind == WORD && !is_field(at))
            at->symbol->needed_in = search;
}

void mark_needed(declarations file, const span *roots, size_t root_count)
{
    static unsigned search;
    ++search;
    for (size_t k = 0; k < root_count; ++k)
        mark_names(roots[k], search);
    for (size_t k = 0; k < file.count; ++k)
        file.all[k].needed = false;

    /* C declares before use, so going backwards nearly always finishes in one pass. */
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = file.count; k-- > 0;) {
            declaration *candidate = &file.all[k];
            for (size_t n = 0; n < candidate->name_count && !candidate->needed; ++n) {
                if (candidate->names[n]->symbol->needed_in == search) {
                    candidate->needed = grew = true;
                    mark_names(candidate->tokens, search);
                }
            }
        }
    }
}
