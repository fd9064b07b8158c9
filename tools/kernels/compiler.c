#include "compiler.h"

#include "support.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void add_word(words *to, const char *word)
{
    to->all = extend(to->all, to->count, sizeof *to->all);
    to->all[to->count++] = word;
}

static void add_words(words *to, words more)
{
    for (size_t k = 0; k < more.count; ++k)
        add_word(to, more.all[k]);
}

void add_split(words *to, const char *spaced)
{
    char *rest = formatted("%s", spaced);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        add_word(to, word);
}

static char *read_back(FILE *file)
{
    fseek(file, 0, SEEK_END);
    const size_t size = (size_t)ftell(file);
    char *contents = allocate(size + 1, 1);
    rewind(file);
    if (fread(contents, 1, size, file) != size)
        quit(EXIT_REJECTED, "cannot read a temporary file: %s", strerror(errno));
    return contents;
}

typedef struct {
    bool succeeded;
    char *printed;
} outcome;

/* Runs the compiler on `source`, as C on standard input, and keeps what it prints to the descriptor `kept`.
 */
static outcome run(const compiler *cc, words flags, const char *source, int kept)
{
    words line = {0};
    add_words(&line, cc->command);
    add_words(&line, flags);
    add_split(&line, "-x c -");
    add_word(&line, NULL);

    FILE *input = tmpfile(), *output = tmpfile();
    if (!input || !output || fputs(source, input) < 0 || fseek(input, 0, SEEK_SET))
        quit(EXIT_REJECTED, "cannot write a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_adddup2(&redirections, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, fileno(output), kept);
    posix_spawnattr_t unblocked; /* an interruption that this program holds back still ends the compiler */
    posix_spawnattr_init(&unblocked);
    posix_spawnattr_setflags(&unblocked, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int status =
        posix_spawnp(&child, line.all[0], &redirections, &unblocked, (char *const *)line.all, environ);
    posix_spawnattr_destroy(&unblocked);
    posix_spawn_file_actions_destroy(&redirections);
    if (status)
        quit(EXIT_USAGE, "cannot run the compiler '%s': %s", line.all[0], strerror(status));
    const bool succeeded = waitpid(child, &status, 0) == child && status == 0;
    const outcome ran = {succeeded, read_back(output)};
    fclose(input);
    fclose(output);
    return ran;
}

static bool is_prefix_map(const char *flag)
{
    return strstr(flag, "-ffile-prefix-map=") == flag || strstr(flag, "-fmacro-prefix-map=") == flag;
}

/* The flags that decide what a file means: macros and include paths, each as one word or as two. */
static words meaning_flags(words flags)
{
    static const char *const options[] = {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"};
    words kept = {0};
    for (size_t k = 0; k < flags.count; ++k) {
        for (size_t n = 0; n < sizeof options / sizeof *options; ++n) {
            if (strncmp(flags.all[k], options[n], strlen(options[n])) != 0)
                continue;
            add_word(&kept, flags.all[k]);
            if (strcmp(flags.all[k], options[n]) == 0 && k + 1 < flags.count)
                add_word(&kept, flags.all[++k]);
            break;
        }
    }
    return kept;
}

const char *mapped_path(const compiler *cc, const char *path)
{
    for (size_t k = cc->flags.count; k-- > 0;) {
        const char *flag = cc->flags.all[k];
        if (!is_prefix_map(flag))
            continue;
        const char *from = strchr(flag, '=') + 1, *to = strrchr(from, '=');
        if (to && strncmp(path, from, (size_t)(to - from)) == 0)
            return formatted("%s%s", to + 1, path + (to - from));
    }
    return path;
}

/* Among the user's include paths, or beside this program's own folder. */
static const char *find_headers(words flags)
{
    words folders = meaning_flags(flags);
    char *program = realpath("/proc/self/exe", NULL);
    add_word(&folders, formatted("%s/../include", program ? dirname(program) : "."));
    free(program);
    for (size_t k = 0; k < folders.count; ++k) {
        const char *folder = folders.all[k] + (strncmp(folders.all[k], "-I", 2) == 0 ? 2 : 0);
        if (*folder && access(formatted("%s/pith/kernel.h", folder), R_OK) == 0)
            return folder;
    }
    quit(EXIT_USAGE, "cannot find pith/kernel.h; give the folder that holds it with -I");
}

compiler find_compiler(words line)
{
    compiler cc = {0};
    for (size_t k = 0; k < line.count; ++k)
        add_word(cc.flags.count == 0 && line.all[k][0] != '-' ? &cc.command : &cc.flags, line.all[k]);
    const char *preferred = getenv("CC");
    if (cc.command.count == 0)
        add_split(&cc.command, preferred && *preferred ? preferred : "cc");
    cc.headers = find_headers(cc.flags);
    add_word(&cc.flags, formatted("-I%s", cc.headers));

    words flags = {0};
    add_split(&flags, "-E -dM");
    const outcome listed = run(&cc, flags, "#include <limits.h>\n", STDOUT_FILENO);
    const char *macros = listed.printed;
    if (!listed.succeeded || !strstr(macros, "#define __GNUC__ "))
        quit(EXIT_USAGE, "'%s' failed, or is neither gcc nor clang", cc.command.all[0]);
    cc.is_clang = strstr(macros, "#define __clang__ ") != NULL;
    cc.is_x86 = strstr(macros, "#define __x86_64__ ") != NULL;
    cc.has_libmvec = cc.is_x86 && strstr(macros, "#define __GLIBC__ ");
    return cc;
}

/* These undo whatever of the user's would change a value. Of their own, errno and the exception flags are all
 * that they give up, for vectorising. */
static words common_flags(const compiler *cc, bool optimise)
{
    words flags = {0};
    add_word(&flags, optimise ? "-O3" : "-DPITH_BASELINE_ONLY_");
    if (cc->is_clang) /* or it warns that the next flag overrides a user's -ffast-math */
        add_word(&flags, "-ffp-contract=off");
    add_split(&flags, "-fno-fast-math -fno-math-errno -fno-trapping-math -fsigned-char -fno-lto");
    if (!cc->is_clang)
        add_word(&flags, "-fno-single-precision-constant");
    if (!cc->is_clang && cc->is_x86) /* the last two for detail/strict.h */
        add_split(&flags, "-mfpmath=sse -mno-red-zone -masm=att");
    return flags;
}

words device_flags(const compiler *cc, const char *target)
{
    words flags = {0};
    add_split(&flags, formatted("-std=gnu11 -nostdinc -DPITH_TARGET_%s_=0", target));
    add_word(&flags, formatted("-I%s/pith/kernel/std", cc->headers));
    add_words(&flags, meaning_flags(cc->flags));
    return flags;
}

static char *flatten(const compiler *cc, words flags, const char *source, const char *failure)
{
    add_word(&flags, "-E");
    const outcome flat = run(cc, flags, source, STDOUT_FILENO);
    if (!flat.succeeded)
        quit(EXIT_REJECTED, "the kernel file could not be preprocessed for %s", failure);
    return flat.printed;
}

char *preprocess(const compiler *cc, const char *target, const char *source)
{
    words flags = device_flags(cc, target);
    add_word(&flags, "-undef");
    for (size_t k = 0; k < cc->flags.count; ++k)
        if (is_prefix_map(cc->flags.all[k]))
            add_word(&flags, cc->flags.all[k]);
    return flatten(cc, flags, source,
                   "a device. Of the system's headers it may include float.h, limits.h, math.h, stdalign.h, "
                   "stdbool.h, stddef.h, stdint.h and stdio.h");
}

static bool starts_with(const char *flag, const char *beginning)
{
    return strncmp(flag, beginning, strlen(beginning)) == 0;
}

/* Leaves out what would write other files, or add to the preprocessor's output. */
words cpu_flags(const compiler *cc, bool optimise)
{
    words flags = {0};
    for (size_t k = 0; k < cc->flags.count; ++k) {
        const char *flag = cc->flags.all[k];
        if (starts_with(flag, "-M"))
            k += strlen(flag) == 3 && strchr("FTQJ", flag[2]);
        else if (!starts_with(flag, "-g") && !strstr(flag, "-save-temps") && !starts_with(flag, "-Wp,-M") &&
                 !strstr(flag, "coverage"))
            add_word(&flags, flag);
    }
    add_words(&flags, common_flags(cc, optimise));
    add_word(&flags, "-w");
    return flags;
}

char *survey_for_cpu(const compiler *cc, words flags, const char *source)
{
    words line = {0};
    add_words(&line, flags);
    add_word(&line, "-DPITH_TARGET_SURVEY_=1");
    return flatten(cc, line, source, "the CPU");
}

char *report_frames(const compiler *cc, words flags, const char *source)
{
    const char *parent = getenv("TMPDIR");
    char *folder = formatted("%s/pith-kernels-XXXXXX", parent && *parent ? parent : P_tmpdir);
    const sigset_t before = hold_interruptions();
    if (!mkdtemp(folder))
        quit(EXIT_REJECTED, "cannot make a temporary folder, %s: %s", folder, strerror(errno));
    const char *code = formatted("%s/frames.s", folder), *path = formatted("%s/frames.su", folder);
    words line = {0};
    add_words(&line, flags);
    add_split(&line, "-w -O0 -Dalways_inline=unused -U__SEG_GS -Uunix -Ulinux -fstack-usage -S -o");
    add_word(&line, code);
    FILE *report = run(cc, line, source, STDOUT_FILENO).succeeded ? fopen(path, "r") : NULL;
    remove(code);
    remove(path);
    remove(folder);
    allow_interruptions(&before);
    if (!report)
        quit(EXIT_REJECTED, "the kernels could not be compiled for the CPU");
    char *contents = read_back(report);
    fclose(report);
    return contents;
}

char *find_errors(const compiler *cc, const char *source, words renamed)
{
    words flags = device_flags(cc, "LINT");
    add_split(&flags,
              "-fsyntax-only -ffreestanding -Uunix -Ulinux -Werror=vla -Werror=implicit-function-declaration "
              "-Werror=implicit-int -Werror=int-conversion -Werror=incompatible-pointer-types "
              "-Werror=c++-compat");
    add_split(&flags, cc->is_clang ? "-Wno-unused-value -fmacro-backtrace-limit=1"
                                   : "-Werror=discarded-qualifiers -ftrack-macro-expansion=0");
    for (size_t k = 0; k < renamed.count; ++k)
        add_word(&flags, formatted("-D%s=%s_", renamed.all[k], renamed.all[k]));
    const outcome checked = run(cc, flags, source, STDERR_FILENO);
    return checked.succeeded ? NULL : checked.printed;
}

static bool sets_visibility(words flags)
{
    const char *last = "";
    for (size_t k = 0; k < flags.count; ++k)
        last = starts_with(flags.all[k], "-fvisibility=") ? flags.all[k] : last;
    return strstr(last, "=hidden") || strstr(last, "=internal");
}

words unit_flags(const compiler *cc, const kernel_file *file, bool optimise)
{
    words flags = common_flags(cc, optimise);
    add_word(&flags, file->contract ? "-ffp-contract=fast" : "-ffp-contract=off");
    /* Or the linker decides whether a short loop crosses a cache line, which can halve its speed. */
    add_word(&flags, "-falign-loops=32");
    /* A library then calls its own launchers, even if one that was loaded before it has the same names. */
    if (!sets_visibility(cc->flags))
        add_word(&flags, "-fvisibility=protected");
    /* Storing n components of a field to one view takes n (n - 1) / 2 tests of overlap, and gcc stops at 10.
     */
    if (!cc->is_clang)
        add_word(&flags, "--param=vect-max-version-for-alias-checks=64");
    if (cc->is_clang && cc->has_libmvec && file->calls_libmvec)
        add_split(&flags, "-fveclib=libmvec -DPITH_CLANG_VECLIB_");
    return flags;
}

static bool asks_for_rule(words flags)
{
    for (size_t k = 0; k < flags.count; ++k)
        if (strcmp(flags.all[k], "-MD") == 0 || strcmp(flags.all[k], "-MMD") == 0)
            return true;
    return false;
}

/* The partial object has the same stem, from which a compiler names its other outputs. */
void compile_unit(const compiler *cc, const char *source, words flags, const char *object)
{
    words line = {0};
    add_words(&line, cc->flags);
    add_words(&line, flags);
    if (asks_for_rule(cc->flags))
        add_words(&line, (words){.all = (const char *[]){"-MQ", object}, .count = 2});
    const char *partial = formatted("%s-%ld-tmp", object, (long)getpid());
    add_split(&line, "-c -o");
    add_word(&line, partial);
    const sigset_t before = hold_interruptions();
    const bool compiled = run(cc, line, source, STDOUT_FILENO).succeeded;
    const int cause = compiled && rename(partial, object) != 0 ? errno : 0;
    remove(partial);
    allow_interruptions(&before);
    if (!compiled)
        quit(EXIT_REJECTED, "the kernels could not be compiled for the CPU");
    if (cause)
        quit(EXIT_REJECTED, "cannot write %s: %s", object, strerror(cause));
}
