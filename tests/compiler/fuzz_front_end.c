/* Any text gives output or a message, and never a crash or a hang.
 *
 * Usage: fuzz_front_end FIRST COUNT FILE... -- COMPILER FLAG...
 *
 * Input number n is one kernel of the FILEs, preprocessed and then changed in a few places, and is the same
 * in every run. It is parsed, analysed and printed in a process of its own. */
#include "analyse/analyse.h"
#include "base/declarations.h"
#include "compiler.h"
#include "parse/kernels.h"
#include "print/units.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS = 10, REFUSED = 42 }; /* a status that no sanitizer uses */

typedef struct {
    const char *fixed; /* the declarations of the system and of Pith */
    words tokens;      /* the kernel, and those of the user's declarations that it reaches */
} seed;

static LIST(seed) seeds;
static uint64_t state;

static size_t below(size_t count)
{
    state = (state ^ state >> 31) * 0x9E3779B97F4A7C15U + 1;
    return (size_t)(state >> 33) % count;
}

static words split(const char *spaced)
{
    words found = {0};
    char *rest = formatted("%s", spaced);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        APPEND(found, word);
    return found;
}

/* ---- Seeds ---- */

static bool is_the_users(const declaration *source)
{
    const token *last = source->tokens.end - 1;
    return !last->in_library && !last->in_system && !is(source->tokens.first, FILE_BEGINS);
}

static bool is_kernel(const declaration *source)
{
    return source->body && starts_with(text_of(source->tokens.first), "PITH_");
}

/* Most of the system's declarations are never reached, and would only take time. */
static const char *fixed_part(declarations file)
{
    LIST(span) roots = {0};
    EACH(each, file)
        if (!each->tokens.end[-1].in_system)
            APPEND(roots, each->tokens);
    mark_needed(file, roots.all, roots.count);
    text fixed;
    FILE *out = text_begin(&fixed);
    EACH(each, file) {
        const token *last = each->tokens.end - 1;
        if (!is_the_users(each) && (each->needed || !last->in_system))
            fprintf(out, "# 1 \"%s\"%s\n%s\n", last->file, last->in_system ? " 3" : "", spell(each->tokens));
    }
    return text_end(&fixed);
}

static void add_seeds(const compiler *cc, const char *path)
{
    const char *source = formatted(FILE_BEGINS ";\n#include \"%s\"\n", path);
    const declarations file = split_declarations(tokenize(survey(cc, source, true)));
    const char *fixed = fixed_part(file);
    EACH(chosen, file) {
        if (!is_kernel(chosen))
            continue;
        LIST(span) roots = {0};
        APPEND(roots, {chosen->tokens.first + 1, chosen->tokens.end});
        EACH(each, file) /* a custom reducer reaches its functions without naming them */
            if (each->function && is_the_users(each) &&
                (strstr(text_of(each->function), "_join") || strstr(text_of(each->function), "_identity")))
                APPEND(roots, each->tokens);
        mark_needed(file, roots.all, roots.count);
        seed made = {.fixed = fixed};
        EACH(each, file)
            if (is_the_users(each) && (is_kernel(each) ? each == chosen : each->needed))
                for (const token *at = each->tokens.first; at < each->tokens.end; ++at)
                    APPEND(made.tokens, text_of(at));
        APPEND(seeds, made);
    }
}

/* ---- Changes ---- */

