#include "analyse/interpreter.h"

#include <math.h>

enum { LARGEST_OBJECT = 1 << 16 };

typedef enum { GOES_ON, BREAKS, CONTINUES, RETURNS } ending;

static const char *evaluate(machine *m, const node *at);
static ending execute(machine *m, const node *at);

static void require(machine *m, bool holds)
{
    if (!holds)
        longjmp(m->given_up, 1);
}

/* ---- Values and memory ---- */

static char *zeroed(machine *m, const type *of)
{
    const long size = size_of(of) > 0 ? size_of(of) : 1;
    require(m, size <= LARGEST_OBJECT && (m->steps -= size / 64) > 0);
    return allocate((size_t)size, 1);
}

char *bytes_of(const type *of, scalar x)
{
    const float single = (float)x.real;
    const double twice = (double)x.real;
    return memcpy(allocate(8, 1),
                  of->kind != REAL ? (const void *)&x.bits
                  : of->bytes == 4 ? (const void *)&single
                                   : &twice,
                  (size_t)of->bytes);
}

scalar scalar_at(const type *of, const char *bytes)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } read = {0};
    memcpy(&read, bytes, (size_t)of->bytes);
    return of->kind == REAL ? (scalar){.real = of->bytes == 4 ? read.single : read.twice}
                            : converted_scalar((scalar){.bits = read.bits}, &size_type, of);
}

static char *integer(const type *of, uint64_t bits)
{
    return bytes_of(of, converted_scalar((scalar){.bits = bits}, &long_type, of));
}

static scalar scalar_of(machine *m, const node *at)
{
    return scalar_at(at->type, evaluate(m, at));
}

char *new_object(machine *m, char *bytes, long size)
{
    APPEND(m->objects, {bytes, size, NULL});
    return integer(&size_type, (uint64_t)m->objects.count << 32);
}

char *drawn(machine *m, const type *of, uint64_t address)
{
    if (is_number(of))
        return integer(of, m->draw(m, address));
    char *made = zeroed(m, of);
    for (long k = 0; of->kind == ARRAY && k < of->length; ++k)
        memcpy(made + k * size_of(of->of), drawn(m, of->of, address + (uint64_t)(k * size_of(of->of))),
               (size_t)size_of(of->of));
    if (of->kind == RECORD)
        EACH(each, of->record->fields)
            memcpy(made + each->offset, drawn(m, each->type, address + (uint64_t)each->offset),
                   (size_t)size_of(each->type));
    return made;
}

/* NULL in a view. */
static char *memory_at(machine *m, uint64_t address, long size)
{
    const uint64_t which = ((address + (1U << 31)) >> 32) - 1;
    require(m, which < m->objects.count);
    const object *in = &m->objects.all[which];
    require(m, !in->bytes || (long)(uint32_t)address + size <= in->size);
    return in->bytes ? in->bytes + (uint32_t)address : NULL;
}

static char *load(machine *m, const type *of, uint64_t address)
{
    const char *from = memory_at(m, address, size_of(of));
    return from ? memcpy(zeroed(m, of), from, (size_t)size_of(of)) : drawn(m, of, address);
}

static void store(machine *m, const type *of, uint64_t address, const char *bytes)
{
    char *to = memory_at(m, address, size_of(of));
    if (to)
        memcpy(to, bytes, (size_t)size_of(of));
}

/* Without recursion, one object serves a variable in every call. */
static uint64_t address_of_variable(machine *m, const variable *of)
{
    EACH(each, m->objects)
        if (each->of == of)
            return (uint64_t)(each - m->objects.all + 1) << 32;
    char *bytes = of->is_table ? (char *)evaluate(m, of->initial) : zeroed(m, of->type);
    APPEND(m->objects, {bytes, size_of(of->type), of});
    return (uint64_t)m->objects.count << 32;
}

static void set(machine *m, const variable *of, const char *bytes)
{
    store(m, of->type, address_of_variable(m, of), bytes);
}

static uint64_t locate(machine *m, const node *place)
{
    if (place->kind == VARIABLE)
        return address_of_variable(m, place->variable);
    if (place->kind == FIELD)
        return locate(m, place->a) + (uint64_t)place->field->offset;
    if (place->kind == ELEMENT)
        return locate(m, place->a) + scalar_of(m, place->b).bits * (uint64_t)size_of(place->type);
    if (place->kind != DEREFERENCE && place->kind != AT)
        return scalar_at(&size_type, new_object(m, (char *)evaluate(m, place), size_of(place->type))).bits;
    uint64_t element = 0;
    EACH(each, place->list)
        element = (61 * element + scalar_of(m, *each).bits) % (1 << 16);
    return scalar_of(m, place->a).bits + element * (uint64_t)size_of(place->type);
}

/* ---- Expressions ---- */

