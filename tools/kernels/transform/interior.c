#include "transform/interior.h"

enum { NEAR = 1024 }; /* elements */

#include <stdlib.h>

/* With these, and with each product of atoms below 2^45 (see detail/interior.h), no assumption overflows. */
enum { LARGEST_FACTOR = 1 << 12, LARGEST_CONSTANT_BITS = 59 };

enum { SHORTEST_RUN = 16 }; /* a smaller divisor ends a run before it has paid for itself */

/* ---- Atoms ---- */

static const polynomial *atom_at(size_t position)
{
    return of_atom((atom){EXPRESSION, .position = (long)position});
}

static bool is_argument(const node *value)
{
    const variable *whole = value->kind == LOAD && is_fixed_place(value->a) ? variable_of(value->a) : NULL;
    return whole && !whole->is_added && !whole->is_table;
}

const polynomial *leaf_for(interior *in, node *value)
{
    size_t k = 0;
    while (k < in->leaves.count && !is_same_tree(in->leaves.all[k].value, value))
        ++k;
    if (k == in->leaves.count)
        APPEND(in->leaves, {value, .is_known = is_argument(value)});
    return atom_at(k);
}

leaf *leaf_of(const interior *in, const atom *of)
{
    return &in->leaves.all[of->position];
}

const polynomial *known_leaf_for(interior *in, node *value)
{
    const polynomial *made = leaf_for(in, value);
    if (made)
        leaf_of(in, only_atom(made))->is_known = true;
    return made;
}

static node *product_of(const interior *in, const term *of, const type *as, const token *where)
{
    node *made = NULL;
    for (const atom *const *each = of->atoms; *each; ++each) {
        node *next = make_cast(make_cast(leaf_of(in, *each)->value, &long_type), as);
        made = made ? make_binary(MULTIPLY, made, next) : next;
    }
    return made ? made : make_integer(where, as, 1);
}

/* What changes least comes first, so that a compiler finds the sums that neighbours share. */
static int order_of(const interior *in, const term *of)
{
    const unsigned kinds = dependence_of(in, &(polynomial){1, .terms = {*of}});
    return !kinds ? 4 : kinds & LANE ? 3 : kinds & UNKNOWN ? 2 : (kinds & LOOP_COUNTER) != 0;
}

node *tree_of(const interior *in, const polynomial *sum, const token *where)
{
    node *made = NULL;
    for (int order = 0; order <= 4; ++order) {
        for (const term *each = sum->terms; each < sum->terms + sum->count; ++each) {
            if (order_of(in, each) != order)
                continue;
            const bool subtracts = made && each->factor < 0 && each->factor > INT64_MIN;
            const int64_t factor = subtracts ? -each->factor : each->factor;
            node *part = product_of(in, each, &size_type, where),
                 *scale = make_integer(where, &size_type, factor);
            part = !each->atoms[0] ? scale : factor == 1 ? part : make_binary(MULTIPLY, part, scale);
            made = made ? make_binary(subtracts ? SUBTRACT : ADD, made, part) : part;
        }
    }
    return made ? make_cast(made, &long_type) : make_integer(where, &long_type, 0);
}

/* Whether it is a small constant, a small multiple of a counter, or the last index. */
static bool is_near(const interior *in, const term *of)
{
    const leaf *own = of->atoms[0] ? leaf_of(in, of->atoms[0]) : NULL;
    if (of->factor < -NEAR || of->factor > NEAR || (own && of->atoms[1]))
        return false;
    return !own || (own->low && own->value->type->bytes == 4) ||
           (of->factor == 1 && dependence_of(in, &(polynomial){1, .terms = {*of}}) == LANE);
}

