/* Initialisers. Whatever their braces and designators, the tree lists each aggregate's values in order. */
#include "parse/parser.h"

enum { MAX_LEVELS = 64, MAX_VALUES = 1 << 20 };

/* The path from the braces being read down to the next value. */
typedef struct {
    struct level {
        node *aggregate;
        long next;
    } levels[MAX_LEVELS], *top;
} cursor;

static long capacity(const type *of)
{
    return of->kind == RECORD ? (long)of->record->fields.count : of->length < 0 ? MAX_VALUES : of->length;
}

static const type *next_type(const cursor *at)
{
    const type *whole = at->top->aggregate->type;
    if (at->top->next < 0 || at->top->next >= capacity(whole) || at->top->next >= MAX_VALUES)
        reject(parser.at, "this initialiser has more values than its type, or than %d", MAX_VALUES);
    return whole->kind == ARRAY ? whole->of : whole->record->fields.all[at->top->next].type;
}

static bool is_union(const type *of)
{
    return of->kind == RECORD && of->record->is_union;
}

static node **next_slot(const cursor *at)
{
    nodes *list = &at->top->aggregate->list;
    const size_t next = (size_t)at->top->next;
    if (is_union(at->top->aggregate->type) && list->count != next + 1)
        *list = (nodes){0};
    while (list->count <= next)
        APPEND(*list, NULL);
    return &list->all[next];
}

static void enter(cursor *at)
{
    const type *inner = next_type(at);
    node **slot = next_slot(at);
    if (!is_aggregate(inner))
        reject(parser.at, "a designator here names a part of something that has none");
    if (!*slot || (*slot)->kind != AGGREGATE)
        *slot = NEW(node, AGGREGATE, parser.at, .type = inner);
    *++at->top = (struct level){*slot, 0};
}

static void advance(cursor *at)
{
    for (;; --at->top) {
        const type *whole = at->top->aggregate->type;
        at->top->next = is_union(whole) ? capacity(whole) : at->top->next + 1;
        if (at->top == at->levels || at->top->next < capacity(whole))
            return;
    }
}

static bool has_field(const field *in, const symbol *name)
{
    if (!in->name)
        EACH(each, in->type->record->fields)
            if (has_field(each, name))
                return true;
    return in->name && in->name->symbol == name;
}

static void designate_field(cursor *at, const token *name)
{
    const type *whole = at->top->aggregate->type;
    for (long k = 0; whole->kind == RECORD && k < capacity(whole); ++k) {
        const field *each = &whole->record->fields.all[k];
        if (!has_field(each, name->symbol))
            continue;
        at->top->next = k;
        if (!each->name) {
            enter(at);
            designate_field(at, name);
        }
        return;
    }
    reject(name, "there is no field '%s' here", text_of(name));
}

static void read_designators(cursor *at)
{
    at->top = at->levels;
    for (bool first = true; !take("="); first = false) {
        if (!first)
            enter(at);
        if (take(".")) {
            designate_field(at, expect_name());
        } else {
            expect("[");
            at->top->next = read_integer_constant("a designator");
            expect("]");
        }
    }
}

static bool is_whole(const node *given, const type *of)
{
    return given->kind == TEXT && of->kind == ARRAY
               ? of->of->kind == INTEGER && of->of->bytes == 1
               : !is_aggregate(of) || (of->kind == RECORD && are_compatible(given->type, of));
}

static node *as_value(node *given, const type *of)
{
    if (given->kind != TEXT || of->kind != ARRAY || !is_whole(given, of))
        return converted(given, of);
    node *made = NEW(node, AGGREGATE, given->where, .type = of);
    for (long k = 0; k < given->type->length && k < capacity(of); ++k)
        APPEND(made->list, cast(constant_of(given->where, &int_type, (unsigned char)given->text[k]), of->of));
    return made;
}

static node *read_value(const type *of)
{
    const token *brace = parser.at;
    if (!take("{"))
        return as_value(read_assignment(), of);
    if (!is_aggregate(of) || (parser.at->kind == STRING && of->kind == ARRAY && of->of->kind == INTEGER)) {
        node *only = is(parser.at, "}") ? cast(constant_of(brace, &int_type, 0), of) : read_value(of);
        take(",");
        expect("}");
        return only;
    }
    cursor at = {{{NEW(node, AGGREGATE, brace, .type = of), 0}}, at.levels};
    while (!take("}")) {
        if (is_one_of(parser.at, ". ["))
            read_designators(&at);
        node *given = is(parser.at, "{") ? NULL : read_assignment();
        while (given && !is_whole(given, next_type(&at)))
            enter(&at);
        given = given ? as_value(given, next_type(&at)) : read_value(next_type(&at));
        *next_slot(&at) = given;
        advance(&at);
        if (!is(parser.at, "}"))
            expect(",");
    }
    return at.levels[0].aggregate;
}

static node *finish_all(node *read)
{
    if (!read || read->kind != AGGREGATE)
        return read;
    EACH(each, read->list)
        finish_all(*each);
    return finished(read);
}

node *read_initialiser(const type **of)
{
    const token *where = parser.at;
    if (refusal_of(*of) || size_of((*of)->kind == ARRAY ? (*of)->of : *of) < 0)
        reject(where, "%s", refusal_of(*of) ? refusal_of(*of) : "the size of this type is not known");
    node *read = finish_all(read_value(*of));
    if ((*of)->kind == ARRAY && (*of)->length < 0)
        read->type = *of = array_of((*of)->of, (long)read->list.count);
    if (refusal_of(*of))
        reject(where, "%s", refusal_of(*of));
    return read;
}
