/* Specifiers and declarators. A type that kernels lack is read as FOREIGN, and refused only where one uses
 * it. */
#include "parse/parser.h"

enum { MAX_TYPE_DEPTH = 32, MAX_ALIGNMENT = 4096 };

static const char basic_words[] =
    "void _Bool char short int long float double signed __signed __signed__ unsigned";
static const char foreign_words[] = "_Complex _Imaginary __complex__ __int128 __int128_t __uint128_t "
                                    "_Float16 __fp16 __bf16 _Float64x _Float128 "
                                    "__float128 __float80 __builtin_va_list _Atomic";
static const char ignored_words[] = "inline __inline __inline__ _Noreturn auto register __extension__";
static const char qualifier_words[] = "const __const volatile __volatile__ restrict __restrict __restrict__";
static const char attribute_words[] = "__attribute__ __attribute _Alignas alignas asm __asm __asm__";
static const char other_words[] =
    "struct union enum typeof __typeof __typeof__ typedef static extern _Thread_local __thread";

const type *character_type(void)
{
    return NEW(type, INTEGER, 1, .is_unsigned = dialect.char_is_unsigned, .is_twin = true);
}

static const type *named_type(const token *at)
{
    const binding *meaning = at->kind == WORD ? look_up(at->symbol) : NULL;
    return meaning              ? meaning->type
           : is(at, "bool")     ? &bool_type
           : is(at, "_Float32") ? &float_type
           : is(at, "_Float64") ? &double_type
                                : NULL;
}

bool begins_type(const token *at)
{
    while (is(at, "__extension__"))
        ++at;
    return at->kind == WORD &&
           (is_one_of(at, basic_words) || is_one_of(at, foreign_words) || is_one_of(at, ignored_words) ||
            is_one_of(at, qualifier_words) || is_one_of(at, other_words) ||
            is_one_of(at, "__attribute__ _Alignas alignas") || named_type(at));
}

/* ---- Attributes and qualifiers ---- */

static void read_alignment(attributes *into)
{
    const token *where = expect("(");
    const int64_t bytes =
        begins_type(parser.at) ? alignment_of(read_type_name()) : read_integer_constant("an alignment");
    if (bytes < 0 || bytes > MAX_ALIGNMENT || (bytes & (bytes - 1)))
        reject(where, "an alignment must be a power of two, of at most %d", MAX_ALIGNMENT);
    into->alignment = bytes > into->alignment ? (int)bytes : into->alignment;
    expect(")");
}

static void read_attribute(attributes *into)
{
    const char *spelt = text_of(expect_name());
    const char *name = starts_with(spelt, "__") && strlen(spelt) > 4
                           ? formatted("%.*s", (int)strlen(spelt) - 4, spelt + 2)
                           : spelt;
    into->is_packed |= is_among(name, "packed");
    into->may_alias |= is_among(name, "may_alias");
    if (is_among(name,
                 "vector_size ext_vector_type neon_vector_type mode cleanup scalar_storage_order ms_struct "
                 "transparent_union address_space"))
        into->refusal = formatted("kernels cannot use the attribute '%s': GPUs lack it", name);
    if (is_among(name, "aligned") && is(parser.at, "("))
        read_alignment(into);
    else if (is_among(name, "aligned"))
        into->alignment = 16;
    else if (is(parser.at, "("))
        parser.at = skip(parser.at);
}

static bool read_attributes(attributes *into)
{
    const token *first = parser.at;
    while (is_one_of(parser.at, attribute_words) || (is(parser.at, "[") && is(parser.at + 1, "["))) {
        if (take("_Alignas") || take("alignas")) {
            read_alignment(into);
        } else if (take("__attribute__") || take("__attribute")) {
            expect("(");
            for (expect("("); !take(")");)
                if (!take(","))
                    read_attribute(into);
            expect(")");
        } else { /* a name for the linker, or [[an attribute]] */
            parser.at += parser.at->kind == WORD;
            parser.at = parser.at->partner > parser.at ? skip(parser.at) : parser.at;
        }
    }
    return parser.at != first;
}

