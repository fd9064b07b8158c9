#include "harness/problem_files.h"

#include "harness/memory.h"
#include "harness/npy.h"
#include "harness/parameters.h"
#include "support/claims.h"
#include "support/input_file.h"
#include "support/json_file.h"
#include "support/output_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static file_path array_path(const char *folder, direction way, const array *a)
{
    phrase name = phrase_of("%s/%s.npy", way == INPUT ? "in" : "out", a->spec->name);
    return path_in(folder, name.text);
}

static file_path parameters_path(const char *folder)
{
    return path_in(folder, "params.json");
}

/* Empty if the input at this place is generated. */
static file_path loaded_path(const problem *p, const problem_files *from, int place)
{
    file_path path = {0};
    if (from->inputs[place])
        snprintf(path.text, sizeof path.text, "%s", from->inputs[place]);
    else if (from->folder)
        path = array_path(from->folder, INPUT, &p->arrays[place]);
    return path;
}

/* ---- Loading ---- */

/* A stream that can be measured and rewound. */
typedef struct source {
    FILE *stream;
    int64_t size;
    char *buffer; /* all that a pipe gave */
} source;

static void source_drop(source *s)
{
    if (s->stream)
        fclose(s->stream);
    free(s->buffer);
}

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
            status = REFUSAL("standard input, a pipe or a device may give at most 4 GiB; name a file");
    }
    fclose(memory);
    fclose(s->stream);
    s->stream = status ? NULL : fmemopen(s->buffer, size, "rb");
    return status || s->stream ? status : REFUSAL("%s", strerror(errno));
}

static outcome open_stream(source *s, const char *path)
{
    const int descriptor = input_open(path);
    s->stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    const outcome status = s->stream ? DONE : REFUSAL("%s", strerror(errno));
    if (status && descriptor >= 0)
        close(descriptor);
    return status;
}

/* It can be read only once, but a sweep loads its inputs for each case. */
static outcome open_standard_input(source *s)
{
    static source kept;
    if (!kept.stream) {
        PITH_TRY(open_stream(&kept, "-"));
        PITH_TRY(drain_into_buffer(&kept));
    }
    s->size = kept.size;
    s->stream = fmemopen(kept.buffer, (size_t)kept.size, "rb");
    return s->stream ? DONE : REFUSAL("%s", strerror(errno));
}

static outcome source_open(source *s, const char *path)
{
    struct stat facts;
    if (is_standard_input(path))
        return open_standard_input(s);
    PITH_TRY(open_stream(s, path));
    if (fstat(fileno(s->stream), &facts))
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
    char start[sizeof PITH_NPY_MAGIC - 1];
    bool has_magic = fread(start, sizeof start, 1, s->stream) && !memcmp(start, PITH_NPY_MAGIC, sizeof start);
    rewind(s->stream);
    return !has_magic;
}

static outcome read_plain_bytes(const source *s, const char *label, pith_view **view)
{
    void *data;
    if (!s->size)
        return REFUSAL("the file is empty");
    PITH_TRY(require_bytes(pith_host(), (double)s->size));
    PITH_TRY(outcome_of(pith_view_create(pith_host(), label, PITH_U8, PITH_SHAPE(s->size), view)));
    PITH_TRY(outcome_of(pith_view_host_pointer(*view, &data)));
    if (fread(data, (size_t)s->size, 1, s->stream) != 1)
        return REFUSAL("%s", ferror(s->stream) ? strerror(errno) : "the file is shorter than its size says");
    return DONE;
}

static outcome load_array(array *a, const char *path)
{
    PITH_SCOPED(source) s = {0};
    PITH_SCOPED(pith_view) *view = NULL;
    PITH_TRY(source_open(&s, path));
    PITH_TRY(holds_plain_bytes(&s, path, a->spec)
                 ? read_plain_bytes(&s, a->spec->name, &view)
                 : npy_read(s.stream, s.size, a->spec->name, a->spec->type, &view));
    return problem_give(a, PITH_KEEP(view), path);
}

