/* Statements, and where jumps may go. */
#include "parse/parser.h"

static const node *innermost_collective(void)
{
    const enclosure *each = parser.around;
    while (each && each->statement->kind != COLLECTIVE)
        each = each->outer;
    return each ? each->statement : NULL;
}

node *read_enclosed(node *statement)
{
    const enclosure own = {parser.around, statement};
    parser.around = &own;
    node *body = read_statement();
    parser.around = own.outer;
    return body;
}

/* ---- Jumps ---- */

static node *read_break_or_continue(const token *where)
{
    const bool breaks = is(where, "break");
    const enclosure *target = parser.around;
    while (target && !breaks && target->statement->kind == SWITCH)
        target = target->outer;
    if (!target && breaks)
        reject(where, "an iteration cannot stop the others; 'return' ends this one, and a MIN reducer finds "
                      "the first index");
    if (!target)
        reject(where, "'continue' is in no loop; the body is one iteration, which 'return' ends");
    const collective *shared = target->statement->collective;
    if (shared && shared->kind == SINGLE)
        reject(where, "this '%s' would leave %s on one thread alone; use 'if'", text_of(where),
               text_of(target->statement->where));
    if (shared && breaks)
        reject(where,
               "'break' cannot leave %s, whose iterations run at once; skip them with 'continue', or shorten "
               "the range",
               text_of(target->statement->where));
    expect(";");
    return NODE(breaks ? BREAK : CONTINUE, .where = where);
}

static node *read_return(const token *where)
{
    for (const enclosure *each = parser.around; each; each = each->outer)
        if (each->statement->collective && each->statement->collective->kind != SINGLE)
            reject(where, "'return' cannot leave %s, whose iterations run at once; use 'continue'",
                   text_of(each->statement->where));
    const type *wanted = parser.function->result;
    node *value = is(parser.at, ";") ? NULL : read_expression();
    expect(";");
    if (value && wanted->kind == VOID && value->type->kind != VOID)
        reject(where, "a kernel, like a void helper, returns no value; write to a view or to a reducer");
    if (!value && wanted->kind != VOID)
        reject(where, "'%s' must return a value", text_of(parser.function->name));
    return NODE(RETURN, where, .a = value && wanted->kind != VOID ? converted(value, wanted) : value);
}

static node *note_jump(node_kind kind, const token *name)
{
    node *made = NODE(kind, name, .text = text_of(name));
    parser.function->has_labels = parser.function->has_goto = true;
    APPEND(parser.jumps, {made, innermost_collective()});
    return made;
}

void check_jumps(void)
{
    EACH(from, parser.jumps) {
        if (from->statement->kind == LABEL)
            continue;
        const jump *to = NULL;
        EACH(each, parser.jumps)
            to = each->statement->kind == LABEL && each->statement->text == from->statement->text ? each : to;
        if (!to)
            reject(from->statement->where, "there is no label '%s'", from->statement->text);
        if (to->within != from->within)
            reject(from->statement->where, "'goto' cannot enter or leave %s",
                   text_of((from->within ? from->within : to->within)->where));
    }
}

static node *read_case(const token *where)
{
    const enclosure *owner = parser.around;
    while (owner && owner->statement->kind == LOOP)
        owner = owner->outer;
    if (!owner || owner->statement->kind != SWITCH)
        reject(where, "this '%s' is in no switch, or would enter one of Pith's loops", text_of(where));
    node *value = NULL;
    if (is(where, "case"))
        value = cast(constant_of(where, &long_type, (uint64_t)read_integer_constant("a case")),
                     owner->statement->a->type);
    expect(":");
    parser.function->has_labels = true;
    return NODE(CASE, where, .a = value);
}

/* NULL if none stands here. */
static node *read_label(void)
{
    const token *first = parser.at;
    if (take("case") || take("default"))
        return read_case(first);
    if (first->kind != WORD || !is(first + 1, ":"))
        return NULL;
    parser.at += 2;
    return note_jump(LABEL, first);
}

/* ---- Control ---- */

static node *read_condition(void)
{
    expect("(");
    node *test = truth_of(read_expression());
    expect(")");
    return test;
}

static node *as_statement(node *expression)
{
    return expression->type->kind == VOID ? expression : value_of(expression);
}

static bool find_label(node *part, void *context)
{
    *(bool *)context |= part->kind == LABEL || part->kind == CASE;
    return !part->type;
}