static bool read_qualifier(type *into)
{
    if (!is_one_of(parser.at, qualifier_words))
        return false;
    const char *word = text_of(parser.at++);
    *(strstr(word, "const")      ? &into->is_const
      : strstr(word, "volatile") ? &into->is_volatile
                                 : &into->is_restrict) = true;
    return true;
}

/* ---- Structs, unions and enums ---- */

static void read_fields(record *into, attributes whole, int pack)
{
    if (take(";") || read_static_assertion())
        return;
    const specifiers base = read_specifiers();
    do {
        const declarator each = read_declarator(base, false);
        if (take(":")) {
            read_conditional();
            into->refusal =
                "kernels cannot use bit-fields, which devices lay out differently: use shifts and masks";
        } else if (each.name || (each.type->kind == RECORD && !each.type->record->tag)) {
            const int natural = whole.is_packed || each.attributes.is_packed ? 1 : alignment_of(each.type);
            const int wanted = each.attributes.alignment > natural ? each.attributes.alignment : natural;
            add_field(into,
                      (field){each.name, each.type, .alignment = pack > 0 && pack < wanted ? pack : wanted});
        }
    } while (take(","));
    if (!is(parser.at, "}"))
        expect(";");
}

/* The attributes after the closing brace bear on what lies before it. */
static const token *read_closing_attributes(attributes *into)
{
    const token *brace = parser.at;
    parser.at = skip(brace);
    if (is(parser.at, "__attribute__"))
        read_attributes(into);
    const token *end = parser.at;
    parser.at = brace + 1;
    return end;
}

static const type *read_record(bool is_union)
{
    attributes whole = {0};
    read_attributes(&whole);
    const token *tag = parser.at->kind == WORD ? parser.at++ : NULL;
    const binding *known = tag ? look_up_tag(tag->symbol, is_one_of(parser.at, "{ ;")) : NULL;
    const type *found =
        known ? known->type : NEW(type, RECORD, .record = NEW(record, tag, .is_union = is_union));
    if (found->kind != RECORD || (is(parser.at, "{") && found->record->alignment))
        reject(parser.at, "the tag '%s' is defined twice", tag ? text_of(tag) : "");
    record *made = found->record;
    made->origin = made;
    if (tag && !known)
        bind_name(tag, (binding){.is_tag = true, .type = found});
    if (tag && !is(parser.at, "{"))
        return found;

    parser.at = expect("{");
    const int pack = parser.at->partner->pack;
    const token *end = read_closing_attributes(&whole);
    made->alignment = 1;
    while (!take("}"))
        read_fields(made, whole, pack);
    if (pack < 0)
        made->refusal = "kernels cannot use a struct under this #pragma: write #pragma pack with a number";
    made->refusal = whole.refusal ? whole.refusal : made->refusal;
    complete_record(made, whole.alignment);
    parser.at = end;
    if (tag && !parser.function)
        note_layout(formatted("%s %s", is_union ? "union" : "struct", text_of(tag)), found, tag);
    return whole.may_alias ? NEW(type, RECORD, .may_alias = true, .record = made) : found;
}

static bool holds(const type *of, const node *constant)
{
    const bool is_negative = !constant->type->is_unsigned && (int64_t)constant->value.bits < 0;
    const uint64_t bits = converted_scalar(constant->value, constant->type, of).bits;
    return bits == constant->value.bits && is_negative == (!of->is_unsigned && (int64_t)bits < 0);
}

/* As gcc and clang choose: unsigned unless a value is negative, and an int unless that is too small. */
static const type *type_for(nodes enumerators, bool is_packed)
{
    for (int bytes = is_packed ? 1 : 4; bytes <= 8; bytes *= 2) {
        for (int is_unsigned = 1; is_unsigned >= 0; --is_unsigned) {
            const type *tried = integer_type(bytes, is_unsigned);
            bool fits = true;
            EACH(each, enumerators)
                fits &= holds(tried, *each);
            if (fits)
                return tried;
        }
    }
    return &long_type;
}

