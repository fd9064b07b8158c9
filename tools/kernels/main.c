/* pith-kernels: the build step that turns a kernel file into the unit that defines its launchers. */
#include "analyse/analyse.h"
#include "compiler.h"
#include "parse/kernels.h"
#include "print/device_text.h"
#include "print/explanation.h"
#include "print/interfaces.h"
#include "transform/transform.h"
#include "verify.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: pith-kernels [OPTION...] FILE [-- COMPILER FLAG...]\n"
    "Checks a kernel file and builds its kernels for every device.\n"
    "\n"
    "  -o OUT.o          compile to an object file, with COMPILER and its FLAGs\n"
    "  -o OUT.c          write C instead, and OUT.c.flags; compile it with @OUT.c.flags last\n"
    "  -D, -U, -I        as for the compiler\n"
    "  --depfile FILE    write the headers that OUT depends on, as a Makefile rule\n"
    "  --interface FILE  describe the launchers, as a Fortran module in NAME.f90 or as JSON in NAME.json\n"
    "  --debug           run each body as written, without -O3, and for the baseline instruction set alone\n"
    "  --explain         say, by line, what was done to each kernel and what prevented more\n"
    "  --verify TARGET   compile for cuda, cuda:sm_NN, opencl, opencl:N or exec:COMMAND now; needs no GPU\n"
    "  --help, --version\n"
    "\n"
    "Exits with 1 if the file is rejected, 2 for bad usage, 3 if TARGET's compiler is absent.\n"
    "\n"
    "Example: pith-kernels kernels.h -o kernels.o -- gcc -g -DWIDTH=4\n";

typedef struct {
    const char *input, *output, *depfile, *interface;
    words targets, compiler_line;
    bool debug, explains;
} options;

static bool ends_with(const char *word, const char *ending)
{
    return strlen(word) > strlen(ending) && strcmp(word + strlen(word) - strlen(ending), ending) == 0;
}

static _Noreturn void print_and_exit(const char *answer)
{
    if (fputs(answer, stdout) < 0 || fflush(stdout) != 0)
        quit(EXIT_REJECTED, "cannot write standard output: %s", strerror(errno));
    exit(EXIT_SUCCESS);
}

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"depfile", required_argument, NULL, 'd'}, {"interface", required_argument, NULL, 'i'},
        {"debug", no_argument, NULL, 'g'},         {"verify", required_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},          {"version", no_argument, NULL, 'V'},
        {"explain", no_argument, NULL, 'e'},       {0}};
    options read = {0};
    words flags = {0};
    for (int option; (option = getopt_long(argc, argv, "-o:D:U:I:h", known, NULL)) != -1;) {
        if (option == 1 && read.input)
            quit(EXIT_USAGE, "give one kernel file, not both %s and %s", read.input, optarg);
        else if (option == 1)
            read.input = optarg;
        else if (option == 'o')
            read.output = optarg;
        else if (option == 'd')
            read.depfile = optarg;
        else if (option == 'i')
            read.interface = optarg;
        else if (option == 'g')
            read.debug = true;
        else if (option == 'e')
            read.explains = true;
        else if (option == 'v')
            APPEND(read.targets, optarg);
        else if (option == 'h' || option == 'V')
            print_and_exit(option == 'h' ? usage : "pith-kernels " PITH_VERSION "\n");
        else if (option == '?')
            exit(EXIT_USAGE);
        else
            APPEND(flags, formatted("-%c%s", option, optarg));
    }
    for (int k = optind; k < argc; ++k)
        APPEND(read.compiler_line, argv[k]);
    for (size_t k = 0; k < flags.count; ++k)
        APPEND(read.compiler_line, flags.all[k]);

    if (!read.input)
        quit(EXIT_USAGE, "no kernel file given; see --help");
    if (read.output && !ends_with(read.output, ".c") && !ends_with(read.output, ".o"))
        quit(EXIT_USAGE, "the output must end in .c or .o, and %s does not", read.output);
    if (read.interface && !ends_with(read.interface, ".f90") && !ends_with(read.interface, ".json"))
        quit(EXIT_USAGE, "the interface must end in .f90 or .json, and %s does not", read.interface);
    if (read.depfile && !read.output)
        quit(EXIT_USAGE, "--depfile needs -o");
    return read;
}

