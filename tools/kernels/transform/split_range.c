/* One walk follows each integer and pointer as a polynomial, and writes every subscript out in full. Where a
 * value is linear only in the interior of the range, the walk assumes that. A wrong guess at where the
 * interior lies costs speed alone, since the body as written runs everywhere else. */
#include "transform/passes.h"

enum {
    NEAR_EDGE = 32,     /* an index is expected to be above a constant up to this, and below a larger one */
    LIGHT_LEAF = 16,    /* nodes of an expression that may be worked out again wherever it is needed */
    HEAVY_OFFSET = 600, /* and of a subscript that is better left as it is */
};

typedef enum { EXPECT_FALSE = -1, EXPECT_EITHER, EXPECT_TRUE, LEAVE_OPEN } expectation;

typedef struct {
    node *tree;
    const polynomial *sum; /* its value, or a pointer's distance from `base`; see `may_wrap` */
    node *base;
    const polynomial *margin; /* at least zero if the value is true */
} known;

typedef struct {
    const variable *of;
    known value;
    variables needs;
} binding;

typedef LIST(binding) bindings;

typedef struct {
    interior *in;
    splitting wanted;
    bindings bound;
    variables addressed;
    remarks *told;
} walker;

static known simplify(walker *w, node *at, expectation expected);

static node *simplified(node *at, void *context)
{
    return simplify(context, at, EXPECT_EITHER).tree;
}

/* ---- Values ---- */

static known constant(const node *at, int64_t value)
{
    node *made = make_integer(at->where, at->type, value);
    const polynomial *sum = number((int64_t)made->value.bits);
    return (known){made, .sum = at->type->is_unsigned && (int64_t)made->value.bits < 0 ? wrapping(sum) : sum};
}

/* An atom, at worst. */
static const polynomial *sum_of(const walker *w, known x)
{
    if (x.sum || x.tree->type->kind != INTEGER || x.tree->is_impure)
        return x.sum;
    const polynomial *own = leaf_for(w->in, x.tree);
    return x.tree->type->is_unsigned && x.tree->type->bytes == 8 ? wrapping(own) : own;
}

static known from_sum(const walker *w, const node *at, const polynomial *sum)
{
    return (known){make_cast(tree_of(w->in, sum, at->where), at->type), .sum = sum};
}

/* Whether it changes from one iteration to the next in a way that this device gains from knowing. */
static bool moves(const walker *w, const polynomial *sum)
{
    const unsigned kinds = dependence_of(w->in, sum);
    return w->wanted != NO_SPLIT && !(kinds & UNKNOWN) &&
           (kinds & (w->wanted == SPLIT_ROWS ? LANE : LANE | OTHER_INDEX));
}

/* `sum` is right modulo the size of the type. This gives it right outright, or NULL. */
static const polynomial *exact(const walker *w, const polynomial *sum, const type *of)
{
    if (!sum || !sum->may_wrap)
        return sum;
    polynomial *plain = memcpy(allocate(1, sizeof *sum), sum, sizeof *sum);
    plain->may_wrap = false;
    const unsigned kinds = dependence_of(w->in, sum);
    if (kinds == ANY_ARGUMENT && (of->bytes < 8 || !of->is_unsigned))
        return known_leaf_for(w->in, make_cast(tree_of(w->in, sum, w->in->kernel->where), of));
    const int bits = of->bytes == 8 ? 58 : 8 * of->bytes - !of->is_unsigned;
    const int64_t end = (int64_t)1 << bits;
    const bool fits = w->wanted != NO_SPLIT && of->bytes >= 4 && !(kinds & UNKNOWN) &&
                      assume(w->in, plus(plain, number(of->is_unsigned ? 0 : end))) &&
                      assume(w->in, minus(number(end - 1), plain));
    return fits ? plain : NULL;
}

static const polynomial *exact_sum(const walker *w, known x)
{
    const polynomial *sum = exact(w, sum_of(w, x), x.tree->type);
    return sum || x.tree->type->bytes == 8 ? sum : sum_of(w, (known){.tree = x.tree});
}

/* Right modulo 2^64. */
static const polynomial *wide_sum(const walker *w, known x)
{
    return x.tree->type->bytes == 8 ? sum_of(w, x) : exact_sum(w, x);
}