node *subscript_tree_of(const interior *in, const polynomial *sum, const token *where)
{
    polynomial far = {0};
    nodes near = {0};
    for (const term *each = sum->terms; each < sum->terms + sum->count; ++each)
        if (!is_near(in, each))
            far.terms[far.count++] = *each;
    for (int order = 0; order <= 4; ++order) {
        for (const term *each = sum->terms; each < sum->terms + sum->count; ++each) {
            if (!is_near(in, each) || (order_of(in, each) == 3 ? 0 : order_of(in, each)) != order)
                continue;
            node *scale = make_integer(where, &long_type, each->factor),
                 *own = each->atoms[0] ? make_cast(leaf_of(in, each->atoms[0])->value, &long_type) : NULL;
            APPEND(near, !own ? scale : each->factor == 1 ? own : make_binary(MULTIPLY, own, scale));
        }
    }
    node *made = far.count > 0 || near.count == 0 ? tree_of(in, &far, where) : NULL;
    EACH(each, near)
        made = made ? make_binary(ADD, made, *each) : *each;
    return made;
}

const polynomial *factor_in(const polynomial *sum, const polynomial *of)
{
    const polynomial *factor = sum && of ? number(0) : NULL;
    for (int k = 0; factor && k < sum->count; ++k) {
        polynomial rest = {1, .terms = {{.factor = sum->terms[k].factor}}};
        int kept = 0, seen = 0;
        for (; sum->terms[k].atoms[seen]; ++seen)
            if (sum->terms[k].atoms[seen] != only_atom(of))
                rest.terms[0].atoms[kept++] = sum->terms[k].atoms[seen];
        factor = kept == seen ? factor : kept + 1 == seen ? plus(factor, &rest) : NULL;
    }
    return factor;
}

static dependence dependence_of_leaf(const interior *in, const leaf *of)
{
    const variable *read = of->value->kind == LOAD ? of->value->a->variable : NULL;
    if (!of->is_known)
        return of->low ? LOOP_COUNTER : UNKNOWN;
    return read == lane_index(in->kernel)                                                ? LANE
           : of->divisor || (read && !read->is_added && read->number < in->kernel->rank) ? OTHER_INDEX
                                                                                         : ANY_ARGUMENT;
}

unsigned dependence_of(const interior *in, const polynomial *sum)
{
    unsigned kinds = sum ? 0 : UNKNOWN;
    for (int k = 0; sum && k < sum->count; ++k)
        for (const atom *const *each = sum->terms[k].atoms; *each; ++each)
            kinds |= dependence_of_leaf(in, leaf_of(in, *each));
    return kinds;
}

/* ---- Assumptions ---- */

static const polynomial *lane_atom(interior *in)
{
    return leaf_for(in, make_read(in->kernel->where, lane_index(in->kernel)));
}

static const polynomial *first_counter(const interior *in, const polynomial *sum)
{
    for (size_t k = in->leaves.count; k-- > 0;) {
        const polynomial *factor = in->leaves.all[k].low ? factor_in(sum, atom_at(k)) : number(0);
        if (!factor || factor->count > 0)
            return atom_at(k);
    }
    return NULL;
}

/* Its least value over the turns of the loops. A counter's factor is taken to have the sign of its first
 * term. */
static const polynomial *lowest(interior *in, const polynomial *sum)
{
    while (sum && !(dependence_of(in, sum) & UNKNOWN) && (dependence_of(in, sum) & LOOP_COUNTER)) {
        const polynomial *counter = first_counter(in, sum), *factor = factor_in(sum, counter);
        const bool rises = factor && factor->terms[0].factor > 0;
        if (!factor || !assume(in, rises ? factor : minus(number(0), factor)))
            return NULL;
        const leaf *bounds = leaf_of(in, only_atom(counter));
        sum = plus(sum, times(factor, minus(rises ? bounds->low : bounds->high, counter)));
    }
    return dependence_of(in, sum) & UNKNOWN ? NULL : sum;
}

static bool is_modest(const polynomial *sum)
{
    for (const term *each = sum->terms; each < sum->terms + sum->count; ++each) {
        const int64_t limit = each->atoms[0] ? LARGEST_FACTOR : (int64_t)1 << LARGEST_CONSTANT_BITS;
        if (each->factor > limit || each->factor < -limit)
            return false;
    }
    return true;
}

