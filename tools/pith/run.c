/* pith run */
#include "backends.h"
#include "commands.h"
#include "harness/inputs.h"
#include "harness/memory.h"
#include "harness/parameters.h"
#include "harness/picture.h"
#include "harness/problem_files.h"
#include "harness/result_json.h"
#include "harness/shapes.h"
#include "harness/trial_group.h"
#include "plan.h"
#include "result_writer.h"
#include "support/claims.h"
#include "support/clock.h"
#include "support/document.h"
#include "support/terminal.h"
#include "table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const option repeat_option = {"repeat", "N",
                                     .help = "timed repetitions; by default as many as fit in 0.3 s"};
static const option no_verify_option = {"no-verify", .help = "skip the reference; the verdict is UNCHECKED"};
static const option limits_option = {
    "limits", .help = "measure bandwidth and peak arithmetic first, as a run of the whole suite does"};
static const option brief_option = {"brief", .help = "print one short line for each result"};
static const option csv_option = {"csv", "FILE",
                                  .help = "write CSV; - is standard output, in place of the table"};
static const option save_option = {"save", "DIR",
                                   .help = "write the parameters, inputs and outputs of one workload"};
static const option png_option = {"png", "FILE",
                                  .help = "draw the result of aobench, depixel, distort, ising or resize"};

typedef struct run_state {
    const arguments *given;
    const char *json_path, *csv_path, *png_path, *save_folder;
    bool table, brief;
    trial_options options;
    plan plan;
    problem_files files; /* of the problem at hand */
    device_set set;
    result_writer writer;
    trial_group group;
    int finished, failures;
    bool begun; /* the table */
    phrase first_failure;
    phrase digest, digest_of; /* the first that the problem at hand has had, and the device's name */
    int compared, differing;  /* later ones */
} run_state;

static void run_state_drop(run_state *s)
{
    trial_group_clear(&s->group);
    plan_drop(&s->plan);
    device_set_drop(&s->set);
}

/* ---- Everything that can be refused is refused before the first kernel runs ---- */

static outcome require_one_case(const run_state *s)
{
    if ((s->save_folder || s->png_path) && (s->plan.count > 1 || s->set.count > 1))
        return REFUSAL("--%s needs one workload, one variant and one back end, and no sweep",
                       s->png_path ? "png" : "save");
    return DONE;
}

static outcome claim_files(run_state *s)
{
    PITH_TRY(claim_input_files(s->given, &s->plan));
    PITH_TRY(result_writer_claim(&s->writer));
    PITH_TRY(claim_output("--png", s->png_path));
    if (!s->save_folder)
        return DONE;
    PITH_TRY(find_input_files(s->given, s->plan.problems, &s->files));
    return claim_saved_files(s->plan.problems, &s->files, s->save_folder);
}

static outcome settle_on_devices(run_state *s, problem *p)
{
    PITH_TRY(find_input_files(s->given, p, &s->files));
    PITH_TRY(load_inputs(p, &s->files));
    PITH_TRY(problem_settle(p));
    if (s->png_path)
        PITH_TRY(require_picture(p));
    for (int k = 0; k < s->set.count; k++)
        PITH_TRY(require_room(p, s->set.devices[k]));
    return DONE;
}

static outcome set_up(run_state *s)
{
    PITH_TRY(count_value(s->given, &repeat_option, MAX_REPETITIONS, &s->options.repetitions));
    PITH_TRY(make_plan(s->given, &s->plan));
    PITH_TRY(claim_files(s));
    PITH_TRY(open_devices(s->given, THE_DEFAULT_DEVICE, &s->set));
    PITH_TRY(require_one_case(s));
    for (int k = 0; !has_input_files(s->given) && k < s->plan.count; k++)
        PITH_TRY(settle_on_devices(s, &s->plan.problems[k]));
    return DONE;
}

/* ---- Running ---- */

static void show_stage(const run_state *s, const problem *p, const char *stage, const char *object)
{
    show_progress("[%d/%d] %s: %s %s", (int)(p - s->plan.problems) + 1, s->plan.count, p->workload->name,
                  stage, object);
}

