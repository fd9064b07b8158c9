/* Calls: of helpers, of the language's functions, and of those of the C library that kernels have. */
#include "parse/parser.h"

#include <math.h>

static nodes read_arguments(void)
{
    nodes read = {0};
    for (expect("("); !take(")");) {
        APPEND(read, read_assignment());
        if (!is(parser.at, ")"))
            expect(",");
    }
    return read;
}

static void require_count(const token *name, nodes given, size_t wanted)
{
    if (given.count != wanted)
        reject(name, "'%s' takes %zu argument%s, not %zu", text_of(name), wanted, wanted == 1 ? "" : "s",
               given.count);
}

static node *intrinsic(const token *where, const char *name, const type *result, nodes arguments,
                       bool is_impure)
{
    if (parser.function)
        parser.function->is_impure |= is_impure;
    return in_order(
        NEW(node, INTRINSIC, where, result, .list = arguments, .text = name, .is_impure = is_impure));
}

node *call_helper(const token *where, helper *called, nodes arguments)
{
    function *instance = instantiate(called, where);
    require_count(where, arguments, instance->parameters.count);
    for (size_t k = 0; k < arguments.count; ++k) {
        const type *wanted = instance->parameters.all[k]->type;
        if (is_own_struct(wanted, "pith_layout_") && !are_compatible(arguments.all[k]->type, wanted))
            reject(where, "the view that '%s' gets must have the rank of its PITH_VIEW_PARAMETER",
                   text_of(where));
        arguments.all[k] = converted(arguments.all[k], wanted);
    }
    const char *name = text_of(instance->name);
    if (!called->source->body)
        return intrinsic(where, name, instance->result, arguments,
                         starts_with(name, "pith_vector_") ? !strstr(name, "rank") && !strstr(name, "length")
                                                           : strstr(name, "barrier") != NULL);
    if (parser.function) {
        parser.function->is_impure |= instance->is_impure;
        parser.function->takes_context |= instance->takes_context;
    }
    return in_order(NEW(node, CALL, where, instance->result, .list = arguments, .function = instance,
                        .is_impure = instance->is_impure));
}

static helper *own_helper(const char *name)
{
    const binding *found = look_up(intern(name));
    helper *own = found ? found->helper : NULL;
    return own && own->source->function->in_library &&
                   (own->source->body || strstr(own->source->function->file, "kernel/"))
               ? own
               : NULL;
}

/* ---- One name for several types: pith_add on floats is pith_add_f32_ ---- */

static const char *suffix_of(const type *of)
{
    if (is_own_struct(of, "pith_cf") || is_own_struct(of, "pith_loc_"))
        return strrchr(text_of(of->record->tag), '_') + 1;
    return is_number(of) ? formatted("%c%d",
                                     of->kind == REAL  ? 'f'
                                     : of->is_unsigned ? 'u'
                                                       : 'i',
                                     8 * of->bytes)
                         : "";
}

static node *call_overloaded(const token *name, const char *stem, nodes arguments)
{
    static const struct {
        const char *names, *wanted;
        size_t count;
        enum { BY_FIRST, ALL_ALIKE, AS_FOR_A_SUM } rule;
    } families[] = {
        {"pith_add pith_sub pith_mul pith_div", "two reals, or two complex numbers, of one type", 2,
         ALL_ALIKE},
        {"pith_neg pith_conj pith_real pith_imag", "a real or a complex number", 1, BY_FIRST},
        {"pith_abs", "a signed integer, a real or a complex number", 1, BY_FIRST},
        {"pith_scale", "a real or a complex number, and a real", 2, BY_FIRST},
        {"pith_min pith_max", "two integers or reals", 2, AS_FOR_A_SUM},
        {"pith_minloc pith_maxloc", "a pith_loc_f64 or one of its kin, a value and an index", 3, BY_FIRST},
        {"pith_isnan pith_isinf pith_isinf_sign pith_isfinite pith_isnormal pith_signbit", "a real", 1,
         BY_FIRST},
        {"pith_isgreater pith_isgreaterequal pith_isless pith_islessequal pith_islessgreater "
         "pith_isunordered",
         "two reals", 2, AS_FOR_A_SUM},
        {"pith_fpclassify", "a real", 6, BY_FIRST},
    };
    for (size_t k = 0; k < COUNT_OF(families); ++k) {
        if (!is_among(stem, families[k].names))
            continue;
        require_count(name, arguments, families[k].count);
        const type *first = arguments.all[0]->type, *last = arguments.all[arguments.count - 1]->type;
        const type *deciding = families[k].count == 6 ? last : first;
        if (families[k].rule == AS_FOR_A_SUM)
            deciding = is_number(first) && is_number(last) ? common_type(first, last) : &void_type;
        helper *found = own_helper(formatted("%s_%s_", stem, suffix_of(deciding)));
        const bool wants_located = strstr(stem, "loc");
        if (!found || wants_located != is_own_struct(first, "pith_loc_") ||
            (families[k].rule == ALL_ALIKE && strcmp(suffix_of(first), suffix_of(last)) != 0))
            reject(name, "%s takes %s", text_of(name), families[k].wanted);
        return call_helper(name, found, arguments);
    }
    return NULL;
}

