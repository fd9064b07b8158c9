/* pith-bench: Pith against its peers on one device. docs/benchmarks.md gives the method. */
#include "cases/cases.h"
#include "cases/loops/score.h"
#include "harness/parameters.h"
#include "harness/result_json.h"
#include "support/claims.h"
#include "support/command.h"
#include "support/document.h"
#include "support/terminal.h"

#include <libgen.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

static const option device_option = {"backend", "NAME", .help = "openmp or cuda[:N]; others have no peers"};
static const option preset_option = {"size", "SIZE", .help = "small, medium or large (the default)"};
static const option peers_option = {"peers", "LIST", .help = "only these, such as kokkos,mkl; or none"};
static const option modules_option = {"modules", "DIR",
                                      .help = "the peers' modules; by default peers/ beside this program"};
static const option time_option = {"milliseconds", "N",
                                   .help = "to spend timing each contender of a case; by default 500"};
static const option list_option = {"list", .help = "list the cases"};

typedef struct bench_state {
    benchmark_run *run;
    bool table;
    score loops;
    int failures;
    phrase first_failure;
} bench_state;

/* 0 for a FAIL. */
static double median_of(const json_t *entry)
{
    return number_member(json_object_get(entry, "seconds"), "median");
}

/* The last column is the contender's time over Pith's. */
static void print_result(const json_t *entry, const json_t *of_pith)
{
    if (entry == of_pith)
        printf("%s %s\n", text_member(entry, "workload", NULL),
               members_phrase(json_object_get(entry, "params"), NULL).text);
    printf("  %-18s", text_member(entry, "implementation", NULL));
    if (text_member(entry, "reason", NULL)) {
        print_coloured(RED, 0, "FAIL");
        printf(": %s\n", text_member(entry, "reason", NULL));
        return;
    }
    printf("%10s %9.1f GB/s", seconds_phrase(median_of(entry)).text,
           1e-9 * number_member(entry, "bytes") / median_of(entry));
    if (entry != of_pith && median_of(of_pith) > 0)
        printf(" %8.2f", median_of(entry) / median_of(of_pith));
    printf("\n");
}

static void count_failure(bench_state *s, const problem *p, const char *who, const char *reason)
{
    if (!s->failures++)
        append(&s->first_failure, "%s by %s: %s", p->workload->name, who, reason);
}

/* A case that cannot be set up, for want of memory say, costs none of the others. */
static outcome run_and_print(void *context, const bench_case *c, problem *p)
{
    bench_state *s = context;
    const json_t *results = s->run->results;
    const size_t first = json_array_size(results);
    show_progress("%s %s", p->workload->name, parameters_phrase(p).text);
    outcome status = c->run(s->run, p);
    clear_progress();
    if (status) {
        count_failure(s, p, "its set-up", last_cause());
        if (s->table)
            printf("%s %s\n  not run: %s\n", p->workload->name, parameters_phrase(p).text, last_cause());
    }
    const bool is_loop = c->run == run_loop;
    if (s->table && is_loop && !status)
        score_loop(&s->loops, s->run, p, first);
    for (size_t k = first; k < json_array_size(results); k++) {
        const json_t *entry = json_array_get(results, k);
        if (s->table && !is_loop)
            print_result(entry, json_array_get(results, first));
        if (text_member(entry, "reason", NULL))
            count_failure(s, p, text_member(entry, "implementation", NULL),
                          text_member(entry, "reason", NULL));
    }
    fflush(stdout);
    return DONE;
}

static outcome accept_case(void *context, const bench_case *c, problem *p)
{
    (void)context, (void)c, (void)p;
    return DONE;
}

static outcome visit_operands(const arguments *given, run_visitor *visit, void *context)
{
    const char *size_name = last_value(given, &preset_option);
    int size = LARGE;
    if (size_name)
        PITH_TRY(find_name("size", size_name, preset_names, PRESETS, &size));
    if (!next_use(given, NULL, NULL))
        return visit_runs(NULL, (preset)size, visit, context);
    FOR_USES(operand, given, NULL)
        PITH_TRY(visit_runs(operand->text, (preset)size, visit, context));
    return DONE;
}