static const type *read_enum(void)
{
    attributes whole = {0};
    read_attributes(&whole);
    const token *tag = parser.at->kind == WORD ? parser.at++ : NULL;
    const type *fixed =
        is(parser.at, ":") && begins_type(parser.at + 1) && take(":") ? read_specifiers().type : NULL;
    if (tag && !is(parser.at, "{")) {
        const binding *known = look_up_tag(tag->symbol, false);
        return known ? known->type : foreign_type(formatted("enum %s is not defined", text_of(tag)));
    }
    parser.at = expect("{");
    const token *end = read_closing_attributes(&whole);
    nodes enumerators = {0};
    for (node *next = constant_of(parser.at, &int_type, 0); !take("}");) {
        const token *name = expect_name();
        read_attributes(&(attributes){0});
        node *given = take("=") ? value_of(read_conditional()) : next;
        if (given->kind != CONSTANT || !is_integer(given->type))
            reject(name, "the value of '%s' must be an integer constant", text_of(name));
        node *own = constant_of(name, holds(&int_type, given) ? &int_type : given->type, given->value.bits);
        bind_name(name, (binding){.constant = own});
        APPEND(enumerators, own);
        next = constant_of(name, common_type(own->type, &long_type), own->value.bits + 1);
        if (!is(parser.at, "}"))
            expect(",");
    }
    const type *chosen = fixed && is_integer(fixed)
                             ? fixed
                             : type_for(enumerators, whole.is_packed || dialect.enums_are_short);
    EACH(each, enumerators)
        if (chosen == fixed || !holds(&int_type, *each))
            (*each)->type = chosen;
    if (tag)
        bind_name(tag, (binding){.is_tag = true, .type = chosen});
    parser.at = end;
    return chosen;
}

/* ---- Specifiers ---- */

static const type *basic_type(const char *said, int longs)
{
    const bool is_unsigned = is_among("unsigned", said);
    if (is_among("void", said))
        return &void_type;
    if (is_among("_Bool", said))
        return &bool_type;
    if (is_among("float", said))
        return &float_type;
    if (is_among("double", said))
        return longs ? &long_double_type : &double_type;
    if (is_among("char", said))
        return strstr(said, "signed") ? integer_type(1, is_unsigned) : character_type();
    return NEW(type, INTEGER,
               is_among("short", said) ? 2
               : longs                 ? 8
                                       : 4,
               .is_unsigned = is_unsigned, .is_twin = longs > 1);
}

static const char *read_foreign_word(void)
{
    const token *word = parser.at++;
    if (is(word, "_Atomic") && is(parser.at, "("))
        parser.at = skip(parser.at);
    return formatted("kernels cannot use '%s': %s", text_of(word),
                     is(word, "_Atomic")               ? "use pith_atomic_add and its kin"
                     : strstr(text_of(word), "omplex") ? "use pith_cf32 or pith_cf64"
                                                       : "GPUs lack it");
}

static const type *read_typeof(void)
{
    expect("(");
    const type *found = begins_type(parser.at) ? read_type_name() : read_unevaluated(read_expression)->type;
    expect(")");
    return found;
}

specifiers read_specifiers(void)
{
    specifiers read = {0};
    type qualifiers = {0};
    const char *said = NULL;
    int longs = 0;
    descend();
    for (const token *at; (at = parser.at)->kind == WORD || is(at, "[");) {
        if (read_qualifier(&qualifiers) || read_attributes(&read.attributes))
            continue;
        if (is_one_of(at, foreign_words)) {
            read.attributes.refusal = read_foreign_word();
            said = said || !is(at, "_Atomic") || parser.at > at + 1 ? "int" : NULL;
            continue;
        }
        ++parser.at;
        read.is_typedef |= is(at, "typedef");
        read.is_static |= is_one_of(at, "static _Thread_local __thread");
        read.is_extern |= is(at, "extern");
        longs += is(at, "long");
        if (is_one_of(at, basic_words))
            said = formatted("%.64s %s", said ? said : "", text_of(at));
        else if (is_one_of(at, "struct union"))
            read.type = read_record(is(at, "union"));
        else if (is(at, "enum"))
            read.type = read_enum();
        else if (is_one_of(at, "typeof __typeof __typeof__"))
            read.type = read_typeof();
        else if (!is_one_of(at, ignored_words) && !is_one_of(at, other_words) &&
                 (read.type || said || !(read.type = named_type(at)))) {
            parser.at = at;
            break;
        }
    }
    if (!read.type && !said) {
        reject_foreign_word(parser.at);
        reject(parser.at,
               "unknown type name '%s'; declare a type in the kernel file or in a header that it includes",
               text_of(parser.at));
    }
    read.type = qualified_like(read.type ? read.type : basic_type(said, longs), &qualifiers);
    if (!read.is_typedef)
        find_definition(read.type);
    ascend();
    return read;
}