static const char *absolute_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        quit(EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    const char *kept = formatted("%s", resolved);
    free(resolved);
    if (strpbrk(kept, "\"\\\n"))
        quit(EXIT_USAGE, "C cannot include a path that has a quote, a backslash or a newline: %s", kept);
    return kept;
}

typedef struct {
    kernel_file cpu, gpu; /* the same, unless the file tests PITH_ON_CPU */
    device_texts *texts;
} translation;

static kernel_file read_tree(const compiler *cc, const char *path, const char *preprocessed, bool on_cpu)
{
    kernel_file file = parse_kernels(path, preprocessed, signed_wraps(cc));
    analyse(&file);
    order_league_terms(&file);
    diagnose(cc, formatted("#include \"%s\"\n%s", path, file.layout_tests), on_cpu);
    return file;
}

static translation translate(const compiler *cc, const char *path)
{
    const char *source = formatted(FILE_BEGINS ";\n#include \"%s\"\n", path);
    const char *for_cpu = survey(cc, source, true), *for_gpu = survey(cc, source, false);
    translation made = {.cpu = read_tree(cc, path, for_cpu, true)};
    made.gpu = strcmp(for_cpu, for_gpu) == 0 ? made.cpu : read_tree(cc, path, for_gpu, false);
    reconcile(&made.cpu, &made.gpu);
    if (cc->optimise && !is_instrumented(cc))
        transform_for_cpu(&made.cpu);
    if (cc->optimise)
        transform_for_gpu(&made.gpu);

    const print_options printing = options_of(cc);
    made.texts = allocate(made.gpu.kernels.count, sizeof *made.texts);
    for (target language = CUDA; language <= OPENCL; ++language) {
        const declarations unit = split_declarations(
            tokenize(preprocess_for(cc, language, gpu_unit(&made.gpu, language, printing, made.texts))));
        for (device_texts *each = made.texts; each < made.texts + made.gpu.kernels.count; ++each)
            *(language == CUDA ? &each->cuda : &each->opencl) =
                device_text(unit, each->entry, &printing, language == OPENCL);
    }
    return made;
}

static void refuse_inputs(const options *given, const char *flags_file)
{
    const char *const outputs[] = {given->output, given->depfile, given->interface, flags_file};
    for (size_t k = 0; k < sizeof outputs / sizeof *outputs; ++k) {
        if (outputs[k] && was_read(outputs[k]))
            quit(EXIT_USAGE, "%s is an input, which writing it would destroy", outputs[k]);
        if (outputs[k] && given->depfile && outputs[k] != given->depfile &&
            !strcmp(outputs[k], given->depfile))
            quit(EXIT_USAGE, "%s would be both the output and the --depfile", outputs[k]);
    }
}

static void write_interface(const options *given, const kernel_file *file)
{
    const char *name = basename(given->interface);
    refuse_inputs(given, NULL);
    write_file(given->interface,
               ends_with(given->interface, ".json")
                   ? json_interface(file)
                   : fortran_interface(file, formatted("%.*s", (int)strlen(name) - 4, name)));
}

/* The output comes last, since a build tool takes its date for that of the others. */
static void write_output(const options *given, const compiler *cc, const translation *made)
{
    const char *unit = host_unit(&made->cpu, &made->gpu, options_of(cc), made->texts);
    const char *flags_file = ends_with(given->output, ".c") ? formatted("%s.flags", given->output) : NULL;
    refuse_inputs(given, flags_file);
    if (given->depfile)
        write_file(given->depfile, dependency_rule(given->output));
    const words flags = unit_flags(cc, &made->cpu);
    if (flags_file) {
        const char *lines = "";
        for (size_t k = 0; k < flags.count; ++k)
            lines = formatted("%s%s\n", lines, flags.all[k]);
        write_file(flags_file, lines);
        write_file(given->output, unit);
    } else {
        compile_unit(cc, unit, flags, given->output);
    }
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write, which gets a message */
    const options given = read_options(argc, argv);
    const compiler cc = find_compiler(given.compiler_line, !given.debug);
    const char *path = absolute_path(given.input);
    const translation made = translate(&cc, path);
    EACH(each, given.targets)
        verify_kernels(path, &made.gpu, made.texts, *each);
    if (given.interface)
        write_interface(&given, &made.cpu);
    if (given.output)
        write_output(&given, &cc, &made);
    const print_options printing = options_of(&cc);
    if (given.explains)
        print_and_exit(explanation(&made.cpu, &made.gpu, &printing));
    return EXIT_SUCCESS;
}
