/* The loops and exchanges of a team, and reducers. */
#include "parse/parser.h"

const char reducer_modes[] = "SUM PRODUCT MIN MAX MINLOC MAXLOC ALL ANY BIT_AND BIT_OR CUSTOM";

static function *custom_function(const token *type_name, const type *of, const char *suffix, size_t count)
{
    const char *name = formatted("%s_%s", text_of(type_name), suffix), *spelt = text_of(type_name);
    const binding *meaning = look_up(intern(name));
    function *found = meaning && meaning->helper && meaning->helper->source->body
                          ? instantiate(meaning->helper, type_name)
                          : NULL;
    bool fits = found && found->parameters.count == count && are_compatible(found->result, of) &&
                !found->takes_context;
    for (size_t k = 0; fits && k < count; ++k)
        fits = are_compatible(found->parameters.all[k]->type, of);
    if (!fits)
        reject(type_name,
               "a CUSTOM reducer needs the helpers '%s %s_identity(void)' and '%s %s_join(%s a, %s b)', "
               "without assertions",
               spelt, spelt, spelt, spelt, spelt, spelt);
    return found;
}

reducer make_reducer(const token *mode, span type_name, const type *of, const char *name)
{
    const struct {
        const char *modes, *wanted;
        bool holds;
    } kinds[] = {
        {"BIT_AND BIT_OR ALL ANY", "an integer", is_integer(of)},
        {"MIN MAX", "an integer or a real; CUSTOM reduces a struct", is_number(of) && of->kind != BOOLEAN},
        {"SUM PRODUCT", "a number; reduce each field of a struct apart, or use CUSTOM",
         (is_number(of) && of->kind != BOOLEAN) || is_own_struct(of, "pith_cf")},
        {"MINLOC MAXLOC", "pith_loc_f64 or one of its kin", is_own_struct(of, "pith_loc_")},
        {"CUSTOM", "a type with a one-word name and no pointer; use a typedef",
         type_name.end == type_name.first + 1 && !has_pointers(of)},
    };
    if (!is_one_of(mode, reducer_modes))
        reject(mode, "'%s' is not a reducer; those are %s", text_of(mode), reducer_modes);
    for (size_t k = 0; k < COUNT_OF(kinds); ++k)
        if (is_one_of(mode, kinds[k].modes) && !kinds[k].holds)
            reject(mode, "the %s parameter %s must be %s", text_of(mode), name, kinds[k].wanted);
    reducer made = {text_of(mode), unqualified(of), NULL, NULL};
    if (is(mode, "CUSTOM")) {
        made.identity = custom_function(type_name.first, of, "identity", 0);
        made.join = custom_function(type_name.first, of, "join", 2);
    }
    return made;
}

/* After the team, a form has arguments for these letters: mode, type, value, last, index, bounds, count,
 * rank. */
static const struct form {
    const char *name, *arguments, *usage;
    collective_kind kind;
} forms[] = {
    {"FOR", "ib", ", j, n", SHARE},
    {"FOR_UNROLLED", "ic", ", j, n", SHARE_UNROLLED},
    {"STREAM_", "ic", ", to, from, count", STREAM},
    {"SUM", "tvib", ", type, s, j, n", REDUCE},
    {"REDUCE", "mtvib", ", MODE, type, s, j, n", REDUCE},
    {"SCAN", "mtvlib", ", MODE, type, s, last, j, n", SCAN},
    {"JOIN", "mtv", ", MODE, type, s", JOIN},
    {"BROADCAST", "tvr", ", type, s, rank", BROADCAST},
    {"SINGLE", "", "", SINGLE},
};

static const struct form *form_at(const token *name)
{
    const char *rest = starts_with(text_of(name), "PITH_TEAM_") || starts_with(text_of(name), "PITH_VECTOR_")
                           ? strchr(text_of(name) + strlen("PITH_"), '_') + 1
                           : NULL;
    for (const struct form *each = forms; rest && each < forms + COUNT_OF(forms); ++each) {
        if (strcmp(rest, each->name) == 0)
            return each;
        add_known_name(formatted("%.*s%s", (int)(rest - text_of(name)), text_of(name), each->name));
    }
    return NULL;
}

/* Reads what follows the team, and binds the names that the body sees. */
static void read_arguments(const struct form *form, const token *name, collective *into)
{
    const token *mode = NEW(token, WORD, intern("SUM"), name->file, .line = name->line), *index = NULL,
                *last = NULL;
    const type *of = &void_type, *counter = form->kind == SHARE_UNROLLED ? &int_type : &long_type;
    span type_name = {0};
    for (const char *letter = form->arguments; *letter; ++letter) {
        if (!take(","))
            reject(name, "this is written %s(team%s)", text_of(name), form->usage);
        const token *first = parser.at;
        if (strchr("mil", *letter)) {
            *(*letter == 'm' ? &mode : *letter == 'i' ? &index : &last) = expect_name();
        } else if (*letter == 't') {
            of = read_type_name();
            type_name = (span){first, parser.at};
        } else if (*letter == 'v') {
            require_writable(into->place = read_assignment());
            if (!are_compatible(into->place->type, of) && !(is_number(of) && is_number(into->place->type)))
                reject(first, "the variable of %s must have its type, %s", text_of(name), spell(type_name));
            for (const node *part = into->place; part->kind == FIELD || part->kind == ELEMENT; part = part->a)
                if (has_packed_field(part->a->type) && part->kind == FIELD)
                    reject(first,
                           "the variable of %s cannot be a field of a packed struct; use one of its own",
                           text_of(name));
            into->reducer = form->kind == BROADCAST ? (reducer){.type = of}
                                                    : make_reducer(mode, type_name, of, text_of(first));
            flow(into->place->type, of, first);
        } else if (*letter == 'r') {
            into->source = converted(read_assignment(), &int_type);
        } else {
            into->begin = constant_of(name, counter, 0);
            into->end = converted(read_assignment(), counter);
            if (*letter == 'b' && take(",")) {
                into->begin = into->end;
                into->end = converted(read_assignment(), counter);
            }
        }
    }
    if (!take(")"))
        reject(name, "this is written %s(team%s)", text_of(name), form->usage);
    into->index = index ? declare_variable(index, counter) : NULL;
    into->last = last ? declare_variable(last, &int_type) : NULL;
}

node *read_collective(void)
{
    const token *name = parser.at;
    const struct form *form = form_at(name);
    if (!form)
        return NULL;
    ++parser.at;
    expect("(");
    collective *shared =
        NEW(collective, form->kind, .among_lanes = starts_with(text_of(name), "PITH_VECTOR_"));
    node *made = NEW(node, COLLECTIVE, name, .a = value_of(read_assignment()), .collective = shared);
    if (!is_own_struct(made->a->type, "pith_team"))
        reject(name, "%s takes the team of a PITH_TEAM kernel first", text_of(name));
    const block_mark mark = open_block();
    read_arguments(form, name, shared);
    node *const parts[] = {shared->begin, shared->end, shared->place, shared->source};
    for (size_t k = 0; k < sizeof parts / sizeof(node *); ++k)
        if (parts[k])
            APPEND(made->list, parts[k]);
    parser.function->is_impure |= shared->place != NULL;
    if (form->kind == JOIN || form->kind == BROADCAST)
        expect(";");
    else
        made->b = read_enclosed(made);
    close_block(mark);

    /* A CPU copies bytes where a GPU would convert. */
    const node *copy = made->b;
    if (form->kind == STREAM && !(copy->kind == ASSIGN && copy->b->kind == LOAD))
        reject(name, "pith_vector_stream copies between elements of one type");
    return finished(made);
}
