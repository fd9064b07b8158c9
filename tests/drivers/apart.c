#include "apart.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_SECONDS = 60 };

int wait_for_child(pid_t child)
{
    int ending = 0;
    return child > 0 && waitpid(child, &ending, 0) == child && WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

int run_tests_apart(const struct CMUnitTest *tests, size_t count)
{
    bool passed = true;
    test_choose_by_name();
    for (size_t k = 0; k < count; ++k) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0) {
            const int failures = _cmocka_run_group_tests(tests[k].name, &tests[k], 1, NULL, NULL);
            test_release_kept();
            exit(failures);
        }
        passed &= wait_for_child(child) == 0;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

pid_t start_child(void (*work)(void *), void *argument)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    setenv("CMOCKA_TEST_ABORT", "1", true);
    alarm(CHILD_SECONDS);
    work(argument);
    _exit(EXIT_SUCCESS);
}

static void look_for(void *backend)
{
    int count;
    if (pith_device_count(backend, &count)) {
        fprintf(stderr, "skipped: %s\n", pith_error_message());
        _exit(TEST_SKIPPED);
    }
}

bool is_present(const char *backend)
{
    return wait_for_child(start_child(look_for, (void *)backend)) != TEST_SKIPPED;
}

void *find_symbol(const char *path, const char *symbol)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *found = library ? dlsym(library, symbol) : NULL;
    if (!found)
        fail_msg("%s", dlerror());
    return found;
}
