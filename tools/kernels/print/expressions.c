/* Expressions, with only the parentheses that they need, since a compiler limits how deep those nest. */
#include "print/printer.h"
#include "runtime/core/hash.h"

#include <inttypes.h>
#include <math.h>

enum { SEQUENCING = 1, ASSIGNING, CHOOSING, POSTFIX = UNARY_PRECEDENCE + 1 };

typedef struct {
    const char *text;
    int precedence;
} piece;

static piece print(printer *p, const node *at);

static const char *at_least(printer *p, const node *at, int precedence)
{
    const piece made = print(p, at);
    return made.precedence >= precedence ? made.text : formatted("(%s)", made.text);
}

const char *expression(printer *p, const node *at)
{
    return at_least(p, at, ASSIGNING);
}

const char *operand(printer *p, const node *at)
{
    return at_least(p, at, POSTFIX);
}

static piece cast_to(printer *p, const type *to, const char *value)
{
    return (piece){formatted("(%s)%s", type_name(p, unqualified(to)), value), UNARY_PRECEDENCE};
}

/* ---- Constants ---- */

/* NVRTC folds a division by zero in a table, where it cannot use the bits, but makes it at run time
 * elsewhere. */
static const char *special_real(const printer *p, const node *at, bool in_table)
{
    const bool is_nan = isnan(at->value.real), is_float = at->type->bytes == 4;
    const char *sign = signbit(at->value.real) ? "-" : "";
    if (p->target != CUDA)
        return formatted("%s__builtin_%s%s(%s)", sign, is_nan ? "nan" : "inf", is_float ? "f" : "",
                         is_nan ? "\"\"" : "");
    if (in_table)
        return formatted("%s(%d.0%s / 0)", sign, !is_nan, is_float ? "F" : "");
    return formatted(is_float ? "pith_f32_from_bits(0x%x%s0000U)"
                              : "pith_f64_from_bits(0x%x%s000000000000UL)",
                     *sign ? 0xFF : 0x7F, is_float ? (is_nan ? "C0" : "80") : (is_nan ? "F8" : "F0"));
}

/* Compilers that know a real to be zero forget its sign in a choice. LLVM makes a maximum of `x < 0 ? -0.0 :
 * x`, and NVIDIA's a minimum of `x < 0 ? x : 0`. So they are not told. */
static piece hidden_zero(printer *p, const type *of, bool is_negative)
{
    return is_negative ? cast_to(p, of, "PITH_NEGATIVE_ZERO_")
                       : (piece){formatted("pith_zero_f%d_()", 8 * of->bytes), POSTFIX};
}

static piece constant(printer *p, const node *at, bool in_table)
{
    const type *of = at->type;
    const uint64_t bits = at->value.bits;
    const char *digits;
    if (of->kind == REAL && !isfinite(at->value.real)) {
        digits = special_real(p, at, in_table);
    } else if (of->kind == REAL && at->value.real == 0 && (signbit(at->value.real) || is_gpu(p)) &&
               !in_table) {
        return hidden_zero(p, of, signbit(at->value.real));
    } else if (of->kind == REAL) {
        digits = formatted("%.*g", of->bytes == 4 ? 9 : 17, (double)at->value.real);
        digits = formatted("%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", of->bytes == 4 ? "F" : "");
    } else if (of->bytes < 4 || of->kind == POINTER) {
        return cast_to(p, of, formatted("%" PRId64, (int64_t)bits));
    } else if (of->is_unsigned) {
        digits = formatted("%" PRIu64 "U%s", bits, of->bytes == 8 ? "L" : "");
    } else {
        const bool is_lowest = (int64_t)bits == (of->bytes == 8 ? INT64_MIN : INT32_MIN);
        digits = formatted(is_lowest ? "(%" PRId64 "%s - 1)" : "%" PRId64 "%s", (int64_t)bits + is_lowest,
                           of->bytes == 8 ? "L" : "");
    }
    return (piece){digits, *digits == '-' ? UNARY_PRECEDENCE : POSTFIX};
}