static known conversion(walker *w, node *at, expectation expected)
{
    const known x = simplify(w, at->a, expected);
    const type *from = at->a->type, *to = at->type;
    known made = {remade(at, x.tree, NULL, NULL), .margin = x.margin};
    if (x.tree->kind == CONSTANT && is_integer(from) && is_integer(to))
        return constant(at, (int64_t)make_cast(x.tree, to)->value.bits);
    if (from->kind != INTEGER || to->kind != INTEGER)
        return made;
    const bool keeps_every_value = from->is_unsigned == to->is_unsigned
                                       ? to->bytes >= from->bytes
                                       : from->is_unsigned && to->bytes > from->bytes;
    made.sum = to->bytes > from->bytes ? exact_sum(w, x) : sum_of(w, x);
    made.sum = keeps_every_value ? made.sum : wrapping(made.sum);
    if (!to->is_unsigned && to->bytes < 8)
        made.sum = exact(w, made.sum, to);
    return made;
}

/* ---- What is linear only in the interior ---- */

/* Whether `mover` is expected to be the greater of the two. */
static bool is_greater(const polynomial *other)
{
    int64_t constant;
    return is_constant(other, &constant) && constant <= NEAR_EDGE;
}

static known comparison(walker *w, node *at, known a, known b, expectation expected)
{
    const operation op = at->op;
    known made = {.tree = remade(at, a.tree, b.tree, NULL)};
    const bool may_matter =
        !((dependence_of(w->in, sum_of(w, a)) | dependence_of(w->in, sum_of(w, b))) & UNKNOWN);
    if (!may_matter && expected != LEAVE_OPEN)
        return made;
    const polynomial *x = exact_sum(w, a), *y = exact_sum(w, b);
    const polynomial *above = minus(x, y), *below = minus(y, x), *one = number(1);
    const bool is_equality = op == EQUAL || op == UNEQUAL;
    const polynomial *ahead = op == LESS || op == AT_MOST ? below : above;
    const polynomial *margin = op == LESS || op == GREATER ? minus(ahead, one) : ahead;
    int64_t value;
    if (is_constant(margin, &value))
        return constant(at, op == EQUAL ? value == 0 : op == UNEQUAL ? value != 0 : value >= 0);
    made.margin = is_equality ? NULL : margin;
    if (expected == LEAVE_OPEN || !moves(w, above))
        return made;

    /* An index against another, or against a counter, divides the range: only a guard says which part counts.
     */
    const bool left_moves = moves(w, x);
    const polynomial *other = left_moves ? y : x;
    const bool divides = dependence_of(w->in, other) & NOT_ONLY_ARGUMENTS;
    const bool is_open = divides || (!is_equality && dependence_of(w->in, other) && other->count == 1);
    if (divides && (is_equality || expected == EXPECT_EITHER || (dependence_of(w->in, above) & LOOP_COUNTER)))
        return made;
    const bool left_is_greater = is_greater(other) == left_moves;
    const bool truth = is_equality                            ? op == UNEQUAL
                       : is_open && expected != EXPECT_EITHER ? expected == EXPECT_TRUE
                                                              : left_is_greater == (ahead == above);
    const polynomial *needed = is_equality ? minus(left_is_greater ? above : below, one)
                               : truth     ? margin
                                           : minus(number(-1), margin);
    if (!assume(w->in, needed))
        return made;
    remark(w->told, at->where, "the interior of the range runs without this test");
    return constant(at, truth);
}

