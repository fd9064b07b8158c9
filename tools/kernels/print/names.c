/* Names, places and strings in the printed text. */
#include "print/printer.h"

#include <ctype.h>
#include <search.h>

typedef struct {
    const char *key, *name;
} definition;

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const definition *)a)->key, ((const definition *)b)->key);
}

const char *recall(const printer *p, const char *key)
{
    definition *const *found = tfind(&(definition){key, NULL}, &p->defined, compare_keys);
    return found ? (*found)->name : NULL;
}

const char *remember(printer *p, const char *key, const char *name)
{
    if (!tsearch(NEW(definition, key, name), &p->defined, compare_keys))
        quit(EXIT_REJECTED, "out of memory");
    return name;
}

static void keep(void *entry)
{
    (void)entry;
}

void finish_printer(printer *p)
{
    tdestroy(p->defined, keep);
}

/* A GPU's compiler has more keywords and built-in names than C, and none of them ends so. */
const char *user_name(const printer *p, const char *name)
{
    if (!is_gpu(p))
        return name;
    const char *plain = "";
    for (size_t length;
         name[length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
         name += length + 1)
        plain = formatted("%s%.*s_%02x", plain, (int)length, name, (unsigned char)name[length]);
    return formatted("%s%s_u_", plain, name);
}

static const char *table_name(printer *p, const variable *of)
{
    const char *key = formatted("table %p", (const void *)of), *known = recall(p, key);
    if (known)
        return known;
    const char *spelt = type_name(p, of->type), *values = initialiser(p, of->initial, true);
    const char *name = user_name(p, formatted("%s_table%d", text_of(of->name), ++p->names));
    const int alignment = of->alignment > alignment_of(of->type) ? of->alignment : alignment_of(of->type);
    fprintf(p->out, "%sPITH_CONSTANT %s %s __attribute__((aligned(%d))) = %s;\n", line_of(of->name), spelt,
            name, alignment, values);
    return remember(p, key, name);
}

const char *variable_name(printer *p, const variable *of)
{
    return of->is_table               ? table_name(p, of)
           : of->is_added && of->name ? user_name(p, formatted("pith_v%d_%s", of->number, text_of(of->name)))
           : of->name                 ? user_name(p, text_of(of->name))
                                      : formatted("pith_t%d_", of->number);
}

bool is_library_struct(const type *of)
{
    return is_own_struct(of, "pith_cf") || is_own_struct(of, "pith_loc_") || is_own_struct(of, "pith_team") ||
           is_own_struct(of, "pith_axis_") || is_own_struct(of, "pith_layout_");
}

const char *field_name(const printer *p, const type *whole, const field *of)
{
    if (!of->name)
        return formatted("pith_part%d_", (int)(of - whole->record->fields.all));
    return is_library_struct(whole) ? text_of(of->name) : user_name(p, text_of(of->name));
}

const char *mapped_path(const print_options *options, const char *file)
{
    for (size_t k = options->prefix_maps.count; k-- > 0;) {
        const char *from = options->prefix_maps.all[k], *to = strrchr(from, '=');
        if (to && strncmp(file, from, (size_t)(to - from)) == 0)
            return formatted("%s%s", to + 1, file + (to - from));
    }
    return file;
}

const char *line_of(const token *at)
{
    return formatted("\n#line %d \"%s\"\n", at->line > 0 ? at->line : 1, at->file);
}

const char *quoted(const char *bytes, size_t count)
{
    text literal;
    FILE *out = text_begin(&literal);
    fputc('"', out);
    for (const char *at = bytes; at < bytes + count; ++at) {
        if (*at == '\n')
            fputs("\\n", out);
        else if (*at == '"' || *at == '\\' || *at == '?')
            fprintf(out, "\\%c", *at);
        else
            fprintf(out, isprint((unsigned char)*at) ? "%c" : "\\%03o", (unsigned char)*at);
    }
    fputc('"', out);
    return text_end(&literal);
}
