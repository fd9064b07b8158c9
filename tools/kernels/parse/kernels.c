#include "parse/kernels.h"

#include "parse/parser.h"

#include <pith/kernel/math_list.h>

enum { MAX_DECLARED = 32, MAX_VERSIONS = 64 };

typedef struct {
    const char *macro, *leading; /* `leading` is what stands before the parameters */
    pith_pattern_ pattern;
    int rank;
    bool reduces;
} pattern_form;

static const pattern_form patterns[] = {
    {"PITH_FOR", "name, i", PITH_PATTERN_RANGE_, 1, false},
    {"PITH_FOR_2D", "name, i, j", PITH_PATTERN_RANGE_, 2, false},
    {"PITH_FOR_3D", "name, i, j, k", PITH_PATTERN_RANGE_, 3, false},
    {"PITH_FOR_4D", "name, i, j, k, l", PITH_PATTERN_RANGE_, 4, false},
    {"PITH_FOR_5D", "name, i, j, k, l, m", PITH_PATTERN_RANGE_, 5, false},
    {"PITH_FOR_6D", "name, i, j, k, l, m, n", PITH_PATTERN_RANGE_, 6, false},
    {"PITH_REDUCE", "name, i", PITH_PATTERN_RANGE_, 1, true},
    {"PITH_REDUCE_2D", "name, i, j", PITH_PATTERN_RANGE_, 2, true},
    {"PITH_REDUCE_3D", "name, i, j, k", PITH_PATTERN_RANGE_, 3, true},
    {"PITH_REDUCE_4D", "name, i, j, k, l", PITH_PATTERN_RANGE_, 4, true},
    {"PITH_REDUCE_5D", "name, i, j, k, l, m", PITH_PATTERN_RANGE_, 5, true},
    {"PITH_REDUCE_6D", "name, i, j, k, l, m, n", PITH_PATTERN_RANGE_, 6, true},
    {"PITH_SCAN", "name, i, last", PITH_PATTERN_SCAN_, 1, true},
    {"PITH_TEAM", "name, team", PITH_PATTERN_TEAM_, 1, false},
    {"PITH_REDUCE_TEAMS", "name, team", PITH_PATTERN_TEAM_, 1, true},
};

/* One (MODE, type, name, options...), as tokens. */
typedef struct {
    const token *mode, *name;
    span type, options;
} entry;

typedef LIST(entry) entries;

typedef struct {
    declarations file;
    kernel made;
    long choice; /* the version's number, from which each ONE_OF takes a digit */
    long versions;
} reading;

static bool is_word(span item)
{
    return item.end == item.first + 1 && item.first->kind == WORD;
}

static entries read_entries(span list)
{
    entries read = {0};
    if (is(list.end - 1, ","))
        reject(list.end - 1, "no parameter follows the last ','");
    while (list.first < list.end) {
        const span item = next_item(&list);
        span fields = is(item.first, "(") && skip(item.first) == item.end ? inside(item.first)
                                                                          : (span){item.first, item.first};
        const span mode = next_item(&fields), type_name = next_item(&fields), name = next_item(&fields);
        if (!is_word(mode) || type_name.first == type_name.end || !is_word(name) ||
            (begins_type(name.first) && !begins_type(type_name.first)))
            reject(item.first, "a parameter is written (MODE, type, name), not '%s'", spell(item));
        if (read.count == MAX_DECLARED)
            reject(item.first,
                   "a kernel or a struct of views has at most %d parameters; put values in a struct, and "
                   "views in PITH_VIEWS",
                   MAX_DECLARED);
        APPEND(read, {mode.first, name.first, type_name, fields});
    }
    return read;
}