/* A word that gives way to another of its family often leaves a valid program, which gets past the parser. */
static const char *const families[] = {
    "+ - * / % << >> & | ^ && || < > <= >= == != , = += -= *= /= %= <<= >>= &= |= ^=",
    "++ -- ! ~ - * & sizeof _Alignof",
    "void char short int long float double unsigned _Bool int8_t int32_t int64_t uint32_t uint64_t "
    "pith_index "
    "pith_cf64 pith_team void* int*",
    "const static volatile restrict inline extern typedef register struct union enum",
    "if while switch for do else return break continue goto case default",
    "IN OUT INOUT SCATTER VALUE FIXED SUM MIN MAX PROD MINLOC CUSTOM SCRATCH VIEWS RANK ALIASED ELEMENTS "
    "ONE_OF",
    "PITH_FOR PITH_FOR_2D PITH_FOR_6D PITH_REDUCE PITH_REDUCE_3D PITH_SCAN PITH_TEAMS PITH_VIEWS",
    "PITH_TEAM_FOR PITH_TEAM_SUM PITH_TEAM_SCAN PITH_TEAM_SINGLE PITH_TEAM_REDUCE PITH_VECTOR_FOR "
    "PITH_VECTOR_SUM PITH_VECTOR_SCAN PITH_VECTOR_SINGLE PITH_TEAM_FOR_UNROLLED",
    "0 1 2 -1 7 64 65 4096 1000000 2147483647 4294967296 9223372036854775807 (-9223372036854775807-1) "
    "18446744073709551615u 99999999999999999999 0.5 1e999 1e30f 0x 1e (1/0) (0.0/0) 'a' '' \"%s\" L\"x\" {} "
    "()",
    "\" ' \\ @ \377 ... . -> ? : ; [] [0] [-1] {0} .x= [1]= (void) (void*) (int[]){1} __typeof__ _Generic "
    "_Alignas(64) _Static_assert __attribute__((packed)) __builtin_offsetof memcpy printf pith_at_ "
    "pith_atomic_add pith_min pith_assert_ \n#\n",
};
enum { NUMBERS = 8 };

static words family_words[COUNT_OF(families)];

static const char *any_of(words choices)
{
    return choices.all[below(choices.count)];
}

static bool is_name(const char *word)
{
    return *word == '_' || (*word >= 'a' && *word <= 'z');
}

static const char *relative_of(const char *word, words tokens)
{
    for (size_t k = 0; k <= NUMBERS; ++k)
        if (is_among(word, families[k]) || (k == NUMBERS && *word >= '0' && *word <= '9'))
            return any_of(family_words[k]);
    const char *other = any_of(tokens);
    for (int tries = 0; tries < 20 && !is_name(other); ++tries)
        other = any_of(tokens);
    return is_name(word) ? other : word;
}

/* The token at `first`, with all up to its partner if it is a bracket; or all up to the end of a statement.
 */
static words part_at(words tokens, size_t first, bool whole_statement)
{
    size_t end = first;
    for (int depth = 0; end < tokens.count;) {
        const char *word = tokens.all[end];
        depth += is_among(word, "( [ {") - is_among(word, ") ] }");
        end += depth >= 0;
        if (depth < 0 || (depth == 0 && (!whole_statement || is_among(word, "; }"))))
            break;
    }
    return (words){tokens.all + first, end - first};
}

static size_t statement_in(words tokens)
{
    size_t at = below(tokens.count);
    while (at > 0 && !is_among(tokens.all[at - 1], "; { }"))
        --at;
    return at;
}

static words changed(words tokens)
{
    const size_t kind = below(12);
    const bool by_statement = kind >= 10;
    const size_t at = by_statement ? statement_in(tokens) : below(tokens.count);
    const words donor = below(4) ? tokens : seeds.all[below(seeds.count)].tokens;
    const char *word =
        kind < 6 ? relative_of(tokens.all[at], tokens) : any_of(family_words[below(COUNT_OF(families))]);
    words added = {&word, 1};
    if (kind >= 8)
        added = part_at(donor, by_statement ? statement_in(donor) : below(donor.count), by_statement);
    size_t removed = kind < 6 ? 1 : below(2) * part_at(tokens, at, by_statement).count;
    if (kind >= 8 && removed > 0 && removed < tokens.count && below(2))
        added.count = 0;

    words made = {0};
    for (size_t k = 0; k < at; ++k)
        APPEND(made, tokens.all[k]);
    EACH(each, added)
        APPEND(made, *each);
    for (size_t k = at + removed; k < tokens.count; ++k)
        APPEND(made, tokens.all[k]);
    return made.count > 0 ? made : tokens;
}

