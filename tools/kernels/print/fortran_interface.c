/* A launcher is a C function, so its interface binds to it directly. A name that Fortran cannot take, or
 * cannot tell from another, gains a number. */
#include "print/interfaces.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_NAME = 63 };

typedef struct {
    const void *origin; /* a record, or the variable's type of a struct of views */
    const char *name;
} derived_type;

typedef struct {
    FILE *types;
    words names; /* in the module's scope */
    LIST(derived_type) derived;
} module_text;

static bool is_taken(words names, const char *name)
{
    char *lower = formatted("%s", name);
    for (char *at = lower; *at; ++at)
        *at = (char)tolower((unsigned char)*at);
    bool taken =
        (starts_with(lower, "pith_") && !starts_with(lower, "pith_loc_")) ||
        is_among(lower,
                 "pith c_int c_int8_t c_int16_t c_int32_t c_int64_t c_bool c_float c_double c_char c_long "
                 "c_short c_size_t c_ptr c_loc c_sizeof");
    EACH(each, names)
        taken |= strcasecmp(*each, name) == 0;
    return taken;
}

static const char *new_name(words *names, const char *wanted)
{
    char *name = formatted("%s", wanted);
    for (char *at = name; *at; ++at)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    const char *stem = name;
    for (int k = 1; !isalpha((unsigned char)*name) || strlen(name) > LONGEST_NAME || is_taken(*names, name);
         ++k)
        name = formatted("x%d_%.50s", k, stem);
    APPEND(*names, name);
    return name;
}

static const char *known_type(const module_text *m, const void *origin)
{
    EACH(each, m->derived)
        if (each->origin == origin)
            return formatted("type(%s)", each->name);
    return NULL;
}

static const char *add_type(module_text *m, const void *origin, const char *wanted, const char *components)
{
    APPEND(m->derived, {origin, new_name(&m->names, wanted)});
    fprintf(m->types, "    type, bind(c) :: %s\n%s    end type\n\n",
            m->derived.all[m->derived.count - 1].name, components);
    return known_type(m, origin);
}

/* With the fastest index first. It leaves *of at the elements' type. */
static const char *dimensions_of(const type **of, long elements)
{
    const char *list = elements ? formatted(", %ld", elements) : "";
    for (; (*of)->kind == ARRAY; *of = (*of)->of)
        list = formatted(", %ld%s", (*of)->length, list);
    return *list ? formatted("(%s)", list + 2) : "";
}

/* NULL if Fortran has no type with that layout. */
/* NOLINTNEXTLINE(misc-no-recursion): types nest only so deep */
static const char *fortran_type(module_text *m, const type *of, const char *wanted)
{
    const pith_type code = scalar_code(of);
    if (of->kind == BOOLEAN)
        return "logical(c_bool)";
    if (code >= PITH_F32)
        return formatted("%s(c_%s)", code >= PITH_CF32 ? "complex" : "real",
                         code == PITH_F32 || code == PITH_CF32 ? "float" : "double");
    if (code)
        return formatted("integer(c_int%d_t)", 8 * of->bytes);
    if (of->kind != RECORD || of->record->is_union || has_packed_field(of))
        return NULL;
    const record *origin = of->record->origin ? of->record->origin : of->record;
    if (known_type(m, origin))
        return known_type(m, origin);
    const char *components = "";
    words names = {0};
    int alignment = 1;
    EACH(each, of->record->fields) {
        const type *element = each->type;
        const char *name = new_name(&names, each->name ? text_of(each->name) : "part"),
                   *extents = dimensions_of(&element, 0);
        const char *spelt = fortran_type(m, element, formatted("%s_%s", wanted, name));
        if (!spelt || each->alignment > natural_alignment(element))
            return NULL;
        alignment = each->alignment > alignment ? each->alignment : alignment;
        components = formatted("%s        %s :: %s%s\n", components, spelt, name, extents);
    }
    return alignment < of->record->alignment || !*components
               ? NULL
               : add_type(m, origin, origin->tag ? text_of(origin->tag) : wanted, components);
}

static const char *taken_type(module_text *m, const parameter *of, const type *element, bool into)
{
    if (of->role == PITH_ROLE_SCRATCH_)
        return "integer(c_int64_t)";
    return is_among(of->mode, "VALUE FIXED") || (of->role == PITH_ROLE_REDUCER_ && !into)
               ? fortran_type(m, element, of->type_name)
               : "type(pith_view)";
}

/* `first` is the first field of a struct of views. */
static const char *views_type(module_text *m, const parameter *first, const parameter *end)
{
    const void *origin = intern(views_name(first));
    const char *components = "";
    words names = {0};
    for (const parameter *each = first; each < end && each->variable == first->variable; ++each) {
        const char *spelt = taken_type(m, each, each->type, false);
        if (!spelt)
            return NULL;
        components = formatted("%s        %s :: %s\n", components, spelt,
                               new_name(&names, text_of(each->field->name)));
    }
    return known_type(m, origin) ? known_type(m, origin)
                                 : add_type(m, origin, formatted("%s_views", views_name(first)), components);
}

static const char *launcher(module_text *m, const kernel *of, bool into)
{
    const parameter *all = of->parameters.all, *end = all + of->parameters.count;
    const char *symbol_name = formatted("%s%s", of->name, into ? "_into" : "");
    words types = {0}, extents = {0}, names = {0};
    EACH(each, of->parameters) {
        const type *element = each->type;
        APPEND(extents,
               each->role == PITH_ROLE_REDUCER_ && !into ? dimensions_of(&element, each->elements) : NULL);
        APPEND(types, !each->field                                        ? taken_type(m, each, element, into)
                      : each > all && each[-1].variable == each->variable ? ""
                                                                          : views_type(m, each, end));
        if (!types.all[types.count - 1])
            return formatted("        ! %s is left out: Fortran has no type like that of %s.\n", symbol_name,
                             each->name);
    }
    const char *name = new_name(&m->names, symbol_name), *listed = "", *declared = "";
    EACH(each, m->derived)
        APPEND(names, each->name);
    APPEND(names, name);
    const char *queue = new_name(&names, "queue"), *policy = new_name(&names, "policy");
    for (size_t k = 0; k < types.count; ++k) {
        if (!*types.all[k])
            continue;
        const char *own = new_name(&names, all[k].field ? text_of(all[k].variable->name) : all[k].name);
        listed = formatted("%s, &\n                %s", listed, own);
        declared =
            formatted("%s            %s, %s :: %s%s\n", declared, types.all[k],
                      extents.all[k] ? "intent(out)" : "value", own, extents.all[k] ? extents.all[k] : "");
    }
    return formatted("        integer(c_int) function %s(%s, %s%s) &\n                bind(c, name=\"%s\")\n"
                     "            import\n            type(pith_queue), value :: %s\n"
                     "            type(pith_policy), value :: %s\n%s        end function\n\n",
                     name, queue, policy, listed, symbol_name, queue, policy, declared);
}

char *fortran_interface(const kernel_file *file, const char *module)
{
    text types;
    module_text m = {.types = text_begin(&types)};
    const char *name = new_name(&m.names, module), *launchers = "";
    EACH(each, file->kernels)
        for (int into = 0; each->version <= 1 && into <= each->reduces; ++into)
            launchers = formatted("%s%s", launchers, launcher(&m, each, into));
    return formatted(
        "! Written by pith-kernels; edit the kernel file.\nmodule %s\n    use, intrinsic :: iso_c_binding\n"
        "    use pith\n    implicit none\n\n%s    interface\n%s    end interface\nend module\n",
        name, text_end(&types), launchers);
}
