#include "lint.h"

#include "advice.h"
#include "device_text.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* Asserts, at the parameter's own line, that its mode takes its type. */
static void put_type_test(FILE *out, const parameter *of)
{
    static const struct {
        const char *modes, *test, *wanted;
    } kinds[] = {
        {"FIXED BIT_AND BIT_OR ALL ANY", "INTEGER", "an integer"},
        {"MIN MAX", "REAL", "an integer or a real; CUSTOM reduces a struct"},
        {"SUM PRODUCT", "NUMBER", "a number; reduce each field of a struct apart, or use CUSTOM"},
        {"MINLOC MAXLOC", "LOCATED", "pith_loc_f64 or one of its kin"},
    };
    const token *mode = of->type_tokens.first - 2;
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; ++k)
        if (is_one_of(mode, kinds[k].modes))
            fprintf(out,
                    "#line %d \"%s\"\n_Static_assert(PITH_IS_%s_(%s), \"the %s parameter %s must be %s\");\n",
                    mode->line, mode->file, kinds[k].test, of->type, of->mode, of->name, kinds[k].wanted);
}

static const char *lint_unit(const kernel_file *file)
{
    text unit;
    FILE *out = text_begin(&unit);
    fprintf(out, "#include \"%s\"\n", file->path);
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each)
        for (int k = 0; k < each->parameter_count; ++k)
            put_type_test(out, &each->parameters[k]);
    return text_end(&unit);
}

/* `message` is "file:line:column: error: ...". The same advice is given once, at its first error. */
static void add_note(const kernel_file *file, const char *message, const char **notes)
{
    const char *error = strstr(message, ": error: ");
    char *place = formatted("%.*s", error ? (int)(error - message) : 0, message);
    char *column = strrchr(place, ':');
    if (!column)
        return;
    *column = '\0';
    const char *line = strrchr(place, ':');
    if (!line)
        return;
    const char *path = formatted("%.*s", (int)(line - place), place);
    const char *advice = advise(file, path, (int)strtol(line + 1, NULL, 10), error);
    if (advice && !strstr(*notes, advice))
        *notes = formatted("%s%s: note: %s\n", *notes, place, advice);
}

void lint(const compiler *cc, const kernel_file *file)
{
    char *rest = find_errors(cc, lint_unit(file), reserved_words());
    if (!rest)
        return;
    const char *notes = "";
    for (const char *message; (message = strtok_r(rest, "\n", &rest));) {
        if (!strstr(message, "In file included from <stdin>"))
            fprintf(stderr, "%s\n", message);
        add_note(file, message, &notes);
    }
    fputs(notes, stderr);
    quit(EXIT_REJECTED, "%s is not a valid kernel file", file->path);
}
