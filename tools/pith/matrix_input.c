#include "matrix_input.h"

#include "support/claims.h"
#include "support/document.h"
#include "support/input_file.h"
#include "support/interval.h"
#include "support/terminal.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

const option result_option = {
    "output", "FILE", .help = "write the result; - is standard output, in place of the table", .letter = 'o'};

outcome claim_matrix_files(const arguments *given, const char *name, const char *rhs, const char *guess)
{
    const bool refused = comm_is_root() && (claim_input(name) || claim_input(rhs) || claim_input(guess) ||
                                            claim_output("-o", last_value(given, &result_option)) ||
                                            claim_output("--json", last_value(given, &json_option)));
    return comm_agree(refused ? REFUSED : DONE);
}

outcome open_matrix_input(const arguments *given, matrix_input *in)
{
    *in = (matrix_input){0};
    pith_set_source_opener(open_matrix_market);
    PITH_TRY(comm_open(given, in));
    in->queue = pith_device_queue(in->device);
    return DONE;
}

static outcome generate(matrix_input *in, const char *colon, pith_type type)
{
    static const char *const names[] = {"poisson2d", "poisson3d", "rmat"};
    static const pith_generator generators[] = {PITH_POISSON_2D, PITH_POISSON_3D, PITH_RMAT};
    const interval sizes = {WHOLE, 1, INT32_MAX};
    const phrase name = phrase_of("%.*s", (int)(colon - in->name), in->name);
    int kind;
    double size;
    if (find_name("generator", name.text, names, 3, &kind))
        return REFUSAL("there is no file '%s', and %s", in->name, last_cause());
    if (!parse_number(colon + 1, &size) || !interval_holds(sizes, size))
        return REFUSAL("the size in '%s' must be a positive whole number, as in %s:20", in->name, name.text);
    return outcome_of_input(comm_generate_matrix(in, generators[kind], (pith_index)size,
                                                 &(pith_generator_options){.type = type}));
}

static outcome read_file(matrix_input *in, pith_type type)
{
    const pith_matrix_market_options options = {.type = type, .header = &in->header};
    return outcome_of_input(comm_read_matrix(in, in->name, &options));
}

outcome load_matrix(matrix_input *in, const char *name, pith_type type)
{
    const char *colon = strchr(name, ':');
    in->name = name;
    show_progress("loading %s", name);
    const bool generated = colon && !strchr(name, '/') && comm_broadcast(access(name, F_OK) != 0);
    const outcome status = generated ? generate(in, colon, type) : read_file(in, type);
    clear_progress();
    return status;
}

pith_status multiply_ones(const matrix_input *in, pith_view **product)
{
    PITH_SCOPED(pith_view) *ones = NULL;
    PITH_TRY(comm_create_vector(in, "A times ones", false, product));
    PITH_TRY(comm_create_vector(in, "ones", true, &ones));
    PITH_TRY(comm_agree_status(pith_vector_fill(in->queue, ones, PITH_REAL(1))));
    return comm_multiply(in, ones, *product);
}

json_t *finite_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *matrix_report(const matrix_input *in, json_t *more)
{
    const pith_device_info *device = pith_device_describe(in->device);
    /* clang-format off */
    return merged_json(json_pack("{so ss so so* sI sI sI ss}",
        "matrix", text_json(in->name),
        "backend", device->name,
        "device", text_json(device->model),
        "ranks", in->ranks > 0 ? json_integer(in->ranks) : NULL,
        "rows", (json_int_t)in->info->rows,
        "cols", (json_int_t)in->info->cols,
        "entries", (json_int_t)in->info->entries,
        "type", pith_type_name(in->info->type)), more);
    /* clang-format on */
}

static phrase scalar_phrase(const json_t *value)
{
    if (json_is_number(value))
        return number_phrase(json_number_value(value));
    if (json_is_boolean(value))
        return phrase_of("%s", json_is_true(value) ? "yes" : "no");
    return phrase_of("%s", json_is_string(value) ? json_string_value(value) : "not finite");
}

/* An array is a complex number. */
static void print_member(const char *key, json_t *value)
{
    enum { KEY_WIDTH = 19 };
    phrase text = {0};
    const char *name;
    json_t *part;
    json_object_foreach(value, name, part)
        append_item(
            &text, ", ", "%s %s", name,
            (strcmp(key, "seconds") ? scalar_phrase(part) : seconds_phrase(json_number_value(part))).text);
    if (json_is_array(value))
        append(&text, "(%s, %s)", scalar_phrase(json_array_get(value, 0)).text,
               scalar_phrase(json_array_get(value, 1)).text);
    else if (!json_is_object(value))
        text = scalar_phrase(value);
    print_coloured(BOLD, KEY_WIDTH, strcmp(key, "seconds") ? key : "time");
    if (!strcmp(key, "status"))
        print_coloured(strcmp(text.text, "converged") ? RED : GREEN, 0, text.text);
    else
        fputs(text.text, stdout);
    putchar('\n');
}

outcome deliver_report(const arguments *given, json_t *members)
{
    const char *json = last_value(given, &json_option), *key;
    json_t *value;
    if (!members)
        return OUT_OF_MEMORY();
    if (!replaces_table(json) && !replaces_table(last_value(given, &result_option)))
        json_object_foreach(members, key, value)
            if (strcmp(key, "history") != 0)
                print_member(key, value);
    return write_document(json, members);
}