static node *read_if(const token *where)
{
    node *test = read_condition(), *first = read_statement();
    node *second = take("else") ? read_statement() : NULL;
    bool has_label = false;
    if (test->kind == CONSTANT)
        visit_nodes(test->value.bits ? second : first, find_label, &has_label);
    if (test->kind != CONSTANT || has_label)
        return NODE(IF, where, .a = test, .b = first, .c = second);
    return test->value.bits ? first : second ? second : NODE(BLOCK, .where = where);
}

/* It is a block of the first clause and the loop. */
static node *read_for(const token *where, node *loop)
{
    const block_mark mark = open_block();
    node *block = NEW(node, BLOCK, .where = where);
    expect("(");
    if (begins_type(parser.at)) {
        read_declaration(&block->list);
    } else if (!take(";")) {
        APPEND(block->list, as_statement(read_expression()));
        expect(";");
    }
    loop->a = is(parser.at, ";") ? NULL : truth_of(read_expression());
    expect(";");
    loop->c = is(parser.at, ")") ? NULL : as_statement(read_expression());
    expect(")");
    loop->b = read_enclosed(loop);
    APPEND(block->list, finished(loop));
    close_block(mark);
    return finished(block);
}

static node *read_loop(const token *where, const char *pragmas)
{
    node *loop = NEW(node, LOOP, where, .text = pragmas, .is_postfix = is(where, "do"));
    if (is(where, "for"))
        return read_for(where, loop);
    if (!loop->is_postfix)
        loop->a = read_condition();
    loop->b = read_enclosed(loop);
    if (loop->is_postfix) {
        expect("while");
        loop->a = read_condition();
        expect(";");
    }
    return finished(loop);
}

static node *read_switch(const token *where)
{
    expect("(");
    node *made = NEW(node, SWITCH, where, .a = unary(where, NO_OPERATOR, read_expression()));
    if (!is_integer(made->a->type))
        reject(where, "a switch needs an integer");
    expect(")");
    made->b = read_enclosed(made);
    return finished(made);
}

/* ---- Blocks ---- */

static void check_pragmas(const token *at)
{
    if (at->pragmas && (strstr(at->pragmas, "#pragma omp") || strstr(at->pragmas, "#pragma acc")))
        reject(at,
               "'#pragma %s' has no effect in a kernel, which is parallel already; for a shared update use "
               "pith_atomic_add or a reducer",
               strstr(at->pragmas, "#pragma omp") ? "omp" : "acc");
}

static bool begins_declaration(const token *at)
{
    const bool is_only_an_attribute = is(at, "__attribute__") && is(skip(at + 1), ";");
    return !is_only_an_attribute && (begins_type(at) || is_one_of(at, "_Static_assert static_assert"));
}

node *read_block(void)
{
    node *block = NEW(node, BLOCK, .where = expect("{"));
    const block_mark mark = open_block();
    for (check_pragmas(parser.at); !take("}"); check_pragmas(parser.at)) {
        node *label = read_label();
        if (!label && begins_declaration(parser.at))
            read_declaration(&block->list);
        else
            APPEND(block->list, label ? label : read_statement());
    }
    close_block(mark);
    return finished(block);
}

static node *read_unlabelled(void)
{
    const char *pragmas = parser.at->pragmas;
    check_pragmas(parser.at);
    if (take("PITH_UNROLL"))
        pragmas = "PITH_UNROLL";
    if (is(parser.at, "__attribute__") && is(parser.at + 1, "("))
        parser.at = skip(parser.at + 1);
    if (is(parser.at, "[") && is(parser.at + 1, "["))
        parser.at = skip(parser.at);

    const token *first = parser.at;
    node *made = read_collective();
    if (made)
        return made;
    if (is(first, "{"))
        return read_block();
    if (take(";"))
        return NODE(BLOCK, .where = first);
    if (take("if"))
        return read_if(first);
    if (take("for") || take("while") || take("do"))
        return read_loop(first, pragmas);
    if (take("switch"))
        return read_switch(first);
    if (take("break") || take("continue"))
        return read_break_or_continue(first);
    if (take("return"))
        return read_return(first);
    made = take("goto") ? note_jump(GOTO, expect_name()) : as_statement(read_expression());
    expect(";");
    return made;
}

node *read_statement(void)
{
    descend();
    node *label = read_label(), *made = label ? NEW(node, BLOCK, .where = label->where) : read_unlabelled();
    if (label) {
        APPEND(made->list, label);
        APPEND(made->list, read_statement());
        finished(made);
    }
    ascend();
    return made;
}
