#include "harness/parameters.h"

const char *const preset_names[PRESETS] = {"small", "medium", "large"};

phrase value_phrase(const parameter *declared, double value)
{
    return choice_count(declared) ? list_phrase(&declared->choices[(int)value], 1) : number_phrase(value);
}

phrase parameters_phrase(const problem *p)
{
    phrase list = {0};
    const parameter *declared = p->workload->parameters;
    for (int k = 0; declared[k].name; k++)
        append_item(&list, " ", "%s=%s", declared[k].name, value_phrase(&declared[k], p->values[k]).text);
    return list;
}

static json_t *value_json(const parameter *declared, double value)
{
    if (choice_count(declared))
        return json_string(declared->choices[(int)value]);
    return declared->range.kind == WHOLE ? json_integer((json_int_t)value) : json_real(value);
}

json_t *parameters_json(const problem *p)
{
    PITH_SCOPED(json_t) *object = json_object();
    const parameter *declared = p->workload->parameters;
    for (int k = 0; declared[k].name; k++)
        if (json_object_set_new(object, declared[k].name, value_json(&declared[k], p->values[k])))
            return NULL;
    return PITH_KEEP(object);
}

/* ---- Setting ---- */

static outcome refuse_value(const problem *p, const parameter *declared, const char *text)
{
    return REFUSAL("%s's parameter %s must be %s, not '%s'", p->workload->name, declared->name,
                   interval_phrase(declared->range).text, text);
}

outcome set_parameter_number(problem *p, int place, double value)
{
    const parameter *declared = &p->workload->parameters[place];
    if (!interval_holds(declared->range, value))
        return refuse_value(p, declared, number_phrase(value).text);
    p->values[place] = value;
    p->stated[place] = true;
    return DONE;
}

outcome set_parameter(problem *p, const char *name, const char *text)
{
    const workload *w = p->workload;
    const char *names[MAX_PARAMETERS] = {0};
    int count = 0;
    int place;
    for (; w->parameters[count].name; count++)
        names[count] = w->parameters[count].name;
    if (find_name("parameter", name, names, count, &place))
        return REFUSAL("%s: %s", w->name, last_cause());

    const parameter *declared = &w->parameters[place];
    if (choice_count(declared)) {
        int choice;
        if (find_name(name, text, declared->choices, choice_count(declared), &choice))
            return REFUSAL("%s: %s", w->name, last_cause());
        return set_parameter_number(p, place, choice);
    }
    double value;
    return parse_number(text, &value) ? set_parameter_number(p, place, value)
                                      : refuse_value(p, declared, text);
}

outcome set_parameters_from_json(problem *p, json_t *object)
{
    if (!json_is_object(object))
        return REFUSAL("expected one object, such as {\"n\": 1000}");
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (!json_is_string(value) && !json_is_number(value))
            return REFUSAL("the value of '%s' must be a number or a word", name);
        phrase number = number_phrase(json_number_value(value));
        PITH_TRY(set_parameter(p, name, json_is_string(value) ? json_string_value(value) : number.text));
    }
    return DONE;
}