const char *initialiser(printer *p, const node *at, bool in_table)
{
    if (at->kind != AGGREGATE)
        return at->kind == CONSTANT ? constant(p, at, in_table).text : expression(p, at);
    const type *of = at->type;
    if (is_opaque(p, of))
        return opaque_initialiser(p, at, in_table);
    text values;
    FILE *out = text_begin(&values);
    const bool is_union = of->kind == RECORD && of->record->is_union;
    if (is_union && at->list.count > 1)
        fprintf(out, ".%s = ", field_name(p, of, &of->record->fields.all[at->list.count - 1]));
    for (size_t k = is_union && at->list.count > 0 ? at->list.count - 1 : 0; k < at->list.count; ++k) {
        const type *part = of->kind == ARRAY ? of->of : of->record->fields.all[k].type;
        fprintf(out, "%s%s",
                at->list.all[k]      ? initialiser(p, at->list.all[k], in_table)
                : is_aggregate(part) ? "{0}"
                                     : "0",
                k + 1 < at->list.count ? ", " : "");
    }
    return formatted("{%s%s}", text_end(&values), at->list.count ? "" : "0");
}

const char *braced(printer *p, const type *of, const char *values)
{
    return formatted("(%s(%s)%s)", is_gpu(p) ? "pith_k_literal_" : "", type_name(p, unqualified(of)), values);
}

/* ---- What the check device hears ---- */

static const char *site_of(const printer *p, const node *at, const char *more)
{
    const char *site =
        formatted("%s:%d%s", unescaped(mapped_path(&p->options, at->where->file)), at->where->line, more);
    return quoted(site, strlen(site));
}

/* The last arguments of a report, or NULL if none is needed. */
static const char *report_on(const printer *p, const node *at, region *into)
{
    const address_space space = space_of(into);
    if (p->target != CHECKED || (space != IN_VIEWS && space != IN_SCRATCH))
        return NULL;
    return formatted("0x%" PRIx64 "U, %s", into->parameters, site_of(p, at, ""));
}

static const char *bounded(printer *p, const node *at, const node *index, const char *extent,
                           size_t dimension, const char *name)
{
    if (p->target != CHECKED)
        return at_least(p, index, UNARY_PRECEDENCE);
    return formatted("pith_check_index_(%s, %s, %zu, %s)", expression(p, index), extent, dimension,
                     site_of(p, at, formatted(": %s", name)));
}

/* ---- Places ---- */

static piece element_of_view(printer *p, const node *at)
{
    const char *layout = operand(p, at->b), *offset = "";
    for (size_t d = 0; d < at->list.count; ++d)
        offset = formatted(
            "%s%s%s.axis_[%zu].stride_ * %s", offset, d ? " + " : "", layout, d,
            bounded(p, at, at->list.all[d], formatted("%s.axis_[%zu].extent_", layout, d), d, at->text));
    return (piece){formatted("%s[%s]", operand(p, at->a), offset), POSTFIX};
}

static piece dereference(printer *p, const node *at)
{
    const node *sum = at->a;
    if (sum->kind != BINARY || sum->op != ADD)
        return (piece){formatted("*%s", at_least(p, sum, UNARY_PRECEDENCE)), UNARY_PRECEDENCE};
    EACH(each, p->kernel->parameters)
        if (each->elements && sum->a->kind == LOAD && sum->a->a->variable == each->variable)
            return (piece){formatted("%s[%s]", operand(p, sum->a),
                                     bounded(p, at, sum->b, formatted("%ld", each->elements), 0, each->name)),
                           POSTFIX};
    return (piece){formatted("%s[%s]", operand(p, sum->a), expression(p, sum->b)), POSTFIX};
}