/* ---- Declarators ---- */

static const type *read_suffixes(const type *of, bool decays, declarator *into)
{
    const token *opening = parser.at;
    if (!is_one_of(opening, "[ (") || is(opening + 1, "["))
        return of;
    if (is(opening, "(")) {
        parser.at = skip(opening);
        into->parameters = opening;
        return NEW(type, FUNCTION, .of = of);
    }
    ++parser.at;
    const node *length = decays || is(parser.at, "]") ? NULL : value_of(read_assignment());
    parser.at = decays ? opening->partner : parser.at;
    expect("]");
    descend();
    of = read_suffixes(of, false, into);
    ascend();
    if (length && (length->kind != CONSTANT || !is_integer(length->type)))
        return foreign_type(
            "a variable length array cannot be used; its size must be a constant, such as an enum or "
            "a FIXED parameter with ONE_OF. SCRATCH is sized at launch, and RANK(2) gives a view rows");
    if (length && (int64_t)length->value.bits < 0)
        reject(opening, "the size of an array is negative");
    return array_of(of, length ? (long)length->value.bits : -1);
}

static const type *read_derived(const type *of, bool is_parameter, declarator *into)
{
    for (int stars = 0; take("*"); ++stars) {
        type *pointer =
            NEW(type, POINTER, 8, .is_unsigned = true, .of = of, .region = new_region(NOWHERE, 0));
        while (read_qualifier(pointer) || read_attributes(&into->attributes))
            continue;
        of = stars < MAX_TYPE_DEPTH ? pointer : of;
    }
    const token *opening = parser.at;
    if (is(opening, "(") && !is(opening + 1, ")") && !begins_type(opening + 1)) {
        parser.at = skip(opening);
        of = read_suffixes(of, false, into);
        const token *end = parser.at;
        parser.at = opening + 1;
        of = read_derived(of, is_parameter, into);
        expect(")");
        parser.at = end;
        return of;
    }
    if (parser.at->kind == WORD && !is_one_of(parser.at, attribute_words))
        into->name = parser.at++;
    return read_suffixes(of, is_parameter, into);
}

declarator read_declarator(specifiers base, bool is_parameter)
{
    declarator read = {.attributes = base.attributes};
    const token *first = parser.at;
    read_attributes(&read.attributes);
    read.type = read_derived(with_new_regions(base.type), is_parameter, &read);
    read_attributes(&read.attributes);
    if (depth_of(read.type) >= MAX_TYPE_DEPTH)
        reject(first, "pointers, arrays and structs nest more than %d deep", MAX_TYPE_DEPTH);
    if (is_parameter && read.type->kind == ARRAY)
        read.type = pointer_to(read.type->of, new_region(NOWHERE, 0));
    if (read.attributes.refusal && read.type->kind != FUNCTION)
        read.type = foreign_type(read.attributes.refusal);
    else if (read.attributes.refusal)
        read.type = NEW(type, FUNCTION, .of = foreign_type(read.attributes.refusal));
    return read;
}

const type *read_type_name(void)
{
    const declarator read = read_declarator(read_specifiers(), false);
    if (read.name)
        reject(read.name, "expected the end of a type before '%s'", text_of(read.name));
    return read.type;
}

bool read_static_assertion(void)
{
    const token *where = parser.at;
    if (!take("_Static_assert") && !take("static_assert"))
        return false;
    const token *opening = expect("(");
    if (read_integer_constant("a static assertion") == 0)
        reject(where, "static assertion failed: %s",
               spell((span){parser.at + is(parser.at, ","), opening->partner}));
    parser.at = skip(opening);
    expect(";");
    return true;
}