outcome claim_parameters(const char *folder)
{
    return folder ? claim_input(parameters_path(folder).text) : DONE;
}

outcome claim_loaded_array(const problem *p, const problem_files *from, int place)
{
    const file_path path = loaded_path(p, from, place);
    return *path.text ? claim_input(path.text) : DONE;
}

outcome load_inputs(problem *p, const problem_files *from)
{
    FOR_ARRAYS(k, p, INPUT) {
        const file_path path = loaded_path(p, from, k);
        if (*path.text && load_array(&p->arrays[k], path.text))
            return REFUSAL("%s: %s", path.text, last_cause());
    }
    return DONE;
}

outcome load_parameters(problem *p, const char *folder)
{
    const file_path path = parameters_path(folder);
    PITH_SCOPED(json_t) *object = NULL;
    PITH_TRY(read_json(path.text, &object));
    return set_parameters_from_json(p, object) ? REFUSAL("%s: %s", path.text, last_cause()) : DONE;
}

/* ---- Saving ---- */

/* One of the files that saving writes. */
typedef struct saved_file {
    const array *array; /* NULL for the parameters */
    direction way;
} saved_file;

enum { MAX_SAVED_FILES = 1 + 2 * MAX_ARRAYS };

static file_path saved_path(const char *folder, saved_file file)
{
    return file.array ? array_path(folder, file.way, file.array) : parameters_path(folder);
}

/* Returns how many there are. */
static int list_saved_files(const problem *p, const problem_files *from, const char *folder,
                            saved_file files[MAX_SAVED_FILES])
{
    int count = 0;
    if (!from->folder || from->changes_parameters ||
        !would_replace(parameters_path(folder).text, parameters_path(from->folder).text))
        files[count++] = (saved_file){0};
    FOR_ARRAYS(k, p, INPUT)
        if (!would_replace(array_path(folder, INPUT, &p->arrays[k]).text, loaded_path(p, from, k).text))
            files[count++] = (saved_file){&p->arrays[k], INPUT};
    FOR_ARRAYS(k, p, OUTPUT)
        files[count++] = (saved_file){&p->arrays[k], OUTPUT};
    return count;
}

outcome claim_saved_files(const problem *p, const problem_files *from, const char *folder)
{
    saved_file files[MAX_SAVED_FILES];
    const int count = list_saved_files(p, from, folder, files);
    PITH_TRY(claim_path("--save", path_in(folder, ".").text));
    for (int k = 0; k < count; k++)
        PITH_TRY(claim_path("--save", saved_path(folder, files[k]).text));
    return DONE;
}

outcome prepare_to_save(const problem *p, const problem_files *from, const char *folder)
{
    PITH_TRY(make_folder(path_in(folder, "in").text));
    PITH_TRY(make_folder(path_in(folder, "out").text));
    saved_file files[MAX_SAVED_FILES];
    const int count = list_saved_files(p, from, folder, files);
    for (int k = 0; k < count; k++)
        PITH_TRY(output_probe(saved_path(folder, files[k]).text));
    return DONE;
}

static outcome save_file(output_file *to, const problem *p, const char *folder, saved_file file)
{
    const array *a = file.array;
    if (output_open(to, saved_path(folder, file).text))
        return FAILED;
    if (!a)
        return output_json(to, parameters_json(p));
    npy_write(to->stream, a->spec->type, a->shape, file.way == INPUT ? a->before.data : a->after.data);
    return ferror(to->stream) ? FAILURE("cannot write %s: %s", to->target, strerror(errno)) : DONE;
}

outcome save_problem(const problem *p, const problem_files *from, const char *folder)
{
    saved_file files[MAX_SAVED_FILES];
    PITH_SCOPED(output_set) outputs = {.count = list_saved_files(p, from, folder, files)};
    PITH_TRY(ALLOCATE(outputs.files, outputs.count));
    for (int k = 0; k < outputs.count; k++)
        PITH_TRY(save_file(&outputs.files[k], p, folder, files[k]));
    return output_commit(outputs.files, outputs.count);
}