static known division(walker *w, node *at, known a, known b)
{
    known made = {.tree = remade(at, a.tree, b.tree, NULL)};
    const unsigned kinds = dependence_of(w->in, sum_of(w, a)) | dependence_of(w->in, sum_of(w, b));
    int64_t by;
    const bool by_constant = b.sum && is_constant(b.sum, &by) && !b.sum->may_wrap;
    if (kinds == ANY_ARGUMENT && by_constant && by > 0 && by < 32) {
        made.tree = remade(at, from_sum(w, a.tree, sum_of(w, a)).tree, b.tree, NULL);
        made.sum = at->type->is_unsigned && at->type->bytes == 8 ? NULL : known_leaf_for(w->in, made.tree);
    }
    if (w->wanted != SPLIT_ROWS || (kinds & UNKNOWN) || !moves(w, sum_of(w, a)) || moves(w, sum_of(w, b)))
        return made;
    const polynomial *dividend = exact_sum(w, a), *divisor = exact_sum(w, b);
    if (at->op == SHIFT_RIGHT)
        divisor = by_constant && by >= 0 && by < 31 ? number((int64_t)1 << by) : NULL;
    if (at->op == BIT_AND && divisor && !(dependence_of(w->in, divisor) & NOT_ONLY_ARGUMENTS)) {
        const polynomial *mask = divisor;
        divisor = plus(mask, number(1));
        node *stray =
            make_binary(BIT_AND, tree_of(w->in, mask, at->where), tree_of(w->in, divisor, at->where));
        if (by_constant ? (by & (by + 1)) != 0
                        : !assume(w->in, minus(number(0), known_leaf_for(w->in, stray))))
            return made;
    }
    const polynomial *quotient = divisor ? assume_one_quotient(w->in, dividend, divisor) : NULL;
    const polynomial *result =
        at->op == DIVIDE || at->op == SHIFT_RIGHT ? quotient : minus(dividend, times(quotient, divisor));
    if (!result)
        return made;
    remark(w->told, at->where,
           formatted("'%s' is worked out once for each run of iterations", operators[at->op].spelling));
    return from_sum(w, at, result);
}

/* Of pith_min or pith_max, where one operand moves and the other is a limit. */
static known clamp(walker *w, node *at, bool is_max)
{
    const known a = simplify(w, at->list.all[0], EXPECT_EITHER),
                b = simplify(w, at->list.all[1], EXPECT_EITHER);
    node shell = *at;
    shell.list = NODES(a.tree, b.tree);
    const known made = {.tree = remade(&shell, NULL, NULL, NULL)};
    const bool left_moves = moves(w, sum_of(w, a));
    if (dependence_of(w->in, sum_of(w, left_moves ? b : a)) & NOT_ONLY_ARGUMENTS ||
        !moves(w, sum_of(w, left_moves ? a : b)))
        return made;
    const polynomial *mover = exact_sum(w, left_moves ? a : b), *limit = exact_sum(w, left_moves ? b : a);
    if (!assume(w->in, is_max ? minus(mover, limit) : minus(limit, mover)))
        return made;
    remark(w->told, at->where, "the interior of the range runs without this clamp");
    return left_moves ? a : b;
}

/* A view's last stride is taken to be 1 where that makes neighbouring iterations reach neighbouring elements.
 */
static const polynomial *with_unit_stride(walker *w, const node *at, const polynomial *offset)
{
    const polynomial *pace =
        factor_in(offset, leaf_for(w->in, make_read(at->where, lane_index(w->in->kernel))));
    if (w->wanted != SPLIT_ROWS || !pace || pace->count != 1 || !only_atom(pace) || pace->terms[0].atoms[1])
        return offset;
    const leaf *factor = leaf_of(w->in, only_atom(pace));
    const node *axis = factor->is_known && factor->value->kind == LOAD && factor->value->a->kind == FIELD
                           ? factor->value->a->a
                           : NULL;
    if (!axis || axis->kind != ELEMENT || !is_own_struct(axis->type, "pith_axis_") ||
        !is(factor->value->a->field->name, "stride_") ||
        (long)axis->b->value.bits + 1 != axis->a->type->length)
        return offset;
    const polynomial *stride = leaf_for(w->in, factor->value), *excess = minus(stride, number(1));
    const polynomial *shortened = minus(offset, times(factor_in(offset, stride), excess));
    if (!shortened || !assume(w->in, excess) || !assume(w->in, minus(number(0), excess)))
        return offset;
    remark(w->told, at->where, "a version is built for views whose last stride is 1");
    return shortened;
}

/* ---- Expressions ---- */

static known logical(walker *w, node *at, expectation expected)
{
    const bool is_and = at->op == AND;
    const expectation passed = expected == LEAVE_OPEN || expected == (is_and ? EXPECT_TRUE : EXPECT_FALSE)
                                   ? expected
                                   : EXPECT_EITHER;
    const known a = simplify(w, at->a, passed);
    if (a.tree->kind == CONSTANT && (a.tree->value.bits != 0) != is_and)
        return constant(at, !is_and);
    const known b = simplify(w, at->b, passed);
    if (b.tree->kind == CONSTANT &&
        (a.tree->kind == CONSTANT || ((b.tree->value.bits != 0) != is_and && !a.tree->is_impure)))
        return constant(at, b.tree->value.bits != 0);
    return (known){remade(at, a.tree, b.tree, NULL), .margin = !is_and    ? NULL
                                                               : a.margin ? a.margin
                                                                          : b.margin};
}