static pith_role_ role_of(const token *mode)
{
    static const char *const modes[] = {[PITH_ROLE_VALUE_] = "VALUE",
                                        [PITH_ROLE_FIXED_] = "FIXED",
                                        [PITH_ROLE_IN_] = "IN",
                                        [PITH_ROLE_OUT_] = "OUT",
                                        [PITH_ROLE_INOUT_] = "INOUT SCATTER",
                                        [PITH_ROLE_SCRATCH_] = "SCRATCH",
                                        [PITH_ROLE_REDUCER_] = reducer_modes};
    for (pith_role_ role = PITH_ROLE_VALUE_; role <= PITH_ROLE_REDUCER_; ++role)
        if (is_one_of(mode, modes[role]))
            return role;
    reject(mode, "'%s' is not a mode; the modes are VALUE FIXED IN OUT INOUT SCATTER VIEWS SCRATCH %s",
           text_of(mode), reducer_modes);
}

static const type *read_element_type(entry of)
{
    for (const token *at = of.type.first; at < of.type.end; ++at)
        if (at->kind != WORD || is_one_of(at, "const volatile void"))
            reject(at, "the type of '%s' is the element's alone, without '%s'; its mode says the rest",
                   text_of(of.name), text_of(at));
    parser.at = of.type.first;
    const type *read = read_type_name();
    if (refusal_of(read) || size_of(read) < 0 || read->kind == ARRAY)
        reject(of.mode, "%s",
               refusal_of(read) ? refusal_of(read)
                                : "the type of a parameter is a number or a complete struct");
    return read;
}

static void read_options(parameter *into, span options)
{
    while (options.first < options.end) {
        const span option = next_item(&options);
        const bool has_arguments = is(option.first + 1, "(") && skip(option.first + 1) == option.end;
        parser.at = option.first + 2;
        if (is_view(into) && is_word(option) && is(option.first, "ALIASED")) {
            into->aliased = true;
        } else if (is_view(into) && is(option.first, "RANK") && has_arguments &&
                   option.end == option.first + 4 && !into->aliased && !into->rank &&
                   is_one_of(option.first + 2, "1 2 3 4 5 6")) {
            into->rank = *text_of(option.first + 2) - '0';
        } else if (into->role == PITH_ROLE_REDUCER_ && is(option.first, "ELEMENTS") && has_arguments) {
            into->elements = read_integer_constant("ELEMENTS");
            if (into->elements < 1 || into->elements > PITH_MAX_REDUCER_BYTES_)
                reject(option.first, "the reducer '%s' needs at least one element, and at most %d bytes",
                       into->name, PITH_MAX_REDUCER_BYTES_);
            expect(")");
        } else if (into->role == PITH_ROLE_FIXED_ && is(option.first, "ONE_OF") && has_arguments) {
            do
                APPEND(into->choices, read_integer_constant("ONE_OF"));
            while (take(","));
            expect(")");
        } else {
            reject(option.first,
                   "'%s' cannot have '%s'. A view's options are RANK(1) to RANK(6), then ALIASED; a "
                   "reducer's is "
                   "ELEMENTS(n); a FIXED value's is ONE_OF(values...); anything else takes no options",
                   into->name, spell(option));
        }
    }
}

/* The size of the reals that a type is made of, or 0 if it holds anything else, or reals of both sizes. */
static int real_bytes(const type *of)
{
    if (of->kind != RECORD)
        return of->kind == ARRAY ? real_bytes(of->of) : of->kind == REAL ? of->bytes : 0;
    int bytes = of->record->fields.count > 0 ? real_bytes(of->record->fields.all[0].type) : 0;
    EACH(each, of->record->fields)
        bytes = real_bytes(each->type) == bytes ? bytes : 0;
    return has_packed_field(of) ? 0 : bytes;
}

static void read_scattered(parameter *into)
{
    into->scattered_bytes = real_bytes(into->type);
    if (!into->scattered_bytes)
        reject(into->where,
               "the SCATTER view '%s' must hold floats, doubles, or unpacked structs of one of those; for "
               "integers, declare it INOUT and use pith_atomic_add",
               into->name);
    if (into->aliased)
        reject(into->where, "the SCATTER view '%s' cannot be ALIASED", into->name);
}

