#include "support/document.h"

#include "harness/result_json.h"

bool replaces_table(const char *path)
{
    return path && is_standard_output(path);
}

json_t *document_of(json_t *members)
{
    json_t *document = json_pack("{si}", "format", REPORT_FORMAT);
    if (json_object_update_new(document, members)) {
        json_decref(document);
        return NULL;
    }
    return document;
}

outcome write_document(const char *path, json_t *members)
{
    output_file file = {0};
    outcome status = path ? output_open(&file, path) : DONE;
    if (path && !status)
        status = output_json(&file, document_of(json_incref(members)));
    json_decref(members);
    return output_close(&file, 1, status);
}
