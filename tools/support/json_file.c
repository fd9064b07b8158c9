#include "support/json_file.h"

#include "support/input_file.h"

#include <string.h>

enum { MAX_JSON_BYTES = 64 << 20 };

typedef struct source {
    pith_source file;
    size_t bytes;
} source;

static size_t read_more(void *buffer, size_t size, void *context)
{
    source *from = context;
    size_t count = from->file.read(&from->file, buffer, size);
    if (!from->bytes && count >= 3 && !memcmp(buffer, "\xEF\xBB\xBF", 3))
        memset(buffer, ' ', 3);
    from->bytes += count;
    return from->bytes > MAX_JSON_BYTES ? 0 : count;
}

outcome read_json(const char *path, json_t **value)
{
    *value = NULL;
    source from = {0};
    if (!open_decompressed(&from.file, path))
        return REFUSAL("%s: %s", path, from.file.failure);
    json_error_t error;
    PITH_SCOPED(json_t) *read = json_load_callback(read_more, &from, JSON_REJECT_DUPLICATES, &error);
    pith_source_close(&from.file);
    if (*from.file.failure)
        return REFUSAL("%s: %s", path, from.file.failure);
    if (from.bytes > MAX_JSON_BYTES)
        return REFUSAL("%s: is longer than the limit of %s", path, bytes_phrase(MAX_JSON_BYTES).text);
    if (!from.bytes)
        return REFUSAL("%s: is empty", path);
    if (!read && json_error_code(&error) == json_error_premature_end_of_input)
        return REFUSAL("%s:%d: truncated, or not JSON in UTF-8: %s", path, error.line, error.text);
    if (!read)
        return REFUSAL("%s:%d: not JSON in UTF-8: %s", path, error.line, error.text);
    *value = PITH_KEEP(read);
    return DONE;
}

const char *text_member(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

double number_member(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

json_t *text_json(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (ascii) {
        for (char *c = ascii; *c; c++)
            if ((unsigned char)*c > 127)
                *c = '?';
        string = json_string(ascii);
    }
    free(ascii);
    return string;
}

phrase members_phrase(json_t *object, const char *except)
{
    phrase list = {0};
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        phrase number = number_phrase(json_number_value(value));
        if (!except || strcmp(name, except) != 0)
            append_item(&list, " ", "%s=%s", name,
                        json_is_string(value) ? json_string_value(value) : number.text);
    }
    return list;
}

json_t *merged_json(json_t *object, json_t *more)
{
    if (!json_object_update_new(object, more))
        return object;
    json_decref(object);
    return NULL;
}