static parameter read_parameter(entry from, const char *name)
{
    parameter read = {from.mode, name, text_of(from.mode), spell(from.type), .role = role_of(from.mode)};
    read.type = read_element_type(from);
    read_options(&read, from.options);
    if (has_pointers(read.type) && read.role != PITH_ROLE_SCRATCH_)
        reject(from.mode,
               "the type of the parameter '%s' holds a pointer; pass a view, or a struct of them with "
               "PITH_VIEWS",
               name);
    if (read.role == PITH_ROLE_FIXED_ && !is_integer(read.type))
        reject(from.mode, "the FIXED parameter %s must be an integer", name);
    if (is(from.mode, "SCATTER"))
        read_scattered(&read);
    if (read.role == PITH_ROLE_REDUCER_)
        read.reducer = make_reducer(from.mode, from.type, read.type, name);
    return read;
}

static const type *constant(const type *of)
{
    return qualified_like(of, &(type){.is_const = true});
}

static const type *own_type(const char *name)
{
    const binding *found = look_up(intern(name));
    if (!found || !found->type)
        reject(parser.at, "a kernel file must include <pith/kernel.h>");
    return found->type;
}

static variable *declare_parameter(const kernel *of, const token *name, const type *as, const char *advice)
{
    EACH(each, parser.function->parameters)
        if ((*each)->name->symbol == name->symbol)
            reject(name, "the kernel '%s' uses the name '%s' twice", of->name, text_of(name));
    variable *made = declare_variable(name, constant(as));
    made->advice = advice;
    APPEND(parser.function->parameters, made);
    return made;
}

static parameter *add_parameter(kernel *to, parameter added)
{
    if (to->parameters.count == PITH_MAX_PARAMETERS_ - 1) /* one is for a range's outer dimensions */
        reject(added.where, "with the fields of its structs of views, a kernel has at most %d parameters",
               PITH_MAX_PARAMETERS_ - 1);
    APPEND(to->parameters, added);
    return &to->parameters.all[to->parameters.count - 1];
}

static const field *field_named(const type *in, const char *name, const token *where)
{
    if (in->kind == RECORD)
        EACH(each, in->record->fields)
            if (each->name && is(each->name, name))
                return each;
    reject(where, "the struct of views lacks '%s'", name);
}

/* PITH_VIEWS leaves its arguments behind, as those of a function called pith_views_. */
static void add_views(reading *r, entry from)
{
    const token *opening = NULL;
    EACH(each, r->file)
        if (each->function && is(each->function, "pith_views_") && is_word(from.type) &&
            each->function[2].symbol == from.type.first->symbol)
            opening = each->function + 1;
    if (!opening || !is(opening, "(") || !is(opening + 2, ",") || from.options.first < from.options.end)
        reject(from.mode, "a VIEWS parameter is (VIEWS, type, name), whose type comes from PITH_VIEWS");
    const type *whole = read_element_type(from);
    variable *declared = declare_parameter(
        &r->made, from.name, whole,
        formatted("this field of '%s' is IN or VALUE; declare it INOUT, or OUT, to write its elements",
                  text_of(from.name)));
    const entries fields = read_entries((span){opening + 3, opening->partner});
    EACH(each, fields) {
        parameter *made = add_parameter(
            &r->made, read_parameter(*each, formatted("%s.%s", text_of(from.name), text_of(each->name))));
        if (!is_view(made) && made->role != PITH_ROLE_VALUE_)
            reject(each->mode, "the fields of PITH_VIEWS are IN, OUT, INOUT, SCATTER or VALUE");
        made->variable = declared;
        made->field = field_named(whole, text_of(each->name), each->name);
        if (made->rank)
            made->layout_field = field_named(whole, formatted("%s_layout_", text_of(each->name)), each->name);
        if (is_view(made))
            flow(pointer_to(made->type, new_region(IN_VIEWS, set_of(&r->made, made))), made->field->type,
                 each->name);
    }
}

