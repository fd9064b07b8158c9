#include "support/document.h"

bool replaces_table(const char *path)
{
    return path && is_standard_output(path);
}

json_t *document_of(json_t *members)
{
    return merged_json(json_pack("{si}", "format", DOCUMENT_FORMAT), members);
}

outcome write_document(const char *path, json_t *members)
{
    PITH_SCOPED(json_t) *document = document_of(members);
    if (!path)
        return DONE;
    PITH_SCOPED(output_file) file = {0};
    PITH_TRY(output_open(&file, path));
    PITH_TRY(output_json(&file, PITH_KEEP(document)));
    return output_commit(&file, 1);
}
