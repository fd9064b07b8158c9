#include "support/command.h"

#include "support/text.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const option backend_option = {
    "backend", "NAME", .help = "serial, openmp, cuda[:N], opencl[:N] or check; run also takes a,b or all"};
const option threads_option = {"threads", "N",
                               .help = "threads for openmp; pith run takes a list too, such as 1,6 or 1..16"};
const option json_option = {"json", "FILE",
                            .help = "write JSON; - is standard output, in place of the table"};
static const option help_option = {"help", .help = "show this text", .letter = 'h'};

const argument *next_use(const arguments *given, const argument *previous, const option *wanted)
{
    for (const argument *use = previous ? previous + 1 : given->items; use < given->items + given->count;
         use++)
        if (use->option == wanted)
            return use;
    return NULL;
}

const char *last_value(const arguments *given, const option *wanted)
{
    const char *text = NULL;
    FOR_USES(use, given, wanted)
        text = use->text;
    return text;
}

outcome parse_count(const option *of, const char *text, int most, int *count)
{
    const interval range = {WHOLE, 1, most};
    double value;
    if (!parse_number(text, &value) || !interval_holds(range, value))
        return REFUSAL("--%s must be %s, not '%s'", of->name, interval_phrase(range).text, text);
    *count = (int)value;
    return DONE;
}

outcome count_value(const arguments *given, const option *wanted, int most, int *count)
{
    const char *text = last_value(given, wanted);
    *count = 0;
    return text ? parse_count(wanted, text, most, count) : DONE;
}

/* A command's options with --help, and the same in getopt_long's terms. */
typedef struct grammar {
    const option *options[MAX_OPTIONS + 1];
    int count;
    struct option long_forms[MAX_OPTIONS + 2];
    phrase short_forms;
} grammar;

enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

static void add_option(grammar *g, const option *o)
{
    g->long_forms[g->count] = (struct option){o->name, o->value ? required_argument : no_argument, NULL,
                                              FIRST_LONG_CODE + g->count};
    if (o->letter)
        append(&g->short_forms, "%c%s", o->letter, o->value ? ":" : "");
    g->options[g->count++] = o;
}

static const option *option_of(const grammar *g, int code)
{
    for (int k = 0; code && k < g->count; k++)
        if (code == FIRST_LONG_CODE + k || code == g->options[k]->letter)
            return g->options[k];
    return NULL;
}

static void print_help(const command *c, const grammar *g)
{
    printf("Usage: pith%c%s [OPTION...]%s%s\n%s.\n\nOptions:\n", c->stands_alone ? '-' : ' ', c->name,
           *c->operands ? " " : "", c->operands, c->summary);
    for (int k = 0; k < g->count; k++) {
        const option *o = g->options[k];
        phrase form = {0};
        if (o->letter)
            append(&form, "-%c, ", o->letter);
        append(&form, "--%s %s", o->name, o->value ? o->value : "");
        printf("  %-20s%s\n", form.text, o->help);
    }
    printf("\nExamples:\n%s", c->examples);
}

/* Says why getopt_long rejected `word`. */
static outcome refuse_option(const command *c, const grammar *g, const char *word)
{
    const option *known = option_of(g, optopt);
    if (known)
        return REFUSAL("--%s %s%s", known->name, known->value ? "needs its " : "takes no value",
                       known->value ? known->value : "");
    const char *names[MAX_OPTIONS + 1] = {0};
    for (int k = 0; k < g->count; k++)
        names[k] = g->options[k]->name;
    word += strspn(word, "-");
    const phrase name = take_item(&word, '=');
    int index;
    if (find_name("option", name.text, names, g->count, &index))
        return REFUSAL("%s: %s", c->name, last_cause());
    return REFUSAL("%s: write --%s, with two dashes", c->name, name.text);
}

static outcome parse(const command *c, const grammar *g, int argc, char **argv, arguments *given)
{
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, g->short_forms.text, g->long_forms, NULL);
        if (code == -1)
            break;
        const option *o = option_of(g, code);
        if (!o && code != OPERAND)
            return refuse_option(c, g, word);
        if (o && o->value && !*optarg)
            return REFUSAL("--%s needs its %s", o->name, o->value);
        given->items[given->count++] = (argument){o, o && !o->value ? "" : optarg};
        if (o == &help_option)
            return DONE;
    }
    while (optind < argc)
        given->items[given->count++] = (argument){NULL, argv[optind++]};
    int operands = 0;
    FOR_USES(operand, given, NULL)
        if (++operands > c->max_operands)
            return REFUSAL("%s: unexpected '%s'; see pith%c%s --help", c->name, operand->text,
                           c->stands_alone ? '-' : ' ', c->name);
    return DONE;
}

outcome command_main(const command *c, int argc, char **argv)
{
    grammar g = {.short_forms = {"-:"}}; /* operands in order, and no messages from getopt_long */
    for (int k = 0; k < MAX_OPTIONS && c->options[k]; k++)
        add_option(&g, c->options[k]);
    add_option(&g, &help_option);

    PITH_HEAP argument *items = NULL;
    PITH_TRY(ALLOCATE(items, argc));
    arguments given = {.items = items};
    PITH_TRY(parse(c, &g, argc, argv, &given));
    if (!last_value(&given, &help_option))
        return c->run(&given);
    print_help(c, &g);
    return DONE;
}