static void add_plain(reading *r, entry from)
{
    const char *name = text_of(from.name);
    parameter *made = add_parameter(&r->made, read_parameter(from, name));
    if (made->role == PITH_ROLE_VALUE_ || made->role == PITH_ROLE_FIXED_) {
        made->variable = declare_parameter(&r->made, from.name, made->type,
                                           formatted("every iteration sees the same '%s'; change a local "
                                                     "copy, or make it a reducer such as (SUM, %s, %s)",
                                                     name, made->type_name, name));
    } else {
        const bool reduces = made->role == PITH_ROLE_REDUCER_, is_input = made->role == PITH_ROLE_IN_;
        region *into = new_region(reduces         ? IN_VARIABLES
                                  : is_view(made) ? IN_VIEWS
                                                  : IN_SCRATCH,
                                  set_of(&r->made, made));
        made->variable = declare_parameter(
            &r->made, from.name, pointer_to(is_input ? constant(made->type) : made->type, into),
            reduces ? formatted("the reducer '%s' is a pointer to its value, as in *%s += 1", name, name)
                    : formatted("'%s' is IN; declare it INOUT, or OUT, to write its elements", name));
    }
    if (made->rank) {
        const token *layout =
            NEW(token, WORD, intern(formatted("%s_layout_", name)), from.name->file, .line = from.name->line);
        made->layout =
            declare_parameter(&r->made, layout, own_type(formatted("pith_layout__rank%d", made->rank)), NULL);
    }
    if (made->choices.count > 0) {
        const long count = (long)made->choices.count;
        if ((r->versions *= count) > MAX_VERSIONS)
            reject(from.mode, "the ONE_OF lists of '%s' make more than %d versions of it", r->made.name,
                   MAX_VERSIONS);
        made->variable->initial = cast(
            constant_of(from.mode, &long_type, (uint64_t)made->choices.all[r->choice % count]), made->type);
        made->role = PITH_ROLE_UNUSED_;
        r->choice /= count;
    }
}

static void check_roles(const kernel *read, const pattern_form *form)
{
    bool has_reducer = false;
    EACH(each, read->parameters) {
        has_reducer |= each->role == PITH_ROLE_REDUCER_;
        if (each->role == PITH_ROLE_REDUCER_ && !form->reduces)
            reject(read->where, "'%s' is a reducer, which %s does not take; use a PITH_REDUCE pattern",
                   each->name, form->macro);
        if (each->role == PITH_ROLE_SCRATCH_ && form->pattern != PITH_PATTERN_TEAM_)
            reject(read->where, "'%s' is scratch, which only a team kernel has", each->name);
    }
    if (form->reduces && !has_reducer)
        reject(read->where, "%s needs a reducer, such as (SUM, double, total)", form->macro);
}

/* A launcher is an ordinary function. It would clash with one of these, or take its place when linked. */
static void check_name(const token *name)
{
#define BOTH_NAMES(name) #name " " #name "f "
    /* clang-format off */
    static const char taken[] =
        PITH_BASIC_MATH_(BOTH_NAMES) PITH_UNARY_MATH_(BOTH_NAMES) PITH_BINARY_MATH_(BOTH_NAMES)
        PITH_ANGLE_MATH_(BOTH_NAMES) PITH_QUOTIENT_MATH_(BOTH_NAMES) BOTH_NAMES(copysign)
        "fma ldexp abs clock close div exit free index open poll random read remove rename select send signal "
        "sleep stat time truncate wait write main";
    /* clang-format on */
    if (is_one_of(name, taken))
        reject(name, "'%s' is a function of the C library; give the kernel another name", text_of(name));
}

