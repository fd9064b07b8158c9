#include "harness/archive.h"

#include "harness/json_file.h"
#include "harness/memory.h"
#include "harness/npy.h"
#include "harness/output_file.h"
#include "harness/parameters.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* One character longer than the system allows, so that a path that was cut short names nothing. */
typedef struct file_path {
    char text[PATH_MAX + 1];
} file_path;

static file_path path_in(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static file_path array_path(const char *folder, direction way, const array *a)
{
    phrase name = {0};
    append(&name, "%s/%s.npy", way == INPUT ? "in" : "out", a->spec->name);
    return path_in(folder, name.text);
}

/* ---- Loading ---- */

/* A stream that can be measured and rewound. */
typedef struct source {
    FILE *stream;
    int64_t size;
    char *buffer; /* all that a pipe gave */
} source;

static outcome drain_into_buffer(source *s)
{
    static const int64_t most_bytes = (int64_t)1 << 32;
    size_t size = 0;
    FILE *memory = open_memstream(&s->buffer, &size);
    if (!memory)
        return REFUSAL("%s", strerror(errno));
    outcome status = DONE;
    char block[1 << 16];
    for (s->size = 0; !status && !feof(s->stream);) {
        size_t got = fread(block, 1, sizeof block, s->stream);
        s->size += (int64_t)got;
        if (ferror(s->stream) || fwrite(block, 1, got, memory) != got)
            status = REFUSAL("%s", strerror(errno));
        else if (s->size > most_bytes)
            status = REFUSAL("a pipe or device may give at most 4 GiB; use a file");
    }
    fclose(memory);
    fclose(s->stream);
    s->stream = status ? NULL : fmemopen(s->buffer, size, "rb");
    return status || s->stream ? status : REFUSAL("%s", strerror(errno));
}

static outcome source_open(source *s, const char *path)
{
    struct stat facts;
    s->stream = fopen(path, "rbe");
    if (!s->stream || fstat(fileno(s->stream), &facts))
        return REFUSAL("%s", strerror(errno));
    s->size = facts.st_size;
    return S_ISREG(facts.st_mode) && s->size ? DONE : drain_into_buffer(s); /* files in /proc claim size 0 */
}

/* A damaged .npy file must not pass for text, so its name counts as well as its first bytes. */
static bool holds_plain_bytes(const source *s, const char *path, const array_spec *spec)
{
    const char *suffix = strrchr(path, '.');
    if (spec->type != PITH_U8 || spec->shape[1] || (suffix && !strcasecmp(suffix, ".npy")))
        return false;
    char start[sizeof NPY_MAGIC - 1];
    bool has_magic = fread(start, sizeof start, 1, s->stream) && !memcmp(start, NPY_MAGIC, sizeof start);
    rewind(s->stream);
    return !has_magic;
}

static outcome read_plain_bytes(const source *s, const char *label, pith_view **view)
{
    void *data;
    if (!s->size)
        return REFUSAL("the file is empty");
    if (require_bytes(pith_host(), (double)s->size) ||
        outcome_of(pith_view_create(pith_host(), label, PITH_U8, PITH_SHAPE(s->size), view)) ||
        outcome_of(pith_view_host_pointer(*view, &data)))
        return REFUSED;
    if (fread(data, (size_t)s->size, 1, s->stream) != 1)
        return REFUSAL("%s", ferror(s->stream) ? strerror(errno) : "the file is shorter than its size says");
    return DONE;
}

static outcome load_array(array *a, const char *path)
{
    source s = {0};
    pith_view *view = NULL;
    outcome status = source_open(&s, path);
    if (!status)
        status = holds_plain_bytes(&s, path, a->spec)
                     ? read_plain_bytes(&s, a->spec->name, &view)
                     : npy_read(s.stream, s.size, a->spec->name, a->spec->type, &view);
    if (!status)
        status = problem_give(a, pith_view_retain(view), path);
    pith_view_release(view);
    if (s.stream)
        fclose(s.stream);
    free(s.buffer);
    return status ? REFUSAL("%s: %s", path, last_cause()) : DONE;
}

outcome load_input(problem *p, const char *name, const char *path)
{
    array *a;
    if (find_input(p, name, &a))
        return REFUSED;
    return a->origin ? REFUSAL("the input %s is given twice", name) : load_array(a, path);
}

outcome load_other_inputs(problem *p, const char *folder)
{
    FOR_ARRAYS(k, p, INPUT) {
        array *a = &p->arrays[k];
        if (!a->origin && load_array(a, array_path(folder, INPUT, a).text))
            return REFUSED;
    }
    return DONE;
}

outcome load_parameters(problem *p, const char *folder)
{
    file_path path = path_in(folder, "params.json");
    json_t *object;
    if (read_json(path.text, &object))
        return REFUSED;
    outcome status = set_parameters_from_json(p, object);
    json_decref(object);
    return status ? REFUSAL("%s: %s", path.text, last_cause()) : DONE;
}

/* ---- Saving ---- */

/* Makes its parents too. */
static outcome make_folder(file_path path)
{
    size_t length = strlen(path.text);
    for (size_t end = 1; end <= length; end++) {
        char kept = path.text[end];
        path.text[end] = '\0';
        if ((kept == '/' || !kept) && mkdir(path.text, 0777) && errno != EEXIST)
            return REFUSAL("cannot create the folder '%s': %s", path.text, strerror(errno));
        path.text[end] = kept;
    }
    return DONE;
}

outcome prepare_to_save(const problem *p, const char *folder)
{
    if (make_folder(path_in(folder, "in")) || make_folder(path_in(folder, "out")))
        return REFUSED;
    for (direction way = INPUT; way <= OUTPUT; way++)
        FOR_ARRAYS(k, p, way)
            if (output_probe(array_path(folder, way, &p->arrays[k]).text))
                return REFUSED;
    return output_probe(path_in(folder, "params.json").text);
}

static outcome save_array(output_file *file, const char *folder, direction way, const array *a)
{
    if (output_open(file, array_path(folder, way, a).text))
        return FAILED;
    npy_write(file->stream, a->spec->type, a->shape, way == INPUT ? a->before.data : a->after.data);
    return ferror(file->stream) ? FAILURE("cannot write %s: %s", file->target, strerror(errno)) : DONE;
}

outcome save_problem(const problem *p, const char *folder)
{
    output_file files[1 + 2 * MAX_ARRAYS];
    int count = 1;
    outcome status = output_open(&files[0], path_in(folder, "params.json").text);
    if (!status)
        status = output_json(&files[0], parameters_json(p));
    for (direction way = INPUT; way <= OUTPUT; way++)
        FOR_ARRAYS(k, p, way)
            if (!status)
                status = save_array(&files[count++], folder, way, &p->arrays[k]);
    return output_close(files, count, status);
}
