/* pith report: checks the files, has the Python program in tools/report draw them, and writes that. */
#include "commands.h"
#include "report_folder.h"
#include "report_request.h"
#include "support/claims.h"
#include "support/json_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const option folder_option = {"output", "DIR", .help = "the folder to write into; required",
                                     .letter = 'o'};
static const option baseline_option = {
    "baseline", "NAME", .help = "what speed-ups are over: a back end, a peer, or a name from the report"};

/* Where it is installed, else at the link that the build folder has to the source. */
static outcome find_package(file_path *package)
{
    char program[PATH_MAX] = {0};
    if (!realpath("/proc/self/exe", program))
        return FAILURE("cannot find the pith command's own file: %s", strerror(errno));
    const char *folder = dirname(program);
    const file_path places[] = {path_in(folder, "../share/pith/report"), path_in(folder, "pith-report")};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        *package = places[k];
        if (!access(path_in(package->text, "__main__.py").text, R_OK))
            return DONE;
    }
    return REFUSAL("report needs Pith's Python package, which is neither in '%s' nor in '%s'", places[0].text,
                   places[1].text);
}

static outcome put_on_standard_input(const json_t *request)
{
    PITH_HEAP char *text = json_dumps(request, JSON_COMPACT);
    int descriptor = text ? memfd_create("request", 0) : -1;
    bool put = descriptor >= 0 && pwrite(descriptor, text, strlen(text), 0) == (ssize_t)strlen(text) &&
               dup2(descriptor, STDIN_FILENO) >= 0;
    outcome status = put ? DONE : FAILURE("cannot hand the results to Python: %s", strerror(errno));
    if (descriptor > STDIN_FILENO)
        close(descriptor);
    return status;
}

/* Python inherits `reply`, and is told its number. */
static outcome start_python(file_path package, int reply, pid_t *child)
{
    file_path own = path_in(package.text, ".venv/bin/python3"); /* from scripts/need-python */
    char usual[] = "python3";
    char *python = getenv("PITH_PYTHON");
    if (!python || !*python)
        python = access(own.text, X_OK) ? usual : own.text;
    phrase number = phrase_of("%d", reply);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, a child's exit status is lost */
    const int error =
        posix_spawnp(child, python, NULL, NULL, (char *[]){python, package.text, number.text, NULL}, environ);
    return error ? REFUSAL("report needs Python 3, but cannot start '%s': %s; install it, or set PITH_PYTHON",
                           python, strerror(error))
                 : DONE;
}

/* Python gives its own message if it fails, so the cause is then empty. `received` tells why it met a closed
 * pipe. */
static outcome wait_for_python(pid_t child, outcome received)
{
    int ending;
    if (waitpid(child, &ending, 0) != child)
        return FAILURE("cannot wait for Python: %s", strerror(errno));
    if (WIFSIGNALED(ending) && !(received && WTERMSIG(ending) == SIGPIPE))
        return FAILURE("Python ended while it drew the report: %s", strsignal(WTERMSIG(ending)));
    if (WIFSIGNALED(ending) || !WEXITSTATUS(ending))
        return received;
    set_cause("%s", "");
    return WEXITSTATUS(ending) == REFUSED ? REFUSED : FAILED;
}

static outcome draw(const file_path *package, report_folder *folder)
{
    int ends[2];
    if (pipe(ends))
        return FAILURE("cannot make a pipe to Python: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    pid_t child;
    const outcome started = start_python(*package, ends[1], &child);
    close(ends[1]);
    const outcome received = started ? started : receive_report(folder, ends[0]);
    /* The padding at an archive's end may still be on its way. */
    for (char rest[4096]; !received && read(ends[0], rest, sizeof rest) > 0;)
        continue;
    close(ends[0]);
    return started ? started : wait_for_python(child, received);
}

static outcome report(const arguments *given)
{
    const char *folder = last_value(given, &folder_option);
    const char *baseline = last_value(given, &baseline_option);
    if (!folder || !last_value(given, NULL))
        return REFUSAL("report needs result files and a folder, as in: pith report results.json -o out");
    FOR_USES(operand, given, NULL)
        PITH_TRY(claim_input(operand->text));
    PITH_SCOPED(json_t) *request = NULL;
    PITH_SCOPED(report_folder) drawn = {.path = folder};
    file_path package;
    PITH_TRY(make_report_request(given, baseline, &request));
    PITH_TRY(find_package(&package));
    PITH_TRY(put_on_standard_input(request));
    PITH_TRY(draw(&package, &drawn));
    PITH_TRY(write_report(&drawn));
    const int figures = drawn.count - 2;
    printf("Wrote index.html, slides.pdf and %d figure%s in %s\n", figures, figures == 1 ? "" : "s", folder);
    return DONE;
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