static scalar apply(machine *m, operation op, const type *in, scalar a, scalar b)
{
    scalar result;
    if (in->kind == POINTER && !is_comparison(op))
        b.bits *= (uint64_t)size_of(in->of);
    require(m, operate(op, in->kind == POINTER ? &size_type : in, a, b, &result));
    return result;
}

static const char *evaluate_binary(machine *m, const node *at)
{
    const scalar a = scalar_of(m, at->a);
    if (at->op == AND || at->op == OR)
        return integer(at->type,
                       (a.bits != 0) == (at->op == OR) ? at->op == OR : scalar_of(m, at->b).bits != 0);
    const scalar b = scalar_of(m, at->b);
    if (at->op == SUBTRACT && at->b->type->kind == POINTER)
        return integer(at->type, (uint64_t)((int64_t)(a.bits - b.bits) / size_of(at->a->type->of)));
    return bytes_of(at->type, apply(m, at->op, at->a->type, a, b));
}

static const char *assign(machine *m, const node *at)
{
    const char *stored = evaluate(m, at->b);
    const uint64_t address = locate(m, at->a);
    const char *old = at->op ? load(m, at->type, address) : NULL;
    if (at->op) {
        const type *in = at->type->kind == POINTER                       ? at->type
                         : at->op == SHIFT_LEFT || at->op == SHIFT_RIGHT ? promoted(at->type)
                                                                         : at->b->type;
        const scalar result = apply(m, at->op, in, converted_scalar(scalar_at(at->type, old), at->type, in),
                                    scalar_at(at->b->type, stored));
        stored = bytes_of(at->type, converted_scalar(result, in, at->type));
    }
    store(m, at->type, address, stored);
    return at->is_postfix ? old : stored;
}

static const char *fill(machine *m, const node *at)
{
    char *made = zeroed(m, at->type);
    for (size_t k = 0; k < at->list.count; ++k) {
        const node *part = at->list.all[k];
        if (part)
            memcpy(made + (at->type->kind == ARRAY ? (long)k * size_of(at->type->of)
                                                   : at->type->record->fields.all[k].offset),
                   evaluate(m, part), (size_t)size_of(part->type));
    }
    return made;
}

static const char *call_intrinsic(machine *m, const node *at, const char *const *given)
{
    if (is_intrinsic(at, "PITH_COPY_BYTES_")) {
        const type *block = array_of(integer_type(1, true), (long)at->list.all[2]->value.bits);
        store(m, block, scalar_at(&size_type, given[0]).bits,
              load(m, block, scalar_at(&size_type, given[1]).bits));
    }
    if (at->type->kind == VOID || is_intrinsic(at, "pith_team_rank pith_vector_rank") ||
        starts_with(at->text, "pith_is_far_"))
        return integer(&long_type, 0);
    if (is_intrinsic(at, "pith_league_rank") || is_atomic(at))
        return integer(at->type, m->draw(m, 0) % 4);
    if (is_intrinsic(at, "pith_league_size pith_team_size pith_vector_length pith_assert_"))
        return integer(at->type, is_intrinsic(at, "pith_league_size") ? 4 : 1);
    require(m, at->type->kind == REAL && at->list.count > 0);
    double x[3] = {0};
    for (size_t k = 0; k < at->list.count; ++k)
        x[k] = (double)converted_scalar(scalar_at(at->list.all[k]->type, given[k]), at->list.all[k]->type,
                                        &double_type)
                   .real;
    const struct {
        const char *name;
        double result;
    } known[] = {{"PITH_ROUNDED_", x[0]},
                 {"pith_fabs", fabs(x[0])},
                 {"pith_fmin", fmin(x[0], x[1])},
                 {"pith_fmax", fmax(x[0], x[1])},
                 {"pith_fma", x[0] * x[1] + x[2]},
                 {"pith_sqrt", sqrt(x[0])},
                 {"pith_exp", exp(x[0])},
                 {"pith_log", log(x[0])},
                 {"pith_log1p", log1p(x[0])},
                 {"pith_hypot", hypot(x[0], x[1])},
                 {"pith_sin_near", sin(x[0])},
                 {"pith_cos_near", cos(x[0])},
                 {"pith_floor", floor(x[0])},
                 {"pith_pow", pow(x[0], x[1])},
                 {"pith_copysign", copysign(x[0], x[1])}};
    for (size_t k = 0; k < COUNT_OF(known); ++k)
        if (starts_with(at->text, known[k].name) &&
            (k == 0 || is_among(at->text + strlen(known[k].name), "_ f_")))
            return bytes_of(at->type, (scalar){.real = known[k].result});
    longjmp(m->given_up, 1);
}

const char *run(machine *m, const function *called, const char *const *arguments)
{
    for (size_t k = 0; arguments && k < called->parameters.count; ++k)
        set(m, called->parameters.all[k], arguments[k]);
    return execute(m, called->body) == RETURNS && m->result ? m->result : zeroed(m, called->result);
}

