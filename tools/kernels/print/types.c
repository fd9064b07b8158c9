/* Types. Each struct and array gets a typedef, so no declarator ever needs parentheses. */
#include "print/printer.h"

typedef LIST(const record *) records;

/* The address spaces of its pointers, which tell apart the copies of one struct. */
static const char *spaces_in(const type *of, records *open)
{
    if (!has_pointers(of))
        return "";
    if (of->kind != RECORD)
        return formatted("%s%s", of->kind == POINTER ? formatted("%d", space_of(of->region)) : "",
                         spaces_in(of->of, open));
    EACH(each, *open)
        if (*each == of->record->origin)
            return "";
    const char *all = "";
    APPEND(*open, of->record->origin);
    EACH(each, of->record->fields)
        all = formatted("%s%s", all, spaces_in(each->type, open));
    --open->count;
    return all;
}

static const char *record_name(printer *p, const type *of)
{
    const record *shape = of->record;
    if (is_library_struct(of))
        return text_of(shape->tag);
    const char *key = formatted("record %p %s", (void *)shape->origin,
                                p->target == OPENCL ? spaces_in(of, &(records){0}) : ""),
               *name = recall(p, key);
    if (name)
        return name;
    name = remember(p, key, formatted("pith_struct%d_", ++p->names));
    const char *keyword = shape->is_union ? "union" : "struct", *fields = "";
    fprintf(p->out, "typedef %s %s %s;\n", keyword, name, name);
    if (!shape->is_complete)
        return name;

    if (is_opaque(p, of)) {
        fprintf(p->out, "%s %s { uint8_t bytes_[%ld] __attribute__((aligned(%d))); };\n", keyword, name,
                shape->bytes, shape->alignment);
        return name;
    }

    int reached = 1;
    EACH(each, shape->fields)
        reached = each->alignment > reached ? each->alignment : reached;
    EACH(each, shape->fields) {
        const int natural = natural_alignment(each->type);
        const int wanted =
            each == shape->fields.all && shape->alignment > reached ? shape->alignment : each->alignment;
        fields = formatted("%s %s %s%s;", fields, type_name(p, each->type), field_name(p, of, each),
                           wanted == natural ? ""
                                             : formatted(" __attribute__((%saligned(%d)))",
                                                         wanted < natural ? "packed, " : "", wanted));
    }
    fprintf(p->out, "%s %s {%s };\n", keyword, name, fields);
    return name;
}

static const char *named(printer *p, const char *before, const char *after)
{
    const char *key = formatted("typedef %s%s", before, after), *name = recall(p, key);
    if (name)
        return name;
    name = formatted("pith_type%d_", ++p->names);
    fprintf(p->out, "typedef %s %s%s;\n", before, name, after);
    return remember(p, key, name);
}

static const char *pointer_name(printer *p, const type *of)
{
    static const char *const qualifiers[] = {"", "", " __global", " __local", " __constant"};
    const char *target_name = type_name(p, of->of);
    if ((of->of->may_alias || (p->options.anything_aliases && is_gpu(p))) && of->of->kind != VOID &&
        of->of->kind != POINTER)
        target_name = named(p, target_name, " __attribute__((may_alias))");
    return formatted("%s%s *%s", target_name, p->target == OPENCL ? qualifiers[space_of(of->region)] : "",
                     of->is_restrict ? "restrict " : "");
}

/* No type is const, which changes nothing that a right program does. C++ cannot copy a volatile struct. */
const char *type_name(printer *p, const type *of)
{
    const char *qualifier = of->is_volatile ? " volatile" : "";
    switch (of->kind) {
    case BOOLEAN:
        return formatted("bool%s", qualifier);
    case INTEGER:
        return formatted("%sint%d_t%s", of->is_unsigned ? "u" : "", 8 * of->bytes, qualifier);
    case REAL:
        return formatted("%s%s", of->bytes == 4 ? "float" : "double", qualifier);
    case POINTER:
        return pointer_name(p, of);
    case ARRAY:
        return named(p, type_name(p, of->of), of->length < 0 ? "[]" : formatted("[%ld]", of->length));
    case RECORD:
        return record_name(p, of);
    default:
        return "void";
    }
}

static const char *custom_type(printer *p, const reducer *of)
{
    const char *spelt = type_name(p, of->type);
    const target own = p->target;
    p->target = own == CHECKED ? CPU : own;
    const char *identity = function_name(p, of->identity), *join = function_name(p, of->join);
    p->target = own;
    const char *key = formatted("reducer %s %s", identity, join), *name = recall(p, key);
    if (name)
        return name;
    name = formatted("pith_reducer%d", ++p->names);
    fprintf(p->out, "typedef %s %s;\nPITH_FUNCTION %s %s_identity(void) { return %s(); }\n", spelt, name,
            name, name, identity);
    fprintf(p->out, "PITH_FUNCTION %s %s_join(%s pith_a, %s pith_b) { return %s(pith_a, pith_b); }\n", name,
            name, name, name, join);
    return remember(p, key, name);
}

const char *reducer_type(printer *p, const reducer *of, long elements)
{
    const char *element = of->join ? custom_type(p, of) : type_name(p, unqualified(of->type));
    const char *key = formatted("array %s %s %ld", of->mode, element, elements),
               *name = elements ? recall(p, key) : element;
    if (name)
        return name;
    name = formatted("pith_reducer%d", ++p->names);
    fprintf(p->out, "PITH_ARRAY_REDUCER_(%s, %s, %s, %ld)\n", name, of->mode, element, elements);
    return remember(p, key, name);
}
