/* pith matrix */
#include "sparse/matrix.h"
#include "commands.h"
#include "matrix_input.h"
#include "support/json_file.h"
#include "support/output_file.h"

#include <pith/graph.h>
#include <pith/pith.h>

static const char *symmetry_of(const pith_matrix_structure *s)
{
    if (s->symmetric)
        return "symmetric";
    if (s->hermitian)
        return "hermitian";
    return s->skew_symmetric ? "skew-symmetric" : "general";
}

static json_t *info_json(const matrix_input *in, const pith_matrix_structure *s, pith_scalar sum, double norm)
{
    const pith_matrix_info *a = in->info;
    const pith_matrix_market_header *h = &in->header;
    phrase banner = {0};
    if (h->format)
        append(&banner, "%s %s %s", h->format, h->field, h->symmetry);
    /* clang-format off */
    return json_pack("{ss* so so ss sb s{sI sf sI} sI s{sI sI}}",
        "banner", h->format ? banner.text : NULL,
        "sum", a->type == PITH_CF64 ? json_pack("[oo]", finite_json(sum.re), finite_json(sum.im)) : finite_json(sum.re),
        "norm2_A_ones", finite_json(norm),
        "symmetry", symmetry_of(s),
        "symmetric_pattern", s->symmetric_pattern,
        "row_length", "min", (json_int_t)s->shortest_row,
                      "mean", a->rows ? (double)a->entries / (double)a->rows : 0,
                      "max", (json_int_t)s->longest_row,
        "empty_rows", (json_int_t)s->empty_rows,
        "bandwidth", "lower", (json_int_t)s->lower_bandwidth, "upper", (json_int_t)s->upper_bandwidth);
    /* clang-format on */
}

/* Each action writes its result to `stream`, if it has one, and gives the members that it adds to the report.
 */

static outcome describe(const matrix_input *in, FILE *stream, json_t **more)
{
    (void)stream;
    pith_matrix_structure structure;
    pith_scalar sum;
    double norm;
    PITH_SCOPED(pith_view) *product = NULL;
    PITH_TRY(outcome_of(pith_matrix_get_structure(in->queue, in->matrix, &structure)));
    PITH_TRY(outcome_of(pith_vector_sum(in->queue, &sum, in->info->values)));
    PITH_TRY(outcome_of(multiply_ones(in, &product)));
    PITH_TRY(outcome_of(pith_vector_norm(in->queue, &norm, product)));
    *more = info_json(in, &structure, sum, norm);
    return DONE;
}

static outcome transpose(const matrix_input *in, FILE *stream, json_t **more)
{
    PITH_SCOPED(pith_matrix) *transposed = NULL;
    *more = json_object();
    PITH_TRY(outcome_of(pith_matrix_transpose(in->queue, in->matrix, &transposed)));
    return outcome_of(pith_matrix_market_write(in->queue, stream, transposed));
}

static pith_status write_colors(pith_view *colors, FILE *stream)
{
    PITH_SCOPED(pith_view) *on_host = NULL;
    void *data;
    PITH_TRY(pith_view_mirror(colors, pith_host(), &on_host));
    PITH_TRY(pith_deep_copy(on_host, colors));
    PITH_TRY(pith_view_host_pointer(on_host, &data));
    for (pith_index i = 0; i < pith_view_describe(colors)->count; i++)
        fprintf(stream, "%d\n", ((const int32_t *)data)[i] + 1);
    return PITH_OK;
}

static outcome color(const matrix_input *in, FILE *stream, json_t **more)
{
    if (in->info->rows != in->info->cols)
        return REFUSAL("%s is not square, so it is no graph: it has %ld rows and %ld columns", in->name,
                       in->info->rows, in->info->cols);
    PITH_SCOPED(pith_view) *colors = NULL;
    pith_index count, conflicts;
    PITH_TRY(
        outcome_of(pith_view_create(in->device, "colors", PITH_I32, PITH_SHAPE(in->info->rows), &colors)));
    PITH_TRY(outcome_of(pith_graph_color(in->queue, in->matrix, colors, &count)));
    PITH_TRY(outcome_of(pith_graph_count_conflicts(in->queue, in->matrix, colors, &conflicts)));
    if (conflicts)
        return FAILURE("the colouring failed its check: %ld entries join vertices of one colour", conflicts);
    *more = json_pack("{sI}", "colors", (json_int_t)count);
    return stream ? outcome_of(write_colors(colors, stream)) : DONE;
}

enum { INFO, TRANSPOSE, COLOR, ACTIONS };
static const char *const action_names[ACTIONS] = {"info", "transpose", "color"};
static outcome (*const actions[ACTIONS])(const matrix_input *, FILE *, json_t **) = {describe, transpose,
                                                                                     color};

static outcome act(const arguments *given, const matrix_input *in, int action)
{
    const char *path = last_value(given, &result_option);
    PITH_SCOPED(output_file) file = {0};
    PITH_SCOPED(json_t) *more = NULL;
    if (path)
        PITH_TRY(output_open(&file, path));
    PITH_TRY(actions[action](in, file.stream, &more));
    PITH_TRY(output_commit(&file, 1));
    return deliver_report(given, matrix_report(in, PITH_KEEP(more)));
}

static outcome run_matrix(const arguments *given)
{
    const argument *verb = next_use(given, NULL, NULL), *file = verb ? next_use(given, verb, NULL) : NULL;
    int action;
    if (!verb)
        return REFUSAL("matrix: name an action and a file, as in 'pith matrix info A.mtx'");
    if (find_name("action", verb->text, action_names, ACTIONS, &action))
        return REFUSAL("matrix: %s", last_cause());
    if (!file)
        return REFUSAL("matrix %s: name a matrix; " MATRIX_OPERAND_HELP, verb->text);
    if (action == INFO && last_value(given, &result_option))
        return REFUSAL("matrix info has no result for -o; use --json FILE");
    if (action == TRANSPOSE && !last_value(given, &result_option))
        return REFUSAL("matrix transpose needs -o FILE, or -o - for standard output");
    PITH_TRY(claim_matrix_files(given, file->text, NULL, NULL));

    PITH_SCOPED(matrix_input) in = {0};
    PITH_TRY(open_matrix_input(given, &in));
    PITH_TRY(load_matrix(&in, file->text, 0));
    return act(given, &in, action);
}

const command matrix_command = {
    .name = "matrix",
    .operands = "info|transpose|color FILE",
    .summary = "Describes, transposes or colours a sparse matrix",
    .max_operands = 2,
    .options = {&result_option, &backend_option, &threads_option, &json_option},
    .examples = "  pith matrix info A.mtx.gz\n"
                "  pith matrix transpose A.mtx -o At.mtx\n"
                "  pith matrix color rmat:16 -o colors.txt\n\n" MATRIX_OPERAND_HELP ".\n",
    .run = run_matrix,
};