/* Returns how many versions the kernel has. */
static long read_version(reading *r, const declaration *source, const pattern_form *form)
{
    span list = inside(source->function + 1);
    const token *name = list.first;
    r->made = (kernel){source->function, text_of(name), .pattern = form->pattern, .rank = form->rank,
                       .reduces = form->reduces};
    r->versions = 1;
    parser.at = source->function;
    const type *team = own_type("pith_team");
    const struct parser outer = open_kernel(name);
    for (int k = 0; k <= form->rank + (form->pattern == PITH_PATTERN_SCAN_); ++k) {
        const span item = next_item(&list);
        if (!is_word(item))
            reject(source->function, "a kernel begins %s(%s, parameters...)", form->macro, form->leading);
        if (k > 0)
            declare_parameter(&r->made, item.first,
                              form->pattern == PITH_PATTERN_TEAM_ ? team
                              : k > form->rank                    ? &bool_type
                                                                  : &long_type,
                              formatted("the launch sets '%s'; change a local copy", text_of(item.first)));
    }
    if (!source->body)
        reject(source->function, "the kernel '%s' has no body", r->made.name);
    check_name(name);
    if (list.first < list.end && list.first->kind == WORD)
        reject(source->function,
               "a kernel begins %s(%s, parameters...); the name of the pattern gives the number of indices",
               form->macro, form->leading);
    const entries declared = read_entries(list);
    EACH(each, declared)
        (is(each->mode, "VIEWS") ? add_views : add_plain)(r, *each);
    check_roles(&r->made, form);
    r->made.body = close_function(source->body, outer);
    return r->versions;
}

static const pattern_form *form_of(const declaration *source)
{
    for (size_t k = 0; source->function && k < COUNT_OF(patterns); ++k)
        if (is(source->function, patterns[k].macro) && is(source->function + 1, "("))
            return &patterns[k];
    return NULL;
}

static void read_kernel(kernel_file *into, declarations file, const declaration *source)
{
    const pattern_form *form = form_of(source);
    if (source->function != source->tokens.first)
        reject(source->tokens.first, "nothing may stand before %s; is a ';' missing?", form->macro);
    for (long version = 0, versions = 1; version < versions; ++version) {
        reading r = {file, .choice = version};
        versions = read_version(&r, source, form);
        EACH(each, r.made.parameters)
            r.made.version = each->choices.count > 0 ? (int)version + 1 : r.made.version;
        APPEND(into->kernels, r.made);
    }
}

kernel_file parse_kernels(const char *path, const char *preprocessed, bool signed_wraps)
{
    const declarations file = split_declarations(tokenize(preprocessed));
    open_file_scope(file);
    dialect = (struct dialect){look_up(intern("pith_char_is_unsigned_")) != NULL,
                               look_up(intern("pith_enums_are_short_")) != NULL, signed_wraps};
    for (size_t k = 0; k < COUNT_OF(patterns); ++k)
        add_known_name(patterns[k].macro);

    kernel_file read = {0};
    EACH(each, file) {
        const token *first = each->tokens.first;
        read.contract |= is(first, "PITH_ALLOW_CONTRACTION");
        read.native_math |= is(first, "PITH_ALLOW_NATIVE_MATH");
        read.fuses |= is(first, "PITH_FUSE_PRODUCTS");
        read.first = is(first, FILE_BEGINS) ? first : read.first;
        if (form_of(each) && first[2].kind == WORD && !look_up(first[2].symbol)) /* for whoever calls it */
            bind_name(first + 2,
                      (binding){.helper = NEW(helper, .source = NEW(declaration, .function = first))});
        else if (!form_of(each) &&
                 !is_one_of(first, "PITH_ALLOW_CONTRACTION PITH_ALLOW_NATIVE_MATH PITH_FUSE_PRODUCTS") &&
                 starts_with(text_of(first), "PITH_") && look_up(intern("pith_team")))
            reject_foreign_word(first);
    }
    EACH(each, file)
        if (form_of(each))
            read_kernel(&read, file, each);
    if (read.kernels.count == 0)
        quit(EXIT_REJECTED, "%s holds no kernel; one begins with PITH_FOR or another pattern", path);
    read.layout_tests = layout_tests();
    return read;
}
