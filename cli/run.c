/* pith run */
#include "backends.h"
#include "document.h"
#include "harness/archive.h"
#include "harness/inputs.h"
#include "harness/memory.h"
#include "harness/parameters.h"
#include "harness/picture.h"
#include "harness/report.h"
#include "plan.h"
#include "table.h"
#include "terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const option repeat_option = {"repeat", "N",
                                     .help = "timed repetitions; by default as many as fit in 0.3 s"};
static const option no_verify_option = {"no-verify", .help = "skip the reference; the verdict is UNCHECKED"};
static const option csv_option = {"csv", "FILE",
                                  .help = "write CSV; - is standard output, in place of the table"};
static const option save_option = {"save", "DIR",
                                   .help = "write the parameters, inputs and outputs of one workload"};
static const option png_option = {"png", "FILE",
                                  .help = "draw the result of aobench, depixel, distort, ising or resize"};

typedef struct run_state {
    const arguments *given;
    const char *json_path, *csv_path, *png_path, *save_folder;
    bool table;
    trial_options options;
    plan plan;
    device_set set;
    json_t *results;
    int failures;
    phrase first_failure;
} run_state;

/* ---- Everything that can be refused is refused before the first kernel runs ---- */

static bool collide(const char *path, const char *other)
{
    return path && other && (!strcmp(path, other) || (replaces_table(path) && replaces_table(other)));
}

static outcome check_destinations(const run_state *s)
{
    if ((s->save_folder || s->png_path) && (s->plan.count > 1 || s->set.count > 1))
        return REFUSAL("--%s needs one workload, one variant and one back end", s->png_path ? "png" : "save");
    const char *const options[] = {json_option.name, csv_option.name, png_option.name};
    const char *const paths[] = {s->json_path, s->csv_path, s->png_path};
    for (int k = 0; k < 3; k++) {
        for (int later = k + 1; later < 3; later++)
            if (collide(paths[k], paths[later]))
                return REFUSAL("--%s and --%s cannot both write to '%s'", options[k], options[later],
                               paths[k]);
        if (paths[k] && output_probe(paths[k]))
            return REFUSED;
    }
    return DONE;
}

static outcome settle_on_devices(const run_state *s, problem *p)
{
    outcome status = load_and_settle(s->given, p);
    if (!status && s->png_path)
        status = require_picture(p);
    for (int k = 0; !status && k < s->set.count; k++)
        status = require_room(p, s->set.devices[k]);
    return status;
}

static outcome set_up(run_state *s)
{
    outcome status = count_value(s->given, &repeat_option, MAX_REPETITIONS, &s->options.repetitions);
    if (!status)
        status = make_plan(s->given, &s->plan);
    if (!status)
        status = open_devices(s->given, THE_DEFAULT_DEVICE, &s->set);
    if (!status)
        status = check_destinations(s);
    for (int k = 0; !status && !has_input_files(s->given) && k < s->plan.count; k++)
        status = settle_on_devices(s, &s->plan.problems[k]);
    return status;
}

/* ---- Running ---- */

static void show_stage(const run_state *s, const problem *p, const char *stage, const char *object)
{
    show_progress("[%d/%d] %s: %s %s", (int)(p - s->plan.problems) + 1, s->plan.count, p->workload->name,
                  stage, object);
}

static outcome print_result(const run_state *s, json_t *entry)
{
    clear_progress();
    if (json_array_size(s->results) == 1) {
        print_devices(&s->set, "SKIPPED");
        print_table_heading();
    }
    print_table_row(entry);
    /* If the table is lost, go on only for the sake of files; the command fails in the end either way. */
    outcome status = flush_standard_output();
    return s->json_path || s->csv_path || s->png_path || s->save_folder ? DONE : status;
}

static outcome save_outputs(const run_state *s, const problem *p)
{
    if (s->save_folder || s->png_path)
        show_stage(s, p, "saving", "outputs");
    outcome status = s->save_folder ? save_problem(p, s->save_folder) : DONE;
    return status || !s->png_path ? status : save_picture(p, s->png_path);
}

