/* A full disk, a closed pipe and a signal, for everything that Pith writes. strace brings each about at a
 * chosen system call, so every step of a write has its turn, and nothing depends on timing. */
#include "build_step/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHANGES "write,writev,pwrite64,linkat,?rename,?renameat,renameat2"
#define ALL_STEPS CHANGES ",openat,?mkdir,mkdirat,fsync,fdatasync,close"
#define RUN "pith run --size small --repeat 1 "

/* ---- Programs that write into out/ ---- */

typedef struct {
    const char *command;
    const char *steps; /* the system calls to interrupt */
    const char *whole; /* a shell test of out/$f against new/$f, from an undisturbed run */
    bool goes_on;      /* its exit status does not tell of the failure */
} writer;

#define SAME "cmp -s out/$f new/$f"
#define AS_LONG "test $(wc -l <out/$f) = $(wc -l <new/$f)" /* for a file with timings */

static void run_traced(const writer *w, const char *options)
{
    shell(0, "rm -rf out; cp -r old out; strace -qy -o log -e trace=%s %s %s >/dev/null; echo $?", w->steps,
          options, w->command);
}

/* Prints the name and the turn of each traced call that touches out/. */
static void list_steps(void)
{
    assert_string_equal(shell_out, "0\n");
    shell(0, "awk -F'(' '++count[$1] && /[\"\\/]out\\// && !/O_RDONLY/ { print $1, count[$1] }' log");
    assert_contains(shell_out, "write");
}

/* Calls `check` after each run in which one call that touches out/ fails or is killed. */
static void interrupt_each_step(const writer *w, void (*check)(const writer *w, bool killed))
{
    run_traced(w, "");
    list_steps();
    char steps[sizeof shell_out], call[32], options[96];
    memcpy(steps, shell_out, sizeof steps);
    int length;
    for (char turn[16], *rest = steps; sscanf(rest, "%31s %15s%n", call, turn, &length) == 2;
         rest += length) {
        for (int killed = 0; killed <= (strstr(CHANGES, call) != NULL); ++killed) {
            snprintf(options, sizeof options, "-e inject=%s:%s:when=%s", call,
                     killed ? "signal=KILL" : "error=ENOSPC", turn);
            run_traced(w, options);
            check(w, killed);
            shell(0, "grep -E '(INJECTED.|= [?])$' log | grep -q out/");
        }
    }
}

/* A failed write may be made good, as that of a run's interim results is. */
static void check_files(const writer *w, bool killed)
{
    const bool succeeded = strcmp(shell_out, "0\n") == 0 && !(w->goes_on && shell_err[0]);
    if (killed) {
        assert_string_equal(shell_out, "137\n");
    } else if (!succeeded) {
        assert_contains(shell_err, "No space left on device");
        assert_int_equal(strcspn(shell_err, "\n") + 1, strlen(shell_err));
    }
    shell(0, "for f in $(cd new; find . -type f); do %s || { %s && cmp out/$f old/$f; } || exit; done",
          w->whole, succeeded ? "false" : "true");
    /* Only a kill at the very rename leaves a command's file, and then in plain sight. */
    shell(0, "test -z \"$(find out -name '.*')\"");
    shell(0, "%s || ! diff -rq out new | grep '^Only' | grep -Ev ' r[.](json|csv)[.]partial$'",
          !killed ? "false"
          : strstr(w->command, "PITH_TRACE") || strstr(w->command, "kernels")
              ? "true"
              : "grep -q '^rename.*= ?$' log");
}

/* Every file that the command makes is there already, with other contents. */
static void make_old_and_new(writer w)
{
    shell(0,
          "rm -rf out old new; mkdir out && %s >/dev/null && mv out new && cp -r new old && "
          "for f in $(find old -type f); do printf old >$f; done",
          w.command);
}

static void assert_replaces_safely(writer w)
{
    make_old_and_new(w);
    interrupt_each_step(&w, check_files);
}

static void results_of_a_run(void **state)
{
    (void)state;
    assert_replaces_safely(
        (writer){RUN "norm2 --json out/r.json --csv out/r.csv", ALL_STEPS, AS_LONG, false});
}

static void saved_arrays_and_pictures(void **state)
{
    (void)state;
    assert_replaces_safely((writer){RUN "norm2 --set n=3000 --save out", ALL_STEPS, SAME, false});
    assert_replaces_safely((writer){RUN "distort --set width=40 --png out/a.png", CHANGES, SAME, false});
}