static piece address(printer *p, const node *at)
{
    if (is_within_opaque(p, at->a))
        return cast_to(p, at->type, formatted("(%s)", bytes_of_part(p, at->a)));
    const bool decays = is_decay(at);
    const char *taken = formatted("%s%s", decays ? "" : "&", operand(p, at->a));
    const bool may_differ = space_of(at->type->region) == IN_TABLES || at->type->of->is_volatile;
    return may_differ ? cast_to(p, at->type, taken) : (piece){taken, decays ? POSTFIX : UNARY_PRECEDENCE};
}

static bool truncates_on_cpu(const printer *p, const type *from, const type *to)
{
    return !is_gpu(p) && from->kind == REAL && to->kind == INTEGER;
}

/* NVIDIA's assembler negates in 32 bits what its compiler narrowed to 16, so -32768 comes out positive. A
 * result that may be a negation is therefore hidden before it is narrowed. */
static bool may_negate_narrowly(const printer *p, const type *to, const type *from, operation op)
{
    return is_gpu(p) && to->kind == INTEGER && to->bytes == 2 && from->kind == INTEGER &&
           (op == NEGATE || op == SUBTRACT || op == MULTIPLY);
}

/* For CUDA, a function that makes a compound assignment to its argument. */
static const char *updater(printer *p, const node *at, const type *of)
{
    const char *op = operators[at->op].spelling, *value = expression(p, at->b);
    const char *update = at->is_postfix ? formatted("%s%s", op, op)
                         : may_negate_narrowly(p, at->type, at->b->type, at->op)
                             ? formatted(" = pith_unnarrowed_((uint32_t)(pith_part %s (%s)))", op, value)
                             : formatted(" %s= %s", op, value);
    return formatted("[&](%s &pith_part) { return pith_part%s; }", type_name(p, of), update);
}

static piece assignment_within_opaque(printer *p, const node *at)
{
    const char *bytes = bytes_of_part(p, at->a), *spelt = type_name(p, unqualified(at->a->type));
    return (piece){at->op ? formatted("pith_update_packed_<%s>(%s, %s)", spelt, bytes,
                                      updater(p, at, unqualified(at->a->type)))
                          : formatted("pith_store_packed_<%s>(%s, %s)", spelt, bytes, expression(p, at->b)),
                   POSTFIX};
}

static bool is_packed_part(const node *place)
{
    return (place->kind == FIELD || place->kind == ELEMENT) &&
           (has_packed_field(place->a->type) || is_packed_part(place->a));
}

static piece narrow_update(printer *p, const node *at)
{
    if (p->target == CUDA)
        return (piece){formatted("(%s)(%s)", updater(p, at, at->a->type), expression(p, at->a)), POSTFIX};
    const char *place = expression(p, at->a);
    return (piece){formatted("__extension__({ __typeof__(&(%s)) pith_part = &(%s); *pith_part = "
                             "pith_unnarrowed_((uint32_t)(*pith_part %s (%s))); })",
                             place, place, operators[at->op].spelling, expression(p, at->b)),
                   POSTFIX};
}

static piece assignment(printer *p, const node *at)
{
    if (is_within_opaque(p, at->a))
        return assignment_within_opaque(p, at);
    if (may_negate_narrowly(p, at->type, at->b->type, at->op) && !at->is_postfix && !is_packed_part(at->a))
        return narrow_update(p, at);
    const char *place = at_least(p, at->a, UNARY_PRECEDENCE), *value = expression(p, at->b),
               *op = operators[at->op].spelling;
    const char *report = report_on(p, at, at->a->place);
    if (report && at->op)
        return (piece){formatted("PITH_CHECK_UPDATE_(%s, (%s), %s=, (%s), %d, %s)", type_name(p, at->type),
                                 place, op, value, at->is_postfix, report),
                       POSTFIX};
    if (report)
        return (piece){
            formatted("PITH_CHECK_WRITE_(%s, (%s), (%s), %s)", type_name(p, at->type), place, value, report),
            POSTFIX};
    if (at->op && truncates_on_cpu(p, at->b->type, at->type))
        return (piece){
            formatted("PITH_TRUNCATING_(%s, (%s), %s, (%s))", type_name(p, at->a->type), place, op, value),
            POSTFIX};
    if (at->is_postfix)
        return (piece){formatted("%s%s%s", operand(p, at->a), op, op), POSTFIX};
    return (piece){formatted("%s %s= %s", place, op, value), ASSIGNING};
}