static void begin_line(run_state *s)
{
    clear_progress();
    if (!s->begun)
        print_devices(&s->set, "SKIPPED");
    s->begun = true;
}

/* A small run is a test, a brief one a first look, and the check device is not for timing, so they get none
 * unless asked. */
static bool wants_limits(const run_state *s, const pith_device_info *info)
{
    const char *size = last_value(s->given, &size_option);
    bool is_small = size && !strcmp(size, preset_names[SMALL]);
    return last_value(s->given, &limits_option) ||
           (!last_value(s->given, NULL) && !is_small && !s->brief && strcmp(info->backend, "check") != 0);
}

/* A device that cannot be measured may still run the workloads, and their verdicts say if it cannot. */
static outcome record_limits(run_state *s, pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    if (!wants_limits(s, info))
        return DONE;
    show_progress("measuring the limits of %s", info->name);
    limits found;
    if (measure_limits(device, &found)) {
        clear_progress();
        fprintf(stderr, "pith: the limits of %s were not measured: %s\n", info->name, last_cause());
        return DONE;
    }
    PITH_SCOPED(json_t) *entry = limits_json(info, &found);
    PITH_TRY(result_writer_add(&s->writer, "limits", entry));
    if (s->table) {
        begin_line(s);
        print_limits(entry);
    }
    return DONE;
}

static outcome print_result(run_state *s, json_t *entry, phrase swept)
{
    begin_line(s);
    if (s->finished == 1)
        print_table_heading(s->brief);
    print_table_row(entry, swept, s->brief);
    /* If the table is lost, go on only for the sake of files; the command fails in the end either way. */
    outcome status = flush_standard_output();
    return s->json_path || s->csv_path || s->png_path || s->save_folder ? DONE : status;
}

static outcome save_outputs(const run_state *s, const problem *p)
{
    if (s->save_folder || s->png_path)
        show_stage(s, p, "saving", "outputs");
    if (s->save_folder)
        PITH_TRY(save_problem(p, &s->files, s->save_folder));
    return s->png_path ? save_picture(p, s->png_path) : DONE;
}

static void compare_bits(run_state *s, const char *digest, const char *device, phrase *notes)
{
    if (!*s->digest.text) {
        s->digest = phrase_of("%s", digest);
        s->digest_of = phrase_of("%s", device);
    } else if (*digest) {
        s->compared++;
        if (strcmp(digest, s->digest.text) != 0) {
            s->differing++;
            append_item(notes, "; ", "other bits than %s", s->digest_of.text);
        }
    }
}

static outcome record_result(run_state *s, const problem *p, pith_device *device, const result *r)
{
    const pith_device_info *info = pith_device_describe(device);
    phrase swept = swept_phrase(s->given, p);
    if (s->set.sweeps_threads && !strcmp(info->backend, "openmp"))
        append_item(&swept, " ", "threads=%d", info->compute_units);
    s->finished++;
    if (r->verdict == VERDICT_FAIL && !s->failures++)
        append(&s->first_failure, "%s on %s: %s", p->workload->name, info->name, r->reason.text);

    PITH_SCOPED(json_t) *entry = result_json(p, info, r);
    PITH_TRY(result_writer_add(&s->writer, "results", entry));
    compare_bits(s, text_member(entry, "digest", ""), info->name, &swept);
    return s->table ? print_result(s, entry, swept) : DONE;
}

/* Runs the problem on as many devices from *next as can share a pass of the reference, and moves *next on. */
static outcome run_group(run_state *s, const problem *p, int *next, double generate_seconds)
{
    trial_group *g = &s->group;
    pith_device *const *devices = s->set.devices + *next;
    const int most = s->options.unchecked ? 1 : s->set.count - *next;
    do
        show_stage(s, p, "running on", pith_device_describe(devices[g->count])->name);
    while (trial_group_run(g, p, devices[g->count], s->options.repetitions) && g->count < most);
    if (!s->options.unchecked) {
        show_stage(s, p, "verifying", "outputs");
        trial_group_verify(g);
    }
    for (int k = 0; k < g->count; k++) {
        g->results[k].seconds.generate = generate_seconds / s->set.count;
        PITH_TRY(record_result(s, &g->problems[k], devices[k], &g->results[k]));
    }
    if (g->results[0].has_outputs)
        PITH_TRY(save_outputs(s, p));
    *next += g->count;
    trial_group_clear(g);
    return DONE;
}