static known pointer_arithmetic(const walker *w, node *at, known a, known b)
{
    known made = {.tree = remade(at, a.tree, b.tree, NULL)};
    if (is_comparison(at->op) || b.tree->type->kind == POINTER || a.tree->is_impure)
        return made;
    made.base = a.base ? a.base : a.tree;
    made.sum = (at->op == ADD ? plus : minus)(a.base ? a.sum : number(0), wide_sum(w, b));
    made.base = made.sum ? made.base : NULL;
    return made;
}

static known arithmetic(walker *w, node *at, expectation expected)
{
    const known a = simplify(w, at->a, EXPECT_EITHER), b = simplify(w, at->b, EXPECT_EITHER);
    const type *in = at->a->type;
    known made = {.tree = remade(at, a.tree, b.tree, NULL)};
    scalar folded;
    if (in->kind == POINTER)
        return pointer_arithmetic(w, at, a, b);
    if (in->kind != INTEGER)
        return made;
    if (a.tree->kind == CONSTANT && b.tree->kind == CONSTANT &&
        operate(at->op, in, a.tree->value, b.tree->value, &folded))
        return constant(at, (int64_t)folded.bits);
    if (is_comparison(at->op))
        return comparison(w, at, a, b, expected);
    if (at->op == DIVIDE || at->op == REMAINDER || at->op == SHIFT_RIGHT || at->op == BIT_AND)
        return division(w, at, a, b);
    if (at->op == ADD || at->op == SUBTRACT || at->op == MULTIPLY)
        made.sum = (at->op == ADD ? plus : at->op == SUBTRACT ? minus : times)(sum_of(w, a), sum_of(w, b));
    else if (at->op == SHIFT_LEFT && b.tree->kind == CONSTANT && b.tree->value.bits < 31)
        made.sum = wrapping(times(sum_of(w, a), number((int64_t)1 << b.tree->value.bits)));
    made.sum = in->is_unsigned ? wrapping(made.sum) : made.sum;
    return made;
}

static known unary(walker *w, node *at, expectation expected)
{
    const known a = simplify(w, at->a,
                             at->op != NOT            ? EXPECT_EITHER
                             : expected == LEAVE_OPEN ? expected
                                                      : -expected);
    known made = {.tree = remade(at, a.tree, NULL, NULL)};
    if (at->op == NOT && a.tree->kind == CONSTANT)
        return constant(at, !is_nonzero(a.tree->value, a.tree->type));
    if (at->op == NEGATE && at->type->kind == INTEGER && a.tree->kind == CONSTANT)
        return constant(at, (int64_t)-a.tree->value.bits);
    if (at->op == NEGATE && at->type->kind == INTEGER)
        made.sum = minus(at->type->is_unsigned ? wrapping(number(0)) : number(0), sum_of(w, a));
    return made;
}

static node *written_out(walker *w, node *at)
{
    const known pointer = simplify(w, at->a, EXPECT_EITHER);
    node *distance =
        pointer.base ? subscript_tree_of(w->in, with_unit_stride(w, at, pointer.sum), at->where) : NULL;
    const bool is_plain = distance && distance->weight < HEAVY_OFFSET;
    if (is_plain)
        APPEND(w->in->offsets, {distance, pointer.sum});
    return remade(at, is_plain ? make_binary(ADD, pointer.base, distance) : pointer.tree, NULL, NULL);
}

static known read_variable(const walker *w, node *at)
{
    int64_t value;
    EACH(each, w->bound)
        if (each->of == at->a->variable)
            return !each->value.base && is_constant(each->value.sum, &value)
                       ? constant(at, value)
                       : (known){at, each->value.sum, .base = each->value.base};
    return (known){.tree = at};
}

