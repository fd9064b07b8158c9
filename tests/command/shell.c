#include "shell.h"

#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

char shell_out[1 << 16], shell_err[1 << 16];
static char folder[PATH_MAX];
static json_t *document;

static void read_back(FILE *stream, char *text, size_t size)
{
    rewind(stream);
    text[fread(text, 1, size - 1, stream)] = '\0';
    fclose(stream);
}

void shell(int status, const char *format, ...)
{
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    json_decref(document);
    document = NULL;

    FILE *out = tmpfile();
    FILE *err = tmpfile();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int ending = 0;
    assert_false(posix_spawnp(&child, "sh", &actions, NULL,
                              (char *[]){(char[]){"sh"}, (char[]){"-c"}, line, NULL}, environ));
    assert_int_equal(waitpid(child, &ending, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    read_back(out, shell_out, sizeof shell_out);
    read_back(err, shell_err, sizeof shell_err);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status)
        fail_msg("`%s` ended with %d, not %d:\n%s%s", line, WEXITSTATUS(ending), status, shell_out,
                 shell_err);
}

void assert_refused(const char *line, const char *cause)
{
    shell(2, "%s", line);
    assert_string_equal(shell_out, "");
    assert_contains(shell_err, cause);
    assert_int_equal(strcspn(shell_err, "\n") + 1, strlen(shell_err));
}

json_t *shell_json(void)
{
    json_error_t error;
    if (!document && !(document = json_loads(shell_out, 0, &error)))
        fail_msg("not JSON: %s\n%s", error.text, shell_out);
    assert_int_equal(json_integer_value(json_object_get(document, "format")), 1);
    return document;
}

json_t *json_at(const char *path)
{
    phrase steps = {0};
    append(&steps, "%s", path);
    json_t *value = shell_json();
    for (char *rest = steps.text; rest;) {
        const char *step = strsep(&rest, "/");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    }
    if (!value)
        fail_msg("no %s in %s", path, shell_out);
    return value;
}

const char *text_at(const char *path)
{
    assert_true(json_is_string(json_at(path)));
    return json_string_value(json_at(path));
}

/* The command is one folder up from this program, wherever the two were copied. */
static int put_pith_on_path(void)
{
    char program[PATH_MAX];
    char *path = NULL;
    const char *old = getenv("PATH");
    if (!realpath("/proc/self/exe", program) ||
        asprintf(&path, "%s:%s", dirname(dirname(program)), old ? old : "/usr/bin:/bin") < 0)
        return -1;
    int failed = setenv("PATH", path, 1);
    free(path);
    return failed;
}

int enter_empty_folder(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/pith-test-XXXXXX", parent ? parent : "/tmp");
    return put_pith_on_path() || setenv("PITH_DEVICE", "serial", 1) || !mkdtemp(folder) || chdir(folder);
}

int remove_folder(void **state)
{
    (void)state;
    if (chdir("/"))
        return -1;
    shell(0, "rm -r '%s'", folder);
    return 0;
}