static outcome run_problem(run_state *s, problem *p)
{
    show_stage(s, p, "preparing", "inputs");
    const double start = clock_seconds();
    PITH_TRY(settle_on_devices(s, p));
    PITH_TRY(problem_fill(p));
    const double seconds = clock_seconds() - start;
    if (s->save_folder)
        PITH_TRY(prepare_to_save(p, &s->files, s->save_folder));
    s->digest = (phrase){""};
    for (int next = 0; next < s->set.count;)
        PITH_TRY(run_group(s, p, &next, seconds));
    problem_release(p);
    return DONE;
}

static void print_totals(const run_state *s)
{
    size_t skipped = json_array_size(s->set.absent);
    printf("\n%d %s, %d failed", s->finished - s->failures, s->options.unchecked ? "unchecked" : "passed",
           s->failures);
    if (skipped)
        printf(", %zu back end%s skipped", skipped, skipped == 1 ? "" : "s");
    if (s->differing)
        printf("; the back ends differ in %d of %d comparisons", s->differing, s->compared);
    else if (s->compared)
        printf("; the back ends agree bit for bit");
    printf("\n");
}

static outcome run_plan(run_state *s)
{
    PITH_TRY(result_writer_open(&s->writer, s->json_path, s->csv_path));
    PITH_TRY(set_up(s));
    for (size_t k = 0; k < json_array_size(s->set.absent); k++)
        PITH_TRY(result_writer_add(&s->writer, "skipped", json_array_get(s->set.absent, k)));
    for (int k = 0; k < s->set.count; k++)
        PITH_TRY(record_limits(s, s->set.devices[k]));
    for (int k = 0; k < s->plan.count; k++)
        PITH_TRY(run_problem(s, &s->plan.problems[k]));
    clear_progress();
    if (s->table)
        print_totals(s);
    return DONE;
}

static outcome run(const arguments *given)
{
    PITH_SCOPED(run_state)
    s = {
        .given = given,
        .json_path = last_value(given, &json_option),
        .csv_path = last_value(given, &csv_option),
        .png_path = last_value(given, &png_option),
        .save_folder = last_value(given, &save_option),
        .brief = last_value(given, &brief_option),
        .options.unchecked = last_value(given, &no_verify_option),
    };
    s.table = !replaces_table(s.json_path) && !replaces_table(s.csv_path) && !replaces_table(s.png_path);
    const outcome ran = run_plan(&s);
    clear_progress();
    PITH_TRY(result_writer_close(&s.writer, ran));
    return s.failures ? FAILURE("%d of %d failed; %s", s.failures, s.finished, s.first_failure.text) : DONE;
}

const command run_command = {
    .name = "run",
    .operands = "[NAME...]",
    .summary = "Runs, verifies and times workloads; all of them if none is named",
    .max_operands = INT_MAX,
    .options = {&size_option, &set_option, &sweep_option, &all_variants_option, &backend_option,
                &threads_option, &repeat_option, &no_verify_option, &limits_option, &brief_option,
                &json_option, &csv_option, &input_option, &load_option, &save_option, &png_option},
    .examples = "  pith run --size small --all-variants --backend all\n"
                "  pith run stream --set variant=dot --set n=1e6 --backend serial,openmp --json dot.json\n"
                "  pith run stream --backend openmp --sweep n=1e3..1e8:10 --threads 1..16\n"
                "  pith run aobench --png spheres.png\n"
                "  pith run wordcount --input text=book.txt\n",
    .run = run,
};