static known simplify(walker *w, node *at, expectation expected)
{
    const char *own = at->kind == CALL && at->function->name->in_library && at->type->kind == INTEGER
                          ? text_of(at->function->name)
                          : "";
    if (starts_with(own, "pith_min_") || starts_with(own, "pith_max_"))
        return clamp(w, at, starts_with(own, "pith_max_"));
    if (at->kind == CONSTANT && is_integer(at->type))
        return constant(at, (int64_t)at->value.bits);
    if (at->kind == LOAD && at->a->kind == VARIABLE)
        return read_variable(w, at);
    if (at->kind == DEREFERENCE)
        return (known){.tree = written_out(w, at)};
    if (at->kind == CONVERT)
        return conversion(w, at, expected);
    if (at->kind == UNARY)
        return unary(w, at, expected);
    if (at->kind == BINARY)
        return (at->op == AND || at->op == OR ? logical : arithmetic)(w, at, expected);
    if (at->kind != CHOICE)
        return (known){.tree = with_children(at, simplified, w)};
    node *test = simplified(at->a, w);
    if (test->kind == CONSTANT)
        return simplify(w, test->value.bits ? at->b : at->c, expected);
    node *first = simplified(at->b, w);
    return (known){.tree = remade(at, test, first, simplified(at->c, w))};
}

/* ---- Variables ---- */

static void forget(walker *w, variables changed)
{
    bindings kept = {0};
    EACH(each, w->bound)
        if (!has(changed, each->of) && !have_common(each->needs, changed))
            APPEND(kept, *each);
    w->bound = kept;
}

/* Whether it may stand for its value until one of the variables that it `needs` is assigned. */
static bool is_lasting(const walker *w, node *value, variables *needs)
{
    const variables read = contents_of(value).mentioned;
    EACH(each, read)
        add_once(needs, *each);
    return value->weight <= LIGHT_LEAF && !have_common(read, w->addressed) &&
           !reads_changing(w->in->kernel, value);
}

static void bind(walker *w, variable *to, known value)
{
    forget(w, (variables){&to, 1});
    binding made = {to, .value = value};
    if (to->type->kind == POINTER && !value.base)
        made.value = (known){value.tree, number(0), .base = value.tree};
    else if (to->type->kind == INTEGER && !value.sum && value.tree->kind == LOAD &&
             is_fixed_place(value.tree->a))
        made.value.sum = sum_of(w, value);
    const polynomial *sum = made.value.sum;
    bool lasts =
        sum && !has(w->addressed, to) && (!made.value.base || is_lasting(w, made.value.base, &made.needs));
    for (int k = 0; lasts && k < sum->count; ++k)
        for (const atom *const *each = sum->terms[k].atoms; *each; ++each)
            lasts &=
                leaf_of(w->in, *each)->is_known || is_lasting(w, leaf_of(w->in, *each)->value, &made.needs);
    if (!lasts || has(made.needs, to))
        return;
    bindings more = {0};
    EACH(each, w->bound)
        APPEND(more, *each);
    APPEND(more, made);
    w->bound = more;
}

/* What an assignment to an integer or a pointer stores. */
static node *stored_value(node *at)
{
    if (!at->op)
        return at->b;
    const type *in = at->type->kind == POINTER                       ? at->type
                     : at->op == SHIFT_LEFT || at->op == SHIFT_RIGHT ? promoted(at->type)
                                                                     : at->b->type;
    return make_cast(make_binary(at->op, make_cast(make_load(at->a), in), at->b), at->type);
}

static node *run_assignment(walker *w, node *at)
{
    if (at->a->kind != VARIABLE || !(is_integer(at->type) || at->type->kind == POINTER)) {
        node *made = with_children(at, simplified, w);
        forget(w, contents_of(at).assigned);
        return made;
    }
    const known value = simplify(w, stored_value(at), EXPECT_EITHER);
    bind(w, at->a->variable, value);
    return make_assignment(at->a, NO_OPERATOR, value.tree);
}

/* ---- Statements ---- */

static node *run(node *at, void *context);

static bool works(node *branch)
{
    const contents in = contents_of(branch);
    return in.accesses.count > 0 || in.loops.count > 0;
}

