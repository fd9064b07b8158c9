#include "process.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char folder[PATH_MAX];
    pid_t child;
    FILE *channel; /* a socket, since writing to it can fail without a signal */
} process;

/* The arrays that may cross, and the task's numbers that give their lengths. */
static const struct array {
    const char *name, *length;
    int extra, element_bytes;
} arrays[] = {
    {"offsets", "rows", 1, 8},
    {"columns", "entries", 0, 4},
    {"values", "entries", 0, 8},
    {"given", "cols", 0, 8},
    {"answer", "rows", 0, 8},
    {"answer.offsets", "answer.rows", 1, 8},
    {"answer.columns", "entries", 0, 4},
    {"answer.values", "entries", 0, 8},
};
enum { ARRAYS = sizeof arrays / sizeof *arrays };

static const char *failure(const char *what, const char *subject)
{
    static char message[3 * PATH_MAX];
    snprintf(message, sizeof message, "cannot %s %s: %s", what, subject, strerror(errno));
    return message;
}

const char *process_identify(const char *program, peer_setup *setup)
{
    char text[PATH_MAX];
    Dl_info module;
    snprintf(text, sizeof text, "%s", dladdr(arrays, &module) ? module.dli_fname : "");
    setenv("PEER_HOME", dirname(text), 1);
    snprintf(text, sizeof text, "%s version </dev/null 2>/dev/null", program);
    FILE *output = popen(text, "r"); /* NOLINT(cert-env33-c) */
    if (!output)
        return failure("run", text);
    if (fgets(setup->version, sizeof setup->version, output))
        setup->version[strcspn(setup->version, "\n")] = '\0';
    while (fgetc(output) != EOF) /* each rank of a parallel program answers */
        continue;
    return pclose(output) ? "its program does not run" : NULL;
}

/* ---- Files ---- */

static const char *path_of(const process *p, const struct array *a)
{
    static char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", p->folder, a->name);
    return path;
}

static const char *move_array(const task *t, const struct array *a, int writing)
{
    const char *path = path_of(t->state, a);
    const size_t count = (size_t)(task_whole(t, a->length) + a->extra), size = (size_t)a->element_bytes;
    void *data = task_array(t, a->name);
    FILE *file = fopen(path, writing ? "wb" : "rb");
    const size_t moved = !file     ? 0
                         : writing ? fwrite(data, size, count, file)
                                   : fread(data, size, count, file);
    return !file || fclose(file) || moved < count ? failure(writing ? "write" : "read all of", path) : NULL;
}

static void remove_files(const process *p)
{
    for (const struct array *a = arrays; a < arrays + ARRAYS; a++)
        unlink(path_of(p, a));
}

/* ---- The program ---- */

/* It may use the cores of all OpenMP's threads, though this one may be bound to its own. */
static const char *spawn(process *p, char *command)
{
    cpu_set_t own, all;
    sched_getaffinity(0, sizeof own, &own);
    all = own;
#pragma omp parallel
    {
        cpu_set_t other;
        sched_getaffinity(0, sizeof other, &other);
#pragma omp critical
        CPU_OR(&all, &all, &other);
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return failure("connect to", command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    sched_setaffinity(0, sizeof all, &all);
    const int error =
        posix_spawn(&p->child, "/bin/sh", &actions, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
    sched_setaffinity(0, sizeof own, &own);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    p->channel = error ? NULL : fdopen(ends[0], "r");
    if (p->channel)
        return NULL;
    close(ends[0]);
    errno = error ? error : errno;
    return failure("run", command);
}

static const char *ask(const process *p, const char *command, double *seconds)
{
    char line[128];
    if (send(fileno(p->channel), command, strlen(command), MSG_NOSIGNAL) < 0 ||
        !fgets(line, sizeof line, p->channel))
        return "its program ended early";
    *seconds = strtod(line, NULL);
    return NULL;
}

static const char *deliver(task *t)
{
    double seconds;
    const char *error = ask(t->state, "save\n", &seconds);
    for (const struct array *a = arrays; a < arrays + ARRAYS && !error; a++)
        error = access(path_of(t->state, a), F_OK) ? NULL : move_array(t, a, 0);
    remove_files(t->state);
    return error;
}

const char *process_start(task *t, const char *program, const char *name, const char *arguments,
                          const char *const *inputs)
{
    process *p = t->state = calloc(1, sizeof *p);
    if (!p)
        return "out of memory";
    t->deliver = deliver;
    const char *temporary = getenv("TMPDIR");
    snprintf(p->folder, sizeof p->folder, "%s/pith-bench-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(p->folder))
        return failure("make", p->folder);
    const char *error = NULL;
    for (; *inputs; inputs++)
        for (const struct array *a = arrays; a < arrays + ARRAYS && !error; a++)
            error = strcmp(a->name, *inputs) ? NULL : move_array(t, a, 1);

    char command[2 * PATH_MAX];
    double ignored;
    setenv("PEER_FOLDER", p->folder, 1);
    snprintf(command, sizeof command, "exec %s %s \"$PEER_FOLDER\" %s", program, name, arguments);
    if (!error)
        error = spawn(p, command);
    if (!error)
        error = ask(p, "", &ignored);
    remove_files(p);
    return error;
}

const char *process_run(task *t)
{
    return ask(t->state, "run\n", &t->own_seconds);
}

void process_release(task *t)
{
    process *p = t->state;
    if (!p)
        return;
    if (p->channel)
        fclose(p->channel);
    if (p->child)
        waitpid(p->child, NULL, 0);
    rmdir(p->folder);
    free(p);
}