/* ---- What no prototype can describe ---- */

static node *call_atomic(const token *name, nodes arguments)
{
    const char *operation_name = text_of(name) + strlen("pith_atomic_");
    if (!is_among(operation_name, "load store add min max and or xor exchange compare_exchange"))
        return NULL;
    require_count(name, arguments,
                  is(name, "pith_atomic_load")               ? 1
                  : is(name, "pith_atomic_compare_exchange") ? 3
                                                             : 2);
    const type *pointer = (arguments.all[0] = value_of(arguments.all[0]))->type;
    const bool takes_reals = !is_among(operation_name, "and or xor");
    const type *of = pointer->kind == POINTER ? unqualified(pointer->of) : &void_type;
    if (!(of->kind == INTEGER || (of->kind == REAL && takes_reals)) || (of->bytes != 4 && of->bytes != 8))
        reject(name, "%s takes the address of an integer%s of 32 or 64 bits, such as &y[k]", text_of(name),
               takes_reals ? " or a real" : "");
    require_writable(dereference(name, arguments.all[0]));
    for (size_t k = 1; k < arguments.count; ++k)
        arguments.all[k] = converted(arguments.all[k], of);
    return intrinsic(name, text_of(name), is(name, "pith_atomic_store") ? &void_type : of, arguments, true);
}

/* PITH_AT(a, i, j) arrives as pith_at_(a, a_layout_, "a", i, j). */
static node *index_view(const token *name, nodes arguments)
{
    if (arguments.count < 3 || !is_own_struct(arguments.all[1]->type, "pith_layout_") ||
        arguments.all[2]->kind != TEXT || arguments.all[0]->type->kind != POINTER)
        reject(name, "PITH_AT needs a view that is declared with its rank");
    node *pointer = value_of(arguments.all[0]), *layout = arguments.all[1];
    const char *view = arguments.all[2]->text;
    const long rank = layout->type->record->fields.all[0].type->length;
    if ((long)arguments.count - 3 != rank)
        reject(name, "'%s' has RANK(%ld), so PITH_AT takes %ld ind%s, not %zu", view, rank, rank,
               rank == 1 ? "ex" : "ices", arguments.count - 3);
    node *made = NEW(node, AT, name, pointer->type->of, pointer->type->region, pointer, value_of(layout),
                     .text = view);
    for (size_t k = 3; k < arguments.count; ++k)
        APPEND(made->list, converted(arguments.all[k], &long_type));
    node *ordered = in_order(made);
    return ordered == made ? made : dereference(name, sequence(ordered->a, address_of(name, made)));
}

static node *with_pointers(const token *name, const char *spelt, nodes arguments, size_t pointers,
                           size_t count)
{
    require_count(name, arguments, count);
    for (size_t k = 0; k < count; ++k) {
        arguments.all[k] =
            k < pointers ? value_of(arguments.all[k]) : converted(arguments.all[k], &long_type);
        if (k < pointers && arguments.all[k]->type->kind != POINTER)
            reject(name, "%s takes an address, such as &x[i]", text_of(name));
    }
    return intrinsic(name, spelt, &void_type, arguments, false);
}