static node *run_if(walker *w, node *at)
{
    node *test = simplify(w, at->a, (expectation)(works(at->b) - works(at->c))).tree;
    if (test->kind == CONSTANT) {
        node *taken = test->value.bits ? at->b : at->c;
        return taken ? run(taken, w) : make_block(at->where, (nodes){0});
    }
    const bindings fork = w->bound;
    node *first = run(at->b, w);
    w->bound = fork;
    node *second = at->c ? run(at->c, w) : NULL;
    w->bound = fork;
    node *made = remade(at, test, first, second);
    forget(w, contents_of(made).assigned);
    return made;
}

/* for (k = i - 1; k <= i + 1; ++k) becomes a loop that every iteration counts alike. */
static node *counted_from_zero(walker *w, const node *loop, const polynomial *first, const polynomial *last)
{
    const token *where = loop->where;
    variable *turn = add_variable(w->in->body, NULL, &long_type);
    node *value = make_cast(make_binary(loop->c->op, tree_of(w->in, first, where), make_read(where, turn)),
                            loop->variable->type);
    const polynomial *turns = plus(loop->c->op == ADD ? minus(last, first) : minus(first, last), number(1));
    node *body = make_block(where, NODES(make_assignment(loop->c->a, NO_OPERATOR, value), loop->b));
    variable *own = add_variable(w->in->body, loop->variable->name, loop->variable->type);
    body = replaced(make_block(where, NODES(make_declaration(where, own, NULL), body)), loop->c->a,
                    make_place(where, own));
    return run(make_counted_loop(turn, tree_of(w->in, turns, where), body, NULL), w);
}

static node *run_loop(walker *w, node *at)
{
    const variables changed = contents_of(at).assigned;
    node *counter = at->c && !at->c->type->is_unsigned && are_compatible(at->c->type, at->c->b->type) &&
                            !has(contents_of(at->b).assigned, at->c->a->variable) &&
                            !has(w->addressed, at->c->a->variable)
                        ? make_load(at->c->a)
                        : NULL;
    const polynomial *first = counter ? exact(w, read_variable(w, counter).sum, counter->type) : NULL;
    forget(w, changed);
    const bindings entry = w->bound;
    const known test = at->a ? simplify(w, at->a, LEAVE_OPEN) : (known){0};

    const polynomial *own = counter ? leaf_for(w->in, counter) : NULL;
    const int64_t sense = counter && at->c->op == ADD ? 1 : -1;
    const polynomial *last = is_same(factor_in(test.margin, own), number(-sense))
                                 ? plus(times(number(sense), test.margin), own)
                                 : NULL;
    const bool is_bounded =
        own && at->c && at->a && !((dependence_of(w->in, first) | dependence_of(w->in, last)) & UNKNOWN);
    if (is_bounded && at->variable && at->c->b->value.bits == 1 && is_comparison(at->a->op) &&
        (dependence_of(w->in, first) & (LANE | OTHER_INDEX)) &&
        !(dependence_of(w->in, minus(last, first)) & (LANE | OTHER_INDEX)))
        return counted_from_zero(w, at, first, last);
    if (is_bounded) {
        leaf_of(w->in, only_atom(own))->low = sense > 0 ? first : last;
        leaf_of(w->in, only_atom(own))->high = sense > 0 ? last : first;
    }
    node *body = run(at->b, w);
    if (is_bounded)
        leaf_of(w->in, only_atom(own))->low = NULL;
    w->bound = entry;
    return remade(at, test.tree, body, at->c);
}

static node *run(node *at, void *context)
{
    walker *w = context;
    node *made;
    known value;
    switch (at->kind) {
    case BLOCK:
        made = with_children(at, run, w);
        forget(w, contents_of(made).declared);
        return made;
    case DECLARE:
        if (!at->a)
            return at;
        value = simplify(w, at->a, EXPECT_EITHER);
        bind(w, at->variable, value);
        return remade(at, value.tree, NULL, NULL);
    case ASSIGN:
        return run_assignment(w, at);
    case IF:
        return run_if(w, at);
    case LOOP:
        return run_loop(w, at);
    default:
        return simplified(at, w);
    }
}

interior split_range(const kernel *of, const function *flat, splitting wanted, remarks *told)
{
    forget_atoms();
    interior made = {of, .body = derived_function(flat, flat->role, flat->body->list)};
    walker w = {&made, wanted, .addressed = contents_of(flat->body).addressed, .told = told};
    made.body->body = run(made.body->body, &w);
    remove_unused(made.body);
    return made;
}