static const char *call(machine *m, const node *at)
{
    const char **given = allocate(at->list.count + 1, sizeof *given);
    for (size_t k = 0; k < at->list.count; ++k)
        given[k] = evaluate(m, at->list.all[k]);
    return at->kind == CALL ? run(m, at->function, given) : call_intrinsic(m, at, given);
}

static const char *evaluate(machine *m, const node *at)
{
    require(m, --m->steps > 0);
    switch (at->kind) {
    case CONSTANT:
        return bytes_of(at->type, at->value);
    case TEXT:
        return at->text;
    case AGGREGATE:
        return fill(m, at);
    case LOAD:
        return load(m, at->type, locate(m, at->a));
    case ADDRESS:
        return integer(&size_type, locate(m, at->a));
    case CONVERT:
        return at->type->kind == VOID
                   ? evaluate(m, at->a)
                   : bytes_of(at->type, converted_scalar(scalar_of(m, at->a), at->a->type, at->type));
    case UNARY:
        return bytes_of(at->type, apply(m, at->op, at->a->type, scalar_of(m, at->a), (scalar){0}));
    case BINARY:
        return evaluate_binary(m, at);
    case CHOICE:
        return evaluate(m, scalar_of(m, at->a).bits ? at->b : at->c);
    case SEQUENCE:
        evaluate(m, at->a);
        return evaluate(m, at->b);
    case ASSIGN:
        return assign(m, at);
    case CALL:
    case INTRINSIC:
        return call(m, at);
    default:
        return load(m, at->type, locate(m, at));
    }
}

/* ---- Statements ---- */

static ending run_list(machine *m, const node *block, size_t first)
{
    ending ended = GOES_ON;
    for (size_t k = first; k < block->list.count && !ended; ++k)
        ended = execute(m, block->list.all[k]);
    return ended;
}

static ending run_switch(machine *m, const node *at)
{
    const uint64_t chosen = scalar_of(m, at->a).bits;
    size_t first = at->b->list.count;
    for (size_t k = 0; at->b->kind == BLOCK && k < at->b->list.count; ++k) {
        const node *label = at->b->list.all[k];
        if (label->kind == CASE && (label->a ? label->a->value.bits == chosen : first == at->b->list.count))
            first = k;
    }
    const ending ended = run_list(m, at->b, first);
    return ended == BREAKS ? GOES_ON : ended;
}

static ending run_loop(machine *m, const node *at)
{
    for (bool is_first = at->is_postfix; is_first || !at->a || scalar_of(m, at->a).bits; is_first = false) {
        const ending ended = execute(m, at->b);
        if (ended == BREAKS || ended == RETURNS)
            return ended == BREAKS ? GOES_ON : ended;
        execute(m, at->c);
    }
    return GOES_ON;
}

/* A loop makes its first turn alone, which gives a reduction's value the form of a result. */
static ending run_collective(machine *m, const node *at)
{
    const collective *shared = at->collective;
    if (!shared->index)
        return execute(m, at->b);
    const scalar begin = scalar_of(m, shared->begin);
    const reducer *joined = &shared->reducer;
    if (shared->place)
        store(m, shared->place->type, locate(m, shared->place),
              joined->identity ? run(m, joined->identity, NULL) : zeroed(m, shared->place->type));
    if ((int64_t)begin.bits >= (int64_t)scalar_of(m, shared->end).bits)
        return GOES_ON;
    set(m, shared->index, bytes_of(shared->index->type, begin));
    if (shared->last)
        set(m, shared->last, integer(&int_type, 1));
    execute(m, at->b);
    if (shared->place && shared->kind == REDUCE && joined->join)
        m->term(m, joined, at->where, load(m, shared->place->type, locate(m, shared->place)));
    return GOES_ON;
}

static ending execute(machine *m, const node *at)
{
    require(m, --m->steps > 0 && !(at && at->kind == GOTO));
    switch (at ? at->kind : LABEL) {
    case BLOCK:
        return run_list(m, at, 0);
    case DECLARE:
        if (at->a)
            set(m, at->variable, evaluate(m, at->a));
        return GOES_ON;
    case IF:
        return execute(m, scalar_of(m, at->a).bits ? at->b : at->c);
    case LOOP:
        return run_loop(m, at);
    case SWITCH:
        return run_switch(m, at);
    case COLLECTIVE:
        return run_collective(m, at);
    case BREAK:
        return BREAKS;
    case CONTINUE:
        return CONTINUES;
    case RETURN:
        m->result = at->a ? evaluate(m, at->a) : NULL;
        return RETURNS;
    case CASE:
    case LABEL:
        return GOES_ON;
    default:
        evaluate(m, at);
        return GOES_ON;
    }
}