/* ---- Calls ---- */

static piece assertion(printer *p, const node *at)
{
    const char *holds = expression(p, at->list.all[0]),
               *failed = formatted(": assertion failed: %s", at->list.all[1]->text);
    if (!is_gpu(p))
        return (piece){formatted("pith_assert_(%s, %s)", holds, site_of(p, at, failed)), POSTFIX};
    const char *message =
        formatted("%s: %s:%d%s", p->kernel->name, unescaped(mapped_path(&p->options, at->where->file)),
                  at->where->line, failed);
    const uint32_t code = (uint32_t)XXH3_64bits(message, strlen(message)) | 1;
    bool is_new = true;
    EACH(each, p->assertions)
        is_new &= each->code != code;
    if (is_new)
        APPEND(p->assertions, {code, message});
    return (piece){formatted("pith_assert_(%s, pith_fault_, %" PRIu32 "U)", holds, code), POSTFIX};
}

static const char *argument(printer *p, const node *call, size_t k)
{
    const node *given = call->list.all[k];
    const char *spelt = expression(p, given);
    const bool copies = is_intrinsic(call, "PITH_COPY_BYTES_");
    const char *report =
        (is_atomic(call) && k == 0) || (copies && k < 2) ? report_on(p, call, given->type->region) : NULL;
    if (report)
        return formatted("(%s)pith_check_access_(%s, %ld, PITH_%s_, 0, %s)", type_name(p, given->type), spelt,
                         copies ? (long)call->list.all[2]->value.bits : size_of(given->type->of),
                         copies                                   ? (k ? "READS" : "WRITES")
                         : is_intrinsic(call, "pith_atomic_load") ? "READS_ATOMICALLY"
                                                                  : "WRITES_ATOMICALLY",
                         report);
    if (is_atomic(call) && k > 0) /* to C++, a comparison is a bool */
        return cast_to(p, given->type, formatted("(%s)", spelt)).text;
    return is_intrinsic(call, "printf") && given->type->kind == INTEGER
               ? cast_to(p, given->type, formatted("(%s)", spelt)).text
               : spelt;
}

static piece call(printer *p, const node *at)
{
    if (is_intrinsic(at, "pith_assert_"))
        return assertion(p, at);
    const char *arguments =
        at->kind == CALL && at->function->takes_context && is_gpu(p) ? context_arguments(p) : "";
    for (size_t k = 0; k < at->list.count; ++k)
        arguments = formatted("%s%s%s", arguments, *arguments ? ", " : "", argument(p, at, k));
    const char *made =
        formatted("%s(%s)", at->kind == CALL ? function_name(p, at->function) : at->text, arguments);
    return (piece){is_intrinsic(at, "printf") ? formatted("((void)%s)", made) : made, POSTFIX};
}

/* ---- Everything ---- */

static piece conversion(printer *p, const node *at)
{
    if (at->type->kind == POINTER &&
        strcmp(type_name(p, unqualified(at->type)), type_name(p, unqualified(at->a->type))) == 0)
        return print(p, at->a);
    const node *source = unconverted(at->a);
    if ((source->kind == UNARY || source->kind == BINARY) && source->type->kind == INTEGER &&
        may_negate_narrowly(p, at->type, at->a->type, source->op))
        return cast_to(p, at->type,
                       formatted("pith_unnarrowed_((uint32_t)%s)", at_least(p, at->a, UNARY_PRECEDENCE)));
    const piece made = cast_to(p, at->type, at_least(p, at->a, UNARY_PRECEDENCE));
    return truncates_on_cpu(p, at->a->type, at->type)
               ? (piece){formatted("PITH_TRUNCATED_(%s)", made.text), POSTFIX}
               : made;
}

