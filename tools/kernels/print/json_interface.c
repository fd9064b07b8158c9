#include "print/interfaces.h"

#include <jansson.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(misc-no-recursion): types nest only so deep */
static json_t *layout_of(const type *of)
{
    if (of->kind == BOOLEAN || scalar_code(of))
        return json_string(of->kind == BOOLEAN ? "bool" : pith_type_name(scalar_code(of)));
    if (of->kind == ARRAY)
        return json_pack("{so sI}", "element", layout_of(of->of), "length", (json_int_t)of->length);
    json_t *fields = json_array();
    for (size_t k = 0; of->kind == RECORD && k < of->record->fields.count; ++k) {
        const field *each = &of->record->fields.all[k];
        json_array_append_new(
            fields, json_pack("{ss sI so}", "name", each->name ? text_of(each->name) : formatted("_%zu", k),
                              "offset", (json_int_t)each->offset, "type", layout_of(each->type)));
    }
    return json_pack("{sI si so}", "bytes", (json_int_t)size_of(of), "alignment", natural_alignment(of),
                     "fields", fields);
}

static json_t *parameters_of(const kernel *of)
{
    json_t *all = json_array();
    EACH(each, of->parameters)
        json_array_append_new(all, json_pack("{ss ss ss so si sI ss*}", "name", each->name, "mode",
                                             each->mode, "type_name", each->type_name, "type",
                                             layout_of(each->type), "rank", each->rank, "elements",
                                             (json_int_t)each->elements, "views", views_name(each)));
    return all;
}

char *json_interface(const kernel_file *file)
{
    json_t *kernels = json_array();
    EACH(each, file->kernels)
        if (each->version <= 1)
            json_array_append_new(kernels, json_pack("{ss si so}", "name", each->name, "dimensions",
                                                     each->pattern == PITH_PATTERN_TEAM_ ? 0 : each->rank,
                                                     "parameters", parameters_of(each)));
    json_t *document = json_pack("{so}", "kernels", kernels);
    char *dumped = json_dumps(document, JSON_INDENT(1));
    if (!dumped)
        quit(EXIT_REJECTED, "out of memory");
    char *kept = formatted("%s\n", dumped);
    free(dumped);
    json_decref(document);
    return kept;
}