static void matrices_and_solutions(void **state)
{
    (void)state;
    assert_replaces_safely((writer){"pith solve poisson2d:20 -o out/x.mtx", ALL_STEPS, SAME, false});
    assert_replaces_safely((writer){"pith solve poisson2d:40 -o out/x.mtx.gz", ALL_STEPS, SAME, false});
    assert_replaces_safely((writer){"pith solve poisson2d:4 --json out/s.json", CHANGES, AS_LONG, false});
    assert_replaces_safely((writer){"pith matrix transpose poisson2d:20 -o out/t.mtx", CHANGES, SAME, false});
    assert_replaces_safely((writer){"pith matrix color poisson2d:60 -o out/c.mtx", CHANGES, SAME, false});
}

static void documents(void **state)
{
    (void)state;
    shell(0, RUN "norm2 --json a.json");
    assert_replaces_safely((writer){"pith compare a.json a.json --json out/c.json", CHANGES, SAME, false});
    assert_replaces_safely((writer){"pith list norm2 --json out/l.json", CHANGES, SAME, false});
}

static void the_trace(void **state)
{
    (void)state;
    assert_replaces_safely(
        (writer){"env PITH_TRACE=out/t.json pith solve poisson2d:20", ALL_STEPS, AS_LONG, true});
}

/* ---- Interruptions ---- */

/* At whichever step the signal comes, it ends the command, and out/ is all old or all new. */
static void assert_interrupted_cleanly(const char *command)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const writer w = {.command = command, .steps = ALL_STEPS};
    make_old_and_new(w);
    run_traced(&w, "");
    list_steps();
    char steps[sizeof shell_out], call[32], options[96];
    memcpy(steps, shell_out, sizeof steps);
    int length, count = 0;
    for (char turn[16], *rest = steps; sscanf(rest, "%31s %15s%n", call, turn, &length) == 2;
         rest += length) {
        const int number = signals[count++ % (int)COUNT(signals)];
        snprintf(options, sizeof options, "-e inject=%s:signal=%d:when=%s", call, number, turn);
        run_traced(&w, options);
        assert_int_equal(strtol(shell_out, NULL, 10), 128 + number);
        shell(0, "diff -r out old || diff -r out new");
    }
}

static void an_interruption_leaves_nothing_behind(void **state)
{
    (void)state;
    assert_interrupted_cleanly(RUN "norm2 --set n=3000 --save out");
    assert_interrupted_cleanly("pith matrix transpose poisson2d:20 -o out/t.mtx");
    shell(0,
          "trap '' HUP; strace -qo log -e inject=fsync:signal=HUP pith list --json l.json && test -s l.json");
}

/* From here on, this process and its children get the answer that NFS gives to O_TMPFILE. */
static void refuse_unnamed_files(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(steps), steps}) != 0)
        skip();
}

/* It must be the last test. */
static void nor_where_every_file_needs_a_name(void **state)
{
    refuse_unnamed_files();
    an_interruption_leaves_nothing_behind(state);
    shell(0, "rm -r out; mkdir out; strace -qo log -e inject=fsync:signal=KILL pith list --json out/l.json; "
             "ls -A out | grep -x 'l[.]json[.].*[.]partial'");
}

/* ---- The build step ---- */

static void write_a_kernel(void)
{
    write_text("k.h",
               "#include <pith/kernel.h>\nPITH_FOR(clear, i, (OUT, int32_t, x))\n{\n    x[i] = 0;\n}\n");
}

/* Make takes a new unit to mean that the others are new too. */
static void check_unit_is_last(const writer *w, bool killed)
{
    check_files(w, killed);
    shell(0, "cmp out/k.c old/k.c");
}

static void a_generated_unit(void **state)
{
    (void)state;
    write_a_kernel();
    const writer w = {"pith-kernels k.h -o out/k.c --depfile out/k.d -- $COMPILE", "write", SAME, false};
    shell(0, "mkdir out old && %s && mv out new && for f in k.c k.c.flags k.d; do echo old >old/$f; done",
          w.command);
    interrupt_each_step(&w, check_unit_is_last);
    shell(2, "ulimit -f 1; %s", w.command);
    assert_contains(shell_err, "File too large");
    shell(1, "pith-kernels --help >/dev/full");
    assert_contains(shell_err, "No space left on device");
}

static void an_object_file(void **state)
{
    (void)state;
    write_a_kernel();
    write_text("stops",
               "for word; do [ \"$last\" = -o ] && echo half >$word && eval $STOP; last=$word; done\n"
               "exec \"$@\"\n");
    shell(1, "mkdir out; echo old >out/k.o; STOP='exit 1' pith-kernels k.h -o out/k.o -- sh stops $COMPILE");
    shell(0, "ls out; STOP='kill -9 $PPID $$' pith-kernels k.h -o out/k.o -- sh stops $COMPILE; cat out/k.o");
    assert_string_equal(shell_out, "k.o\nold\n");
    shell(0, "pith-kernels k.h -o out/k.o --debug -- $COMPILE -MMD && nm out/k.o | grep -q clear && "
             "grep -q '^out/k.o:' out/k.d");
}