bool assume(interior *in, const polynomial *at_least_zero)
{
    const polynomial *least = lowest(in, at_least_zero);
    int64_t constant;
    if (!least || !is_modest(least) || !is_constant(factor_in(least, lane_atom(in)), &constant))
        return false;
    if (is_constant(least, &constant))
        return constant >= 0;
    EACH(each, in->assumed) {
        if (is_constant(minus(least, *each), &constant)) {
            *each = constant < 0 ? least : *each;
            return true;
        }
    }
    APPEND(in->assumed, least);
    return true;
}

const polynomial *assume_one_quotient(interior *in, const polynomial *dividend, const polynomial *divisor)
{
    const size_t before = in->assumed.count;
    const polynomial *least = lowest(in, dividend), *quotient = NULL;
    if (!least || (dependence_of(in, divisor) & NOT_ONLY_ARGUMENTS) ||
        !assume(in, minus(divisor, number(SHORTEST_RUN))) || !assume(in, least)) {
        in->assumed.count = before;
        return NULL;
    }
    for (size_t k = 0; k < in->leaves.count; ++k)
        if (is_same(in->leaves.all[k].dividend, least) && is_same(in->leaves.all[k].divisor, divisor))
            quotient = atom_at(k);
    if (!quotient && (quotient = known_leaf_for(
                          in, make_read(in->kernel->where, add_variable(in->body, NULL, &long_type))))) {
        leaf_of(in, only_atom(quotient))->dividend = least;
        leaf_of(in, only_atom(quotient))->divisor = divisor;
    }
    const polynomial *rest = minus(dividend, times(quotient, divisor));
    return assume(in, rest) && assume(in, minus(minus(divisor, rest), number(1))) ? quotient : NULL;
}

/* ---- Their test ---- */

nodes declare_quotients(const interior *in)
{
    const token *where = in->kernel->where;
    nodes made = {0};
    EACH(each, in->leaves)
        if (each->divisor)
            APPEND(made, make_declaration(where, each->value->a->variable,
                                          make_intrinsic(where, "pith_quotient_", &long_type,
                                                         NODES(tree_of(in, each->dividend, where),
                                                               tree_of(in, each->divisor, where)))));
    return made;
}

static node *limited(node *run, const char *by, nodes arguments)
{
    nodes all = NODES(make_load(run));
    append_all(&all, arguments);
    return make_assignment(run, NO_OPERATOR, make_intrinsic(run->where, by, &long_type, all));
}

/* An integer of up to 32 bits needs no test. */
static void limit_products(const interior *in, const polynomial *sum, node *run, nodes *tested, nodes *to)
{
    for (const term *each = sum->terms; each < sum->terms + sum->count; ++each) {
        node *product = product_of(in, each, &float_type, run->where);
        bool is_new =
            each->atoms[0] && (each->atoms[1] || leaf_of(in, each->atoms[0])->value->type->bytes == 8);
        EACH(earlier, *tested)
            is_new &= !is_same_tree(*earlier, product);
        if (is_new) {
            APPEND(*tested, product);
            APPEND(*to, limited(run, "pith_if_modest_", NODES(product)));
        }
    }
}

function *measure_interior(const interior *in)
{
    const token *where = in->kernel->where;
    function *made = derived_function(in->body, "interior", (nodes){0});
    node *run = make_place(where, add_variable(made, NULL, &long_type));
    const polynomial *lane = lane_atom((interior *)in);
    nodes statements = declare_quotients(in), tested = {0};
    APPEND(statements, make_declaration(where, run->variable,
                                        make_intrinsic(where, "pith_longest_run_", &long_type, (nodes){0})));
    EACH(each, in->assumed) {
        limit_products(in, *each, run, &tested, &statements);
        APPEND(statements,
               limited(run, "pith_while_at_least_zero_",
                       NODES(tree_of(in, *each, where), tree_of(in, factor_in(*each, lane), where))));
    }
    APPEND(statements, NODE(RETURN, where, .a = make_load(run)));
    made->result = &long_type;
    made->takes_context = false;
    made->body = make_block(in->body->body->where, statements);
    return made;
}
