/* pith report: checks the files, and then becomes the Python program in report/. */
#include "harness/report.h"
#include "command.h"
#include "harness/result_file.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const option folder_option = {"output", "DIR", .help = "the folder to write into; required",
                                     .letter = 'o'};
static const option baseline_option = {
    "baseline", "NAME", .help = "what speed-ups are over: a back end, a peer, or a name from the report"};

typedef struct path {
    char text[PATH_MAX + 64];
} path;

static path path_in(const char *folder, const char *name)
{
    path joined;
    return snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name) < PATH_MAX ? joined : (path){0};
}

/* Where it is installed, else at the link that the build folder has to the source. */
static outcome find_package(path *package)
{
    char program[PATH_MAX] = {0};
    if (!realpath("/proc/self/exe", program))
        return FAILURE("cannot find the pith command's own file: %s", strerror(errno));
    const char *folder = dirname(program);
    const path places[] = {path_in(folder, "../share/pith/report"), path_in(folder, "pith-report")};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        *package = places[k];
        if (!access(path_in(package->text, "__main__.py").text, R_OK))
            return DONE;
    }
    return REFUSAL("report needs Pith's Python package, which is neither in '%s' nor in '%s'", places[0].text,
                   places[1].text);
}

static outcome read_files(const arguments *given, json_t *files)
{
    FOR_USES(operand, given, NULL) {
        json_t *document;
        if (read_result_file(operand->text, &document))
            return REFUSED;
        const char *slash = strrchr(operand->text, '/');
        json_t *name = text_json(slash ? slash + 1 : operand->text);
        if (json_array_append_new(files, json_pack("{so so}", "name", name, "document", document)))
            return FAILURE("out of memory");
    }
    return DONE;
}

static outcome put_on_standard_input(const json_t *request)
{
    char *text = json_dumps(request, JSON_COMPACT);
    int descriptor = text ? memfd_create("request", 0) : -1;
    bool put = descriptor >= 0 && pwrite(descriptor, text, strlen(text), 0) == (ssize_t)strlen(text) &&
               dup2(descriptor, STDIN_FILENO) >= 0;
    outcome status = put ? DONE : FAILURE("cannot hand the results to Python: %s", strerror(errno));
    if (descriptor > STDIN_FILENO)
        close(descriptor);
    free(text);
    return status;
}

/* Returns only if Python cannot be started. */
static outcome become_python(const path *package, const char *folder)
{
    const path own = path_in(package->text, ".venv/bin/python3"); /* from scripts/need-python */
    const char *python = getenv("PITH_PYTHON");
    if (!python || !*python)
        python = access(own.text, X_OK) ? "python3" : own.text;
    execlp(python, python, package->text, folder, (char *)NULL);
    return REFUSAL("report needs Python 3, but cannot start '%s': %s; install it, or set PITH_PYTHON", python,
                   strerror(errno));
}

static outcome report(const arguments *given)
{
    const char *folder = last_value(given, &folder_option);
    const char *baseline = last_value(given, &baseline_option);
    if (!folder || !last_value(given, NULL))
        return REFUSAL("report needs result files and a folder, as in: pith report results.json -o out");
    json_t *request = json_pack("{s[] so}", "files", "baseline", text_json(baseline ? baseline : ""));
    path package;
    outcome status = read_files(given, json_object_get(request, "files"));
    if (!status)
        status = find_package(&package);
    if (!status)
        status = put_on_standard_input(request);
    json_decref(request);
    return status ? status : become_python(&package, folder);
}

const command report_command = {
    .name = "report",
    .operands = "FILE.json... -o DIR",
    .summary = "Writes a web page, slides and figures from result files",
    .max_operands = INT_MAX,
    .options = {&folder_option, &baseline_option},
    .examples = "  pith run --backend all --json results.json && pith report results.json -o out\n"
                "  pith report laptop.json server.json peers.json --baseline openmp -o out\n",
    .run = report,
};