/* ---- The kernel cache, which is only a short cut ---- */

#define CACHED "env PITH_CACHE_DIR=out/cache PITH_DEVICE=opencl \"$EXAMPLE\""

static void check_cache(const writer *w, bool killed)
{
    (void)w;
    assert_string_equal(shell_out, killed ? "137\n" : "0\n");
    if (killed)
        shell(0, CACHED);
    else
        shell(0, "test $(find out -type f -size +0 | wc -l) -lt $ENTRIES");
}

static void the_kernel_cache(void **state)
{
    (void)state;
    int count;
    if (pith_device_count("opencl", &count))
        skip();
    shell(0, "mkdir old; " CACHED " >/dev/null; printf $(find out -type f -size +0 | wc -l)");
    setenv("ENTRIES", shell_out, true);
    interrupt_each_step(&(writer){CACHED, CHANGES, NULL, true}, check_cache);
}

/* ---- Signals ---- */

static FILE *closed_pipe(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    return fdopen(ends[1], "w");
}

static void a_reader_that_leaves_ends_a_command_quietly(void **state)
{
    (void)state;
    static const char *const lines[] = {"pith list",
                                        "pith run --help",
                                        RUN "--json -",
                                        RUN "norm2 --csv r.csv",
                                        "pith solve poisson2d:4 -o -",
                                        "pith matrix info poisson2d:4"};
    FILE *pipe = closed_pipe();
    for (size_t k = 0; k < COUNT(lines); ++k) {
        shell(1, "%s >&%d", lines[k], fileno(pipe));
        assert_string_equal(shell_err, "");
    }
    shell(1, "pith list --json /dev/fd/%d", fileno(pipe));
    assert_contains(shell_err, "Broken pipe");
    shell(0, "pith matrix transpose poisson2d:100 -o - | head -1");
    assert_string_equal(shell_out, "%%MatrixMarket matrix coordinate real general\n");
    assert_string_equal(shell_err, "");
    fclose(pipe);
}

static void profiling_raises_no_signal(void **state)
{
    (void)state;
    FILE *pipe = closed_pipe();
    shell(0, "PITH_PROFILE=1 PITH_TRACE=/dev/stderr \"$EXAMPLE\" 2>&%d", fileno(pipe));
    fclose(pipe);
    /* LLVM's OpenMP cannot start without a file of two blocks, 1024 bytes. This trace has 36 kB. */
    shell(0, "(ulimit -f 2; PITH_TRACE=t.json \"$LONG_EXAMPLE\" 2>&1; echo status $?) | cat; ls");
    assert_contains(shell_out, "t.json': File too large\n");
    assert_non_null(strstr(shell_out, "status 0\n"));
    shell(1, "ls | grep json");
}

static void the_writers_raise_no_signal(void **state)
{
    (void)state;
    pith_queue *queue = pith_device_queue(pith_host());
    pith_matrix *a;
    assert_ok(pith_matrix_generate(queue, PITH_POISSON_2D, 30, NULL, &a));
    FILE *pipe = closed_pipe(), *file = tmpfile();
    assert_fails(PITH_ERROR_FILE, pith_matrix_market_write(queue, pipe, a), "Broken pipe");

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    const pith_status status = pith_matrix_market_write_vector(queue, file, pith_matrix_describe(a)->values);
    fclose(file);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(PITH_ERROR_FILE, status, "File too large");

    /* The mask is as it was, and a caller who blocks the signal still gets it. */
    sigset_t broken, before;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &before);
    assert_false(sigismember(&before, SIGPIPE) || sigismember(&before, SIGXFSZ));
    assert_fails(PITH_ERROR_FILE, pith_matrix_market_write(queue, pipe, a), "Broken pipe");
    assert_int_equal(sigtimedwait(&broken, NULL, &(struct timespec){0}), SIGPIPE);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    fclose(pipe);
    pith_matrix_release(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(results_of_a_run),
        shell_test(saved_arrays_and_pictures),
        shell_test(matrices_and_solutions),
        shell_test(documents),
        shell_test(the_trace),
        shell_test(a_generated_unit),
        shell_test(an_object_file),
        shell_test(the_kernel_cache),
        shell_test(a_reader_that_leaves_ends_a_command_quietly),
        shell_test(profiling_raises_no_signal),
        cmocka_unit_test(the_writers_raise_no_signal),
        shell_test(an_interruption_leaves_nothing_behind),
        shell_test(nor_where_every_file_needs_a_name),
    };
    if (system("strace -o /dev/null true") != 0) {
        puts("skipped: strace is absent, or may not trace here");
        return TEST_SKIPPED;
    }
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    open_workshop();
    test_choose_by_name();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