static node *copy_bytes(const token *name, nodes arguments)
{
    require_count(name, arguments, 3);
    const node *bytes = value_of(arguments.all[2]);
    if (bytes->kind != CONSTANT || !is_integer(bytes->type) || bytes->value.bits > MAX_BYTES)
        reject(name, "kernels call memcpy only with a constant size: write a loop");
    const node *to = unconverted(value_of(arguments.all[0])), *from = unconverted(value_of(arguments.all[1]));
    if (to->type->kind == POINTER && from->type->kind == POINTER &&
        (has_pointers(to->type->of) || has_pointers(from->type->of)))
        reject(name, "a GPU must know what each pointer points into, so memcpy cannot copy one; assign it");
    if (parser.function && !(to->kind == ADDRESS && variable_of(to->a)))
        parser.function->is_impure = true;
    return with_pointers(name, "PITH_COPY_BYTES_", arguments, 2, 3);
}

static node *call_special(const token *name, const char *stem, nodes arguments)
{
    if (starts_with(text_of(name), "pith_atomic_"))
        return call_atomic(name, arguments);
    if (is(name, "pith_at_"))
        return index_view(name, arguments);
    if (is_one_of(name, "pith_prefetch pith_prefetch_one"))
        return with_pointers(name, text_of(name), arguments, 1, is(name, "pith_prefetch") ? 2 : 1);
    if (is_among(stem, "memcpy"))
        return copy_bytes(name, arguments);
    if (is(name, "pith_assert_") && arguments.count == 2 && arguments.all[1]->kind == TEXT &&
        parser.function) {
        parser.function->takes_context = true;
        arguments.all[0] = cast(arguments.all[0], &bool_type);
        return intrinsic(name, "pith_assert_", &bool_type, arguments, true);
    }
    if (is(name, "pith_rounded_") && arguments.count == 1 && arguments.all[0]->type->kind == REAL) {
        arguments.all[0] = value_of(arguments.all[0]);
        return intrinsic(name, "PITH_ROUNDED_", arguments.all[0]->type, arguments, false);
    }
    if (is_among(stem, "printf __printf_chk") && arguments.count > !is_among(stem, "printf")) {
        if (!is_among(stem, "printf"))
            arguments = (nodes){arguments.all + 1, arguments.count - 1};
        node *call = NEW(node, INTRINSIC, name, .list = arguments);
        make_printf_portable(call);
        return intrinsic(name, "printf", &void_type, call->list, true);
    }
    if (!starts_with(text_of(name), "__builtin_"))
        return NULL;
    if (is_among(stem, "expect") && arguments.count == 2)
        return converted(arguments.all[0], &long_type);
    if (is_among(stem, "inf inff huge_val huge_valf nan nanf"))
        return NODE(CONSTANT, name, is_among(stem, "inff huge_valf nanf") ? &float_type : &double_type,
                    .value.real = *stem == 'n' ? NAN : INFINITY);
    return NULL;
}

node *read_call(const token *name)
{
    const binding *meaning = look_up(name->symbol);
    helper *declared = meaning ? meaning->helper : NULL;
    const char *stem = text_of(name) + (starts_with(text_of(name), "__builtin_") ? strlen("__builtin_") : 0);
    const char *own_name = starts_with(stem, "pith_") ? stem : formatted("pith_%s", stem);
    helper *stand_in = own_helper(formatted("%s_", own_name));
    stand_in = stand_in && own_name != stem && strstr(stand_in->source->function->file, "c_library")
                   ? stand_in
                   : NULL;

    /* The system may define its functions in line, but those are not for other devices. */
    const bool is_the_users =
        declared && declared->source->body &&
        !(declared->source->function->in_system && (stand_in || is_among(stem, "printf memcpy")));
    if (!is_the_users && !stand_in && !starts_with(stem, "pith_") && stem == text_of(name) &&
        !is_among(stem, "printf __printf_chk memcpy"))
        reject_unknown(name, true);
    const nodes arguments = read_arguments();
    if (declared && (is_the_users || own_helper(text_of(name))))
        return call_helper(name, declared, arguments);
    node *made = stand_in ? call_helper(name, stand_in, arguments) : call_special(name, stem, arguments);
    made = made ? made : call_overloaded(name, own_name, arguments);
    if (!made)
        reject_unknown(name, true);
    return made;
}
