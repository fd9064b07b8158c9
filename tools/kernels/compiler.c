#include "compiler.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_words(words *to, words more)
{
    for (size_t k = 0; k < more.count; ++k)
        APPEND(*to, more.all[k]);
}

static void add_split(words *to, const char *spaced)
{
    char *rest = formatted("%s", spaced);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        APPEND(*to, word);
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

/* Runs the compiler on `source`, as C on standard input, and keeps what it prints. */
static outcome run(const compiler *cc, words flags, const char *source)
{
    words line = {0};
    add_words(&line, cc->command);
    add_words(&line, flags);
    add_split(&line, "-x c -");
    APPEND(line, NULL);

    FILE *input = tmpfile(), *output = tmpfile();
    if (!input || !output || fputs(source, input) < 0 || fseek(input, 0, SEEK_SET))
        quit(EXIT_REJECTED, "cannot write a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_adddup2(&redirections, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, fileno(output), STDOUT_FILENO);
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

/* Among the user's include paths, or beside this program's own folder. */
static const char *find_headers(words flags)
{
    char *program = realpath("/proc/self/exe", NULL);
    words folders = {0};
    add_words(&folders, flags);
    APPEND(folders, formatted("%s/../include", program ? dirname(program) : "."));
    free(program);
    EACH(each, folders) {
        const char *folder = *each + (starts_with(*each, "-I") ? 2 : 0);
        if (*folder && access(formatted("%s/pith/kernel.h", folder), R_OK) == 0)
            return folder;
    }
    quit(EXIT_USAGE, "cannot find pith/kernel.h; give the folder that holds it with -I");
}

/* Expands gcc's @file and CMake's SHELL:text, both words apart at white space, with quotes and backslashes.
 */
static void add_flag(words *to, const char *flag, int depth)
{
    FILE *file = *flag == '@' && depth < 16 ? fopen(flag + 1, "r") : NULL;
    if (!file && !starts_with(flag, "SHELL:")) {
        APPEND(*to, flag);
        return;
    }
    char *at = file ? read_back(file) : formatted("%s", flag + strlen("SHELL:"));
    if (file)
        fclose(file);
    while (*(at += strspn(at, " \t\r\n"))) {
        char *word = at, *end = at, quote = 0;
        for (; *at && (quote || !strchr(" \t\r\n", *at)); ++at) {
            if (*at == quote || (!quote && strchr("'\"", *at)))
                quote = (char)(quote ? 0 : *at);
            else
                *end++ = *(*at == '\\' && at[1] ? ++at : at);
        }
        add_flag(to, formatted("%.*s", (int)(end - word), word), depth + 1);
    }
}

compiler find_compiler(words line, bool optimise)
{
    compiler cc = {.optimise = optimise};
    EACH(each, line)
        add_flag(cc.flags.count || strchr("-@", **each) || starts_with(*each, "SHELL:") ? &cc.flags
                                                                                        : &cc.command,
                 *each, 0);
    const char *preferred = getenv("CC");
    if (cc.command.count == 0)
        add_split(&cc.command, preferred && *preferred ? preferred : "cc");
    cc.headers = find_headers(cc.flags);
    APPEND(cc.flags, formatted("-I%s", cc.headers));

    words flags = {0};
    add_split(&flags, "-E -dM");
    const outcome listed = run(&cc, flags, "");
    const char *macros = listed.printed;
    if (!listed.succeeded || !strstr(macros, "#define __GNUC__ "))
        quit(EXIT_USAGE, "'%s' failed, or is neither gcc nor clang", cc.command.all[0]);
    cc.is_clang = strstr(macros, "#define __clang__ ") != NULL;
    cc.is_x86 = strstr(macros, "#define __x86_64__ ") != NULL;
    return cc;
}

/* Whether the last of these flags is one that turns it on. */
static bool is_on(const compiler *cc, const char *on, const char *off)
{
    bool found = false;
    EACH(each, cc->flags)
        found = is_among(*each, on) || (found && !is_among(*each, off));
    return found;
}

bool signed_wraps(const compiler *cc)
{
    return is_on(cc, "-fwrapv -fno-strict-overflow", "-fno-wrapv -fstrict-overflow");
}

bool is_instrumented(const compiler *cc)
{
    bool found = false;
    EACH(each, cc->flags)
        found |= starts_with(*each, "-fsanitize=") ||
                 is_among(*each, "--coverage -ftest-coverage -fcoverage-mapping");
    return found;
}

print_options options_of(const compiler *cc)
{
    print_options options = {.anything_aliases = is_on(cc, "-fno-strict-aliasing", "-fstrict-aliasing")};
    EACH(each, cc->flags)
        if (starts_with(*each, "-ffile-prefix-map=") || starts_with(*each, "-fmacro-prefix-map="))
            APPEND(options.prefix_maps, strchr(*each, '=') + 1);
    EACH(each, cc->flags) {
        if (!starts_with(*each, "-D"))
            continue;
        const bool is_apart = !(*each)[2] && each + 1 < cc->flags.all + cc->flags.count;
        const char *name = is_apart ? each[1] : *each + 2;
        if (*name && *name != '_' && !starts_with(name, "PITH_"))
            APPEND(options.defined, formatted("%.*s", (int)strcspn(name, "=("), name));
    }
    return options;
}

/* These undo whatever of the user's would change a value. Of their own, errno and the exception flags are all
 * that they give up, for vectorising. */
static words common_flags(const compiler *cc)
{
    words flags = {0};
    APPEND(flags, cc->optimise ? "-O3" : "-DPITH_BASELINE_ONLY_");
    if (cc->is_clang) /* or it warns that the next flag overrides a user's -ffast-math */
        APPEND(flags, "-ffp-contract=off");
    add_split(&flags, "-fno-fast-math -fno-math-errno -fno-trapping-math -fno-lto");
    if (!cc->is_clang)
        APPEND(flags, "-fno-single-precision-constant");
    if (!cc->is_clang && cc->is_x86) /* the last two for detail/strict.h */
        add_split(&flags, "-mfpmath=sse -mno-red-zone -masm=att");
    return flags;
}

/* Leaves out what would write other files, or change the form of the preprocessor's output. */
static words reading_flags(const compiler *cc)
{
    words flags = {0};
    for (size_t k = 0; k < cc->flags.count; ++k) {
        const char *flag = cc->flags.all[k];
        if (starts_with(flag, "-M"))
            k += strlen(flag) == 3 && strchr("FTQJ", flag[2]);
        else if (!starts_with(flag, "-g") && !strstr(flag, "-save-temps") && !starts_with(flag, "-Wp,-M") &&
                 !strstr(flag, "coverage") && !is_among(flag, "-P -C -CC -dM -dD -fstack-usage"))
            APPEND(flags, flag);
    }
    return flags;
}

static char *preprocess(const compiler *cc, words flags, const char *source)
{
    add_split(&flags, "-E -w");
    const outcome flat = run(cc, flags, source);
    if (!flat.succeeded)
        quit(EXIT_REJECTED, "the kernel file could not be preprocessed");
    return flat.printed;
}

char *survey(const compiler *cc, const char *source, bool on_cpu)
{
    words flags = reading_flags(cc);
    APPEND(flags, "-DPITH_TARGET_SURVEY_");
    if (is_on(cc, "-fshort-enums", "-fno-short-enums"))
        APPEND(flags, "-DPITH_SHORT_ENUMS_");
    APPEND(flags, formatted("-DPITH_ON_CPU=%d", on_cpu));
    return preprocess(cc, flags, source);
}

void diagnose(const compiler *cc, const char *source, bool on_cpu)
{
    words flags = reading_flags(cc);
    add_split(&flags, "-fsyntax-only -Werror=implicit-function-declaration -Werror=implicit-int "
                      "-Werror=int-conversion -Werror=incompatible-pointer-types");
    add_split(&flags, cc->is_clang ? "-Qunused-arguments" : "-Werror=discarded-qualifiers");
    add_split(&flags, on_cpu ? "" : "-DPITH_ON_CPU=0 -w");
    if (!run(cc, flags, source).succeeded)
        quit(EXIT_REJECTED, "the kernel file is not valid C");
}

char *preprocess_for(const compiler *cc, target language, const char *source)
{
    words flags = {0};
    add_split(&flags, formatted("-std=gnu11 -nostdinc -undef -DPITH_TARGET_%s_",
                                language == CUDA ? "CUDA" : "OPENCL"));
    APPEND(flags, formatted("-I%s", cc->headers));
    return preprocess(cc, flags, source);
}

static bool sets_visibility(words flags)
{
    const char *last = "";
    for (size_t k = 0; k < flags.count; ++k)
        last = starts_with(flags.all[k], "-fvisibility=") ? flags.all[k] : last;
    return strstr(last, "=hidden") || strstr(last, "=internal");
}

words unit_flags(const compiler *cc, const kernel_file *file)
{
    words flags = common_flags(cc);
    APPEND(flags, "-w"); /* the user's own text has had its warnings */
    APPEND(flags, file->contract ? "-ffp-contract=fast" : "-ffp-contract=off");
    /* Or the linker decides whether a short loop crosses a cache line, which can halve its speed. */
    APPEND(flags, "-falign-loops=32");
    /* A library then calls its own launchers, even if one that was loaded before it has the same names. */
    if (!sets_visibility(cc->flags))
        APPEND(flags, "-fvisibility=protected");
    /* Storing n components of a field to one view takes n (n - 1) / 2 tests of overlap, and gcc stops at 10.
     */
    if (!cc->is_clang)
        APPEND(flags, "--param=vect-max-version-for-alias-checks=64");
    /* gcc would move a gang's loop over its lanes outwards, move loads back into it, or make a slow `rep
     * movs` of it. */
    if (!cc->is_clang)
        add_split(&flags,
                  "-fno-loop-interchange -fno-loop-unroll-and-jam -fno-tree-loop-distribute-patterns");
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
    APPEND(line, partial);
    const sigset_t before = hold_interruptions();
    const bool compiled = run(cc, line, source).succeeded;
    const int cause = compiled && rename(partial, object) != 0 ? errno : 0;
    remove(partial);
    allow_interruptions(&before);
    if (!compiled)
        quit(EXIT_REJECTED, "the kernels could not be compiled for the CPU");
    if (cause)
        quit(EXIT_REJECTED, "cannot write %s: %s", object, strerror(cause));
}