static outcome open_run(const arguments *given, benchmark_run *run)
{
    enum { MAX_MILLISECONDS = 3600000 };
    pith_device_options options = {0};
    int milliseconds;
    PITH_TRY(count_value(given, &threads_option, MAX_THREADS, &options.threads));
    PITH_TRY(count_value(given, &time_option, MAX_MILLISECONDS, &milliseconds));
    if (outcome_of(pith_device_open_with(last_value(given, &device_option), &options, &run->device)))
        return REFUSED;
    run->seconds = milliseconds ? 1e-3 * milliseconds : 0.5;
    run->results = json_array();

    char program[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return FAILURE("cannot find this program's own folder");
    const file_path beside = path_in(dirname(program), "peers");
    const char *folder = last_value(given, &modules_option);
    return peer_registry_open(&run->registry, pith_device_describe(run->device),
                              folder ? folder : beside.text, last_value(given, &peers_option));
}

static void print_contenders(const benchmark_run *run)
{
    const pith_device_info *device = pith_device_describe(run->device);
    printf("%s: %s (%s), %d compute units\n", device->name, device->model, device->target,
           device->compute_units);
    for (const loaded_peer *p = run->registry.peers; p < run->registry.peers + run->registry.count; p++)
        printf("  %-18s%s\n", p->implementation, p->setup.version);
    size_t k;
    json_t *entry;
    json_array_foreach(run->registry.missing, k, entry) {
        printf("  %-18s", text_member(entry, "implementation", NULL));
        print_coloured(YELLOW, 0, "MISSING");
        printf(": %s\n", text_member(entry, "reason", NULL));
    }
    fflush(stdout);
}

static json_int_t peak_resident_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (json_int_t)usage.ru_maxrss * 1024;
}

static outcome bench(const arguments *given)
{
    if (last_value(given, &list_option)) {
        print_cases();
        return DONE;
    }
    const char *path = last_value(given, &json_option);
    PITH_SCOPED(benchmark_run) run = {0};
    bench_state s = {&run, .table = !replaces_table(path)};
    PITH_TRY(visit_operands(given, accept_case, NULL));
    PITH_TRY(claim_output("--json", path));
    PITH_TRY(open_run(given, &run));
    if (s.table)
        print_contenders(&run);
    PITH_TRY(visit_operands(given, run_and_print, &s));
    print_score(&s.loops);
    const limits *measured = &s.loops.limits;
    json_t *of_device = measured->bytes_per_second > 0
                            ? json_pack("[o]", limits_json(pith_device_describe(run.device), measured))
                            : NULL;
    PITH_TRY(write_document(path, json_pack("{so sI so* sO sO}", "machine", machine_json(),
                                            "peak_resident_bytes", peak_resident_bytes(), "limits", of_device,
                                            "results", run.results, "missing", run.registry.missing)));
    return s.failures ? FAILURE("%d failed, the first being %s", s.failures, s.first_failure.text) : DONE;
}

static const command bench_command = {
    .name = "bench",
    .operands = "[CASE[:NAME=VALUE,...]...]",
    .summary = "Times Pith and its peers in turn on the same data, and checks every answer",
    .max_operands = INT_MAX,
    .options = {&device_option, &threads_option, &preset_option, &peers_option, &modules_option, &time_option,
                &json_option, &list_option},
    .examples = "  pith-bench --backend openmp --json cpu.json\n"
                "  pith-bench --backend cuda --peers cublas vector\n"
                "  pith-bench --milliseconds 50 loops\n"
                "  pith-bench scan:n=1e7,variant=f64\n",
    .run = bench,
    .stands_alone = true,
};

int main(int argc, char **argv)
{
    outcome status = command_main(&bench_command, argc, argv);
    if (!status)
        status = flush_standard_output();
    if (status)
        fprintf(stderr, "pith-bench: %s\n", last_cause());
    return (int)status;
}
