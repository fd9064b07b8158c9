/* Declarations of variables, typedefs and functions. */
#include "parse/parser.h"

static const char *tests = "";

void note_layout(const char *name, const type *of, const token *where)
{
    if (of->kind != RECORD || !of->record->is_complete || refusal_of(of) || where->in_library)
        return;
    const char *holds =
        formatted("sizeof(%s) == %ld && __alignof__(%s) == %d", name, size_of(of), name, alignment_of(of));
    tests = formatted(
        "%s#line %d \"%s\"\n_Static_assert(%s, \"a flag, attribute or pragma that Pith does not know "
        "changes the layout of %s; leave it out\");\n",
        tests, where->line, where->file, holds, name);
}

const char *layout_tests(void)
{
    const char *so_far = tests;
    tests = "";
    return so_far;
}

static void declare_typedef(declarator read)
{
    type *named = memcpy(allocate(1, sizeof *named), read.type, sizeof *named);
    named->may_alias |= read.attributes.may_alias;
    named->alignment = read.attributes.alignment ? read.attributes.alignment : named->alignment;
    bind_name(read.name, (binding){.type = named});
    find_definition(named);
    if (!parser.function)
        note_layout(text_of(read.name), named, read.name);
}

static bool require_constant(node *part, void *context)
{
    const variable *table = context;
    if (part->kind != CONSTANT && part->kind != AGGREGATE)
        reject(part->where, "the values of '%s' must be constants", text_of(table->name));
    return true;
}

static void skip_initialiser(void)
{
    while (!is_one_of(parser.at, ", ; }") && parser.at->kind != BOUNDARY)
        parser.at = skip(parser.at);
}

/* One at file scope, or static in a function. */
static void declare_static(declarator read)
{
    const binding *earlier = parser.function ? NULL : look_up(read.name->symbol);
    variable *made =
        NEW(variable, read.name, read.type, .alignment = read.attributes.alignment, .is_table = true);
    if (!read.type->is_const || !is(parser.at, "="))
        made->refusal = "it must be static const, with its value in sight, or else a parameter";
    else if (has_pointers(read.type))
        made->refusal = "it holds a pointer, which means nothing on another device; store an index";
    if (made->refusal && parser.function)
        reject(read.name, "kernels cannot use the static or extern variable '%s': %s", text_of(read.name),
               made->refusal);
    if (!made->refusal || !earlier)
        bind_name(read.name, (binding){.variable = made});
    if (made->refusal || refusal_of(read.type)) {
        skip_initialiser();
        return;
    }
    expect("=");
    node *initial = read_initialiser(&made->type);
    visit_nodes(initial, require_constant, made);
    made->initial = initial;
}

static node *declare_local(declarator read)
{
    variable *made = declare_variable(read.name, read.type);
    made->alignment = read.attributes.alignment;
    if (refusal_of(read.type))
        reject(read.name, "%s", refusal_of(read.type));
    node *initial = take("=") ? read_initialiser(&made->type) : NULL;
    if (size_of(made->type) < 0)
        reject(read.name, "the size of '%s' is not known", text_of(read.name));
    if (initial)
        note_address(made, initial);
    if (initial && initial->kind == CONSTANT && made->type->is_const && !made->type->is_volatile)
        made->initial = initial;
    return NODE(DECLARE, read.name, .a = initial, .variable = made);
}

void read_declaration(nodes *statements)
{
    if (read_static_assertion())
        return;
    const specifiers base = read_specifiers();
    while (!take(";")) {
        const declarator read = read_declarator(base, false);
        if (!read.name)
            expect_name();
        else if (base.is_typedef)
            declare_typedef(read);
        else if (read.type->kind == FUNCTION && is(parser.at, "{"))
            reject(read.name, "kernels cannot use nested functions: put '%s' at file scope",
                   text_of(read.name));
        else if (read.type->kind != FUNCTION && (!statements || base.is_static || base.is_extern))
            declare_static(read);
        else if (read.type->kind != FUNCTION)
            APPEND(*statements, declare_local(read));
        if (!is(parser.at, ";") && !take(","))
            expect(";");
    }
}

/* ---- Functions ---- */

/* A helper that takes a pointer is read anew for each call. */
enum { MAX_INSTANCES = 50000 };
static int instances; /* in the kernel that is being read */

static struct parser open_function(const token *name, const type *result)
{
    const struct parser outer = parser;
    parser = (struct parser){.at = outer.at, .function = NEW(function, name, .result = result)};
    return outer;
}

struct parser open_kernel(const token *name)
{
    instances = 0;
    return open_function(name, &void_type);
}

function *close_function(const token *body, struct parser outer)
{
    function *made = parser.function;
    if (body) {
        parser.at = body;
        made->body = read_block();
        made->weight = made->body->weight;
        made->depth = made->body->depth;
        check_jumps();
    }
    parser = outer;
    return made;
}

static void read_parameters(const token *opening)
{
    parser.at = opening + 1 + (is(opening + 1, "void") && is(opening + 2, ")"));
    while (!take(")")) {
        const token *first = parser.at;
        if (is(first, "..."))
            reject(first, "kernels cannot call a helper with '...': give it a fixed number of parameters");
        const declarator read = read_declarator(read_specifiers(), true);
        if (refusal_of(read.type) || size_of(read.type) < 0)
            reject(first, "%s",
                   refusal_of(read.type) ? refusal_of(read.type) : "this parameter's size is not known");
        variable *made = declare_variable(read.name, read.type);
        parser.function->temporaries.count = 0; /* one without a name is no temporary */
        APPEND(parser.function->parameters, made);
        if (!is(parser.at, ")"))
            expect(",");
    }
}

function *instantiate(helper *called, const token *call)
{
    const declaration *source = called->source;
    const bool needs_body = !parser.is_unevaluated;
    if (called->shared)
        return called->shared;
    if (called->is_open && needs_body)
        reject(call, "kernels cannot use recursion, and this call leads back to '%s'; write a loop",
               text_of(call));
    if (++instances > MAX_INSTANCES)
        reject(call, "with its helpers inlined, a kernel has more than %d calls; use loops", MAX_INSTANCES);

    descend();
    const struct parser outer = parser;
    parser = (struct parser){.at = source->tokens.first};
    const declarator read = read_declarator(read_specifiers(), false);
    if (read.type->kind != FUNCTION || !read.parameters)
        reject(source->function, "expected a function");
    open_function(source->function, unqualified(read.type->of));
    read_parameters(read.parameters);

    const bool was_open = called->is_open;
    called->is_open = true;
    function *made = close_function(needs_body ? source->body : NULL, outer);
    called->is_open = was_open;
    ascend();

    bool can_share = needs_body && !has_pointers(made->result);
    EACH(each, made->parameters)
        can_share &= !has_pointers((*each)->type);
    called->shared = can_share ? made : NULL;
    return made;
}