static outcome run_on_device(run_state *s, problem *p, pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    show_stage(s, p, "running on", info->name);
    result r = run_trial(p, device, s->options);
    if (r.verdict == VERDICT_FAIL && !s->failures++)
        append(&s->first_failure, "%s on %s: %s", p->workload->name, info->name, r.reason.text);

    json_t *entry = result_json(p, info, &r);
    if (json_array_append_new(s->results, entry))
        return FAILURE("out of memory");
    outcome status = s->table ? print_result(s, entry) : DONE;
    return status || !r.has_outputs ? status : save_outputs(s, p);
}

static outcome run_problem(run_state *s, problem *p)
{
    show_stage(s, p, "preparing", "inputs");
    outcome status = settle_on_devices(s, p);
    if (!status)
        status = problem_fill(p);
    if (!status && s->save_folder)
        status = prepare_to_save(p, s->save_folder);
    for (int k = 0; !status && k < s->set.count; k++)
        status = run_on_device(s, p, s->set.devices[k]);
    problem_release(p);
    return status;
}

/* ---- Reporting ---- */

static outcome write_reports(const run_state *s)
{
    output_file files[2] = {0};
    outcome status = s->json_path ? output_open(&files[0], s->json_path) : DONE;
    if (!status && s->csv_path)
        status = output_open(&files[1], s->csv_path);
    if (!status && s->json_path)
        status =
            output_json(&files[0], document_of(json_pack("{so sO sO}", "machine", machine_json(), "results",
                                                         s->results, "skipped", s->set.absent)));
    if (!status && s->csv_path)
        write_csv(files[1].stream, s->results);
    return output_close(files, 2, status);
}

static outcome conclude(const run_state *s)
{
    int total = (int)json_array_size(s->results);
    size_t skipped = json_array_size(s->set.absent);
    clear_progress();
    if (s->table) {
        printf("\n%d %s, %d failed", total - s->failures, s->options.unchecked ? "unchecked" : "passed",
               s->failures);
        if (skipped)
            printf(", %zu back end%s skipped", skipped, skipped == 1 ? "" : "s");
        printf("\n");
    }
    outcome status = write_reports(s);
    if (!status && s->failures)
        status = FAILURE("%d of %d failed; %s", s->failures, total, s->first_failure.text);
    return status;
}

static outcome run(const arguments *given)
{
    run_state s = {
        .given = given,
        .json_path = last_value(given, &json_option),
        .csv_path = last_value(given, &csv_option),
        .png_path = last_value(given, &png_option),
        .save_folder = last_value(given, &save_option),
        .options.unchecked = last_value(given, &no_verify_option),
        .results = json_array(),
    };
    s.table = !replaces_table(s.json_path) && !replaces_table(s.csv_path) && !replaces_table(s.png_path);
    outcome status = set_up(&s);
    for (int k = 0; !status && k < s.plan.count; k++)
        status = run_problem(&s, &s.plan.problems[k]);
    if (!status)
        status = conclude(&s);
    json_decref(s.results);
    close_devices(&s.set);
    free(s.plan.problems);
    return status;
}

const command run_command = {
    .name = "run",
    .operands = "[NAME...]",
    .summary = "Runs, verifies and times workloads; all of them if none is named",
    .max_operands = INT_MAX,
    .options = {&size_option, &set_option, &all_variants_option, &backend_option, &threads_option,
                &repeat_option, &no_verify_option, &json_option, &csv_option, &input_option, &load_option,
                &save_option, &png_option},
    .examples = "  pith run --size small --all-variants --backend all\n"
                "  pith run stream --set variant=dot --set n=1e6 --backend serial,openmp --json dot.json\n"
                "  pith run aobench --png spheres.png\n"
                "  pith run wordcount --input text=book.txt\n",
    .run = run,
};
