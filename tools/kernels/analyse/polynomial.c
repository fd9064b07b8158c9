#include "analyse/polynomial.h"

#include <pith/view.h>

enum { MAX_ATOMS = 4096 };

static LIST(const atom *) known;

/* The indices stay, so that every kernel's polynomials have the same. */
void forget_atoms(void)
{
    known.count = known.count < PITH_MAX_RANK ? 0 : PITH_MAX_RANK;
    for (int d = 0; d < PITH_MAX_RANK; ++d)
        index_of(d);
}

static const polynomial *of_term(term only)
{
    return NEW(polynomial, .count = only.factor != 0, .terms = {only});
}

const polynomial *number(int64_t constant)
{
    return of_term((term){.factor = constant});
}

const polynomial *of_atom(atom wanted)
{
    if (wanted.kind == DERIVED && (!wanted.a || !wanted.b))
        return NULL;
    EACH(each, known) {
        const atom *other = *each;
        if (other->kind == wanted.kind && other->parameter == wanted.parameter &&
            other->position == wanted.position && other->op == wanted.op &&
            (!wanted.type || are_compatible(other->type, wanted.type)) &&
            (wanted.kind != DERIVED || (is_same(other->a, wanted.a) && is_same(other->b, wanted.b))))
            return of_term((term){1, {other}});
    }
    if (known.count >= MAX_ATOMS)
        return NULL;
    wanted.number = (int)known.count;
    wanted.varies =
        wanted.kind == DERIVED ? !is_uniform(wanted.a) || !is_uniform(wanted.b) : wanted.kind <= COUNTER;
    APPEND(known, memcpy(allocate(1, sizeof wanted), &wanted, sizeof wanted));
    return of_term((term){1, {known.all[known.count - 1]}});
}

static bool add_term(polynomial *to, term added)
{
    for (term *each = to->terms; each < to->terms + to->count; ++each) {
        if (memcmp(each->atoms, added.atoms, sizeof added.atoms) != 0)
            continue;
        if (__builtin_add_overflow(each->factor, added.factor, &each->factor))
            return false;
        if (each->factor == 0)
            *each = to->terms[--to->count];
        return true;
    }
    if (to->count == MAX_TERMS)
        return false;
    to->terms[to->count++] = added;
    return true;
}

const polynomial *plus(const polynomial *a, const polynomial *b)
{
    if (!a || !b)
        return NULL;
    polynomial *sum = memcpy(allocate(1, sizeof *a), a, sizeof *a);
    sum->may_wrap |= b->may_wrap;
    for (int k = 0; k < b->count; ++k)
        if (!add_term(sum, b->terms[k]))
            return NULL;
    return sum;
}

const polynomial *minus(const polynomial *a, const polynomial *b)
{
    return plus(a, times(number(-1), b));
}

static bool multiply_terms(const term *a, const term *b, term *product)
{
    const atom *const *x = a->atoms, *const *y = b->atoms;
    *product = (term){0};
    for (int k = 0; k < MAX_DEGREE && (*x || *y); ++k)
        product->atoms[k] = !*y || (*x && (*x)->number < (*y)->number) ? *x++ : *y++;
    return !*x && !*y && !__builtin_mul_overflow(a->factor, b->factor, &product->factor);
}

const polynomial *times(const polynomial *a, const polynomial *b)
{
    if (!a || !b)
        return NULL;
    polynomial *product = NEW(polynomial, .may_wrap = a->may_wrap || b->may_wrap);
    term next;
    for (int k = 0; k < a->count * b->count; ++k)
        if (!multiply_terms(&a->terms[k / b->count], &b->terms[k % b->count], &next) ||
            !add_term(product, next))
            return NULL;
    return product;
}

const polynomial *wrapping(const polynomial *a)
{
    return plus(a, &(polynomial){.may_wrap = true});
}

int64_t constant_part(const polynomial *a)
{
    for (int k = 0; k < a->count; ++k)
        if (!a->terms[k].atoms[0])
            return a->terms[k].factor;
    return 0;
}

bool is_constant(const polynomial *a, int64_t *constant)
{
    *constant = a ? constant_part(a) : 0;
    return a && a->count == (*constant != 0);
}

bool is_same(const polynomial *a, const polynomial *b)
{
    const polynomial *difference = a && b && a->count == b->count ? minus(a, b) : NULL;
    return difference && difference->count == 0;
}

static int varying_in(const term *of)
{
    int count = 0;
    for (const atom *const *each = of->atoms; *each; ++each)
        count += (*each)->varies ? 1 + ((*each)->kind == DERIVED) : 0;
    return count;
}

static bool has_degree(const polynomial *a, int most)
{
    for (int k = 0; a && k < a->count; ++k)
        if (varying_in(&a->terms[k]) > most)
            return false;
    return a != NULL;
}

bool is_uniform(const polynomial *a)
{
    return has_degree(a, 0);
}

bool is_affine(const polynomial *a)
{
    return has_degree(a, 1);
}

const polynomial *factor_of(const polynomial *a, const atom *of)
{
    if (!is_affine(a))
        return NULL;
    polynomial *factor = NEW(polynomial, .count = 0);
    for (int k = 0; k < a->count; ++k) {
        term rest = {.factor = a->terms[k].factor};
        int kept = 0, seen = 0;
        for (; a->terms[k].atoms[seen]; ++seen)
            if (a->terms[k].atoms[seen] != of)
                rest.atoms[kept++] = a->terms[k].atoms[seen];
        if (kept < seen)
            add_term(factor, rest);
    }
    return factor;
}

const polynomial *uniform_part(const polynomial *a)
{
    polynomial *part = NEW(polynomial, .count = 0);
    for (int k = 0; k < a->count; ++k)
        if (varying_in(&a->terms[k]) == 0)
            add_term(part, a->terms[k]);
    return part;
}

void add_varying(atoms *to, const polynomial *a)
{
    for (int k = 0; k < a->count; ++k) {
        for (const atom *const *each = a->terms[k].atoms; *each; ++each) {
            bool is_new = (*each)->varies;
            EACH(listed, *to)
                is_new &= *listed != *each;
            if (is_new)
                APPEND(*to, *each);
        }
    }
}

bool depends_on(const polynomial *a, const atom *of)
{
    atoms inner = {0};
    add_varying(&inner, a);
    for (size_t k = 0; k < inner.count; ++k) {
        const atom *each = inner.all[k];
        if (each == of)
            return true;
        if (each->kind == DERIVED)
            add_varying(&inner, each->a); /* `b` is a constant if it varies */
    }
    return false;
}