static seed input_number(uint64_t number)
{
    state = number * 0xD1342543DE82EF95U;
    seed input = seeds.all[below(seeds.count)];
    for (size_t changes = 1 + below(2) * below(4); changes > 0; --changes)
        input.tokens = changed(input.tokens);
    return input;
}

/* ---- Trials ---- */

static void print_tokens(FILE *out, words tokens)
{
    EACH(each, tokens)
        fprintf(out, "%s%c", *each, is_among(*each, "; {") ? '\n' : ' ');
}

static void leave_as_refused(void)
{
    _exit(REFUSED);
}

static _Noreturn void translate(seed input)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
    atexit(leave_as_refused);
    text source;
    fprintf(text_begin(&source), "%s# 1 \"input.h\"\n", input.fixed);
    print_tokens(source.stream, input.tokens);
    kernel_file file = parse_kernels("input.h", text_end(&source), below(4) == 0);
    analyse(&file);
    reconcile(&file, &file);
    device_texts *texts = allocate(file.kernels.count, sizeof *texts);
    const char *cuda = gpu_unit(&file, CUDA, (print_options){0}, texts);
    const char *opencl = gpu_unit(&file, OPENCL, (print_options){0}, texts);
    for (size_t k = 0; k < file.kernels.count; ++k)
        texts[k].cuda = cuda, texts[k].opencl = opencl;
    _exit(*host_unit(&file, &file, (print_options){0}, texts) ? EXIT_SUCCESS : EXIT_FAILURE);
}

typedef enum { TRANSLATED, EXPLAINED, FAILED } outcome;

static outcome try_input(uint64_t number)
{
    FILE *messages = tmpfile();
    const pid_t child = messages ? fork() : -1;
    if (child == 0) {
        dup2(fileno(messages), STDERR_FILENO);
        translate(input_number(number));
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        quit(EXIT_FAILURE, "cannot start a process");
    char said[2048] = "";
    const bool spoke = pread(fileno(messages), said, sizeof said - 1, 0) > 0;
    fclose(messages);
    if (status == 0 && !spoke)
        return TRANSLATED;
    if (WIFEXITED(status) && WEXITSTATUS(status) == REFUSED && !strstr(said, "out of memory") &&
        (strstr(said, ": error: ") || starts_with(said, "pith-kernels: ")))
        return EXPLAINED;
    fprintf(stderr, "FAILED input %lu ended with the status %#x:\n%s\n", (unsigned long)number,
            (unsigned)status, said);
    print_tokens(stderr, input_number(number).tokens);
    fputc('\n', stderr);
    return FAILED;
}

int main(int argc, char **argv)
{
    words files = {0}, line = {0};
    int at = 3;
    for (; at < argc && strcmp(argv[at], "--") != 0; ++at)
        APPEND(files, argv[at]);
    while (++at < argc)
        APPEND(line, argv[at]);
    const compiler cc = find_compiler(line, false);
    EACH(each, files)
        add_seeds(&cc, *each);
    if (seeds.count == 0)
        quit(EXIT_USAGE, "usage: fuzz_front_end FIRST COUNT FILE... -- COMPILER FLAG...");
    for (size_t k = 0; k < COUNT_OF(families); ++k)
        family_words[k] = split(families[k]);

    const unsigned long first = strtoul(argv[1], NULL, 10), count = strtoul(argv[2], NULL, 10);
    unsigned long tally[FAILED + 1] = {0};
    for (unsigned long number = first; number < first + count; ++number)
        ++tally[try_input(number)];
    printf("from %zu kernels: %lu translated, %lu refused, %lu failed\n", seeds.count, tally[TRANSLATED],
           tally[EXPLAINED], tally[FAILED]);
    /* If nearly all went one way, the inputs would be testing little. */
    const bool is_mixed = count < 100 || (tally[TRANSLATED] > count / 10 && tally[EXPLAINED] > count / 10);
    return tally[FAILED] == 0 && is_mixed ? EXIT_SUCCESS : EXIT_FAILURE;
}