static piece binary(printer *p, const node *at)
{
    const struct operator_form *op = &operators[at->op];
    /* gcc turns 0.0 - x into -x, a negative zero, if it sees from x's form that x is not one itself. */
    if (!is_gpu(p) && at->op == SUBTRACT && at->type->kind == REAL && at->a->kind == CONSTANT &&
        at->a->value.real == 0) {
        const char *spelt = type_name(p, unqualified(at->type)), *zero = expression(p, at->a);
        return (piece){formatted("({ %s pith_zero = %s; pith_zero - %s; })", spelt, zero, operand(p, at->b)),
                       POSTFIX};
    }
    const char *left = at_least(p, at->a, op->precedence);
    const char *made = formatted("%s %s %s", left, op->spelling, at_least(p, at->b, op->precedence + 1));
    const bool subtracts_pointers =
        at->op == SUBTRACT && at->b->type->kind == POINTER; /* which may give 32 bits */
    return subtracts_pointers ? cast_to(p, at->type, formatted("(%s)", made)) : (piece){made, op->precedence};
}

static piece print(printer *p, const node *at)
{
    const char *first, *second;
    if (is_within_opaque(p, at)) {
        first = type_name(p, unqualified(at->type));
        return (piece){formatted("pith_load_packed_<%s>(%s)", first, bytes_of_part(p, at)), POSTFIX};
    }
    switch (at->kind) {
    case VARIABLE:
        return (piece){variable_name(p, at->variable), POSTFIX};
    case DEREFERENCE:
        return dereference(p, at);
    case FIELD:
        return (piece){formatted("%s.%s", operand(p, at->a), field_name(p, at->a->type, at->field)), POSTFIX};
    case ELEMENT:
        first = operand(p, at->a);
        return (piece){formatted("%s[%s]", first, expression(p, at->b)), POSTFIX};
    case AT:
        return element_of_view(p, at);
    case CONSTANT:
        return constant(p, at, false);
    case TEXT:
        return (piece){quoted(at->text, (size_t)at->type->length - 1), POSTFIX};
    case AGGREGATE:
        first = initialiser(p, at, false);
        return (piece){is_opaque(p, at->type) ? first : braced(p, at->type, first), POSTFIX};
    case LOAD:
        first = report_on(p, at, at->a->place);
        second = first ? expression(p, at->a) : NULL;
        return first ? (piece){formatted("PITH_CHECK_READ_(%s, (%s), %s)", type_name(p, at->type), second,
                                         first),
                               POSTFIX}
                     : print(p, at->a);
    case ADDRESS:
        return address(p, at);
    case CONVERT:
        return conversion(p, at);
    case UNARY:
        if (at->op == NEGATE && at->type->kind == REAL && at->a->kind == CONSTANT && at->a->value.real == 0 &&
            !signbit(at->a->value.real))
            return hidden_zero(p, at->type, true);
        return (piece){formatted("%s %s", operators[at->op].spelling, at_least(p, at->a, UNARY_PRECEDENCE)),
                       UNARY_PRECEDENCE};
    case BINARY:
        return binary(p, at);
    case CHOICE:
        first = at_least(p, at->a, CHOOSING + 1);
        second = expression(p, at->b);
        return (piece){formatted("%s ? %s : %s", first, second, at_least(p, at->c, CHOOSING)), CHOOSING};
    case SEQUENCE:
        first = at_least(p, at->a, SEQUENCING);
        return (piece){formatted("%s, %s", first, expression(p, at->b)), SEQUENCING};
    case ASSIGN:
        return assignment(p, at);
    default:
        return call(p, at);
    }
}
