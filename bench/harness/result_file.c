#include "harness/result_file.h"

#include "support/document.h"

#include <string.h>

/* What a member must be. An optional one may also be absent or null. */
typedef struct rule {
    const char *key;
    enum { TEXT, AMOUNT, FLAG, SETTINGS, NUMBER, NUMBERS, OBJECT, LIST } kind;
    bool required;
    const struct rule *members; /* of an OBJECT, or of each object in a LIST */
} rule;

/* Any ratio of two amounts, or of two such ratios, is then finite. */
static const double least_amount = 1e-30;
static const double greatest_amount = 1e30;

#define TEXT_RULE(name)    \
    {                      \
        name, .kind = TEXT \
    }
#define AMOUNT_RULE(name)    \
    {                        \
        name, .kind = AMOUNT \
    }

/* clang-format off */
static const rule machine_rules[] = {
    TEXT_RULE("cpu"), TEXT_RULE("system"), TEXT_RULE("compiler"), TEXT_RULE("version"), TEXT_RULE("commit"),
    TEXT_RULE("date"), AMOUNT_RULE("cores"), AMOUNT_RULE("memory_bytes"), {0},
};
static const rule seconds_rules[] = {
    {"median", AMOUNT, .required = true}, AMOUNT_RULE("min"), AMOUNT_RULE("max"), {0},
};
static const rule result_rules[] = {
    {"workload", TEXT, .required = true},
    {"backend", TEXT, .required = true},
    {"params", SETTINGS, .required = true},
    {"verdict", TEXT, .required = true},
    {"seconds", OBJECT, .members = seconds_rules},
    {"fits_in_cache", .kind = FLAG},
    TEXT_RULE("implementation"), TEXT_RULE("implementation_version"), TEXT_RULE("device"), TEXT_RULE("target"),
    TEXT_RULE("reason"), TEXT_RULE("bound"), TEXT_RULE("precision"), AMOUNT_RULE("compute_units"),
    AMOUNT_RULE("bytes"), AMOUNT_RULE("operations"), AMOUNT_RULE("repetitions"), {0},
};
static const rule limit_rules[] = {
    {"backend", TEXT, .required = true}, TEXT_RULE("device"), AMOUNT_RULE("compute_units"),
    AMOUNT_RULE("bytes_per_second"), AMOUNT_RULE("f32_per_second"), AMOUNT_RULE("f64_per_second"), {0},
};
static const rule omission_rules[] = {
    TEXT_RULE("workload"), TEXT_RULE("implementation"), TEXT_RULE("backend"), TEXT_RULE("reason"), {0},
};
static const rule document_rules[] = {
    {"results", LIST, true, result_rules},
    {"machine", OBJECT, .members = machine_rules},
    {"limits", LIST, .members = limit_rules},
    {"missing", LIST, .members = omission_rules},
    {"not_comparable", LIST, .members = omission_rules},
    {"skipped", LIST, .members = omission_rules},
    {"complete", .kind = FLAG},
    {0},
};
static const rule solve_rules[] = {
    {"matrix", TEXT, .required = true}, {"method", TEXT, .required = true}, {"precond", TEXT, .required = true},
    {"status", TEXT, .required = true}, {"iterations", AMOUNT, .required = true}, {"residual", .kind = NUMBER},
    {"history", NUMBERS, .required = true}, {0},
};
/* clang-format on */

static bool is_amount(const json_t *value)
{
    double amount = json_number_value(value);
    return json_is_number(value) && (amount == 0 || (amount >= least_amount && amount <= greatest_amount));
}

static bool is_settings(json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value)
        if (!json_is_number(value) && !json_is_string(value))
            return false;
    return json_is_object(object);
}

static bool is_numbers(const json_t *array)
{
    size_t k;
    json_t *value;
    json_array_foreach(array, k, value)
        if (!json_is_number(value) && !json_is_null(value))
            return false;
    return json_is_array(array);
}

/* What `value` should have been; NULL if it is right. */
static const char *expectation(const rule *r, json_t *value)
{
    switch (r->kind) {
    case TEXT:
        return json_is_string(value) ? NULL : "a string";
    case AMOUNT:
        return is_amount(value) ? NULL : "0 or a number from 1e-30 to 1e30";
    case FLAG:
        return json_is_boolean(value) ? NULL : "true or false";
    case SETTINGS:
        return is_settings(value) ? NULL : "an object of numbers and strings";
    case NUMBER:
        return json_is_number(value) ? NULL : "a number";
    case NUMBERS:
        return is_numbers(value) ? NULL : "an array of numbers and nulls";
    case OBJECT:
        return json_is_object(value) ? NULL : "an object";
    default:
        return json_is_array(value) ? NULL : "an array";
    }
}

/* A cause begins with the path to the member at fault. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the rules, whatever the file holds */
static outcome check_members(const json_t *object, const rule *rules)
{
    for (const rule *r = rules; r->key; r++) {
        json_t *value = json_object_get(object, r->key);
        if (!r->required && (!value || json_is_null(value)))
            continue;
        if (!value)
            return REFUSAL("%s is missing", r->key);
        if (expectation(r, value))
            return REFUSAL("%s must be %s", r->key, expectation(r, value));
        if (r->kind == OBJECT && check_members(value, r->members))
            return REFUSAL("%s.%s", r->key, last_cause());
        size_t k;
        json_t *item;
        json_array_foreach(r->members ? value : NULL, k, item) {
            if (!json_is_object(item))
                return REFUSAL("%s[%zu] must be an object", r->key, k);
            if (check_members(item, r->members))
                return REFUSAL("%s[%zu].%s", r->key, k, last_cause());
        }
    }
    return DONE;
}

static outcome check_timing(const json_t *entry)
{
    const char *grade = text_member(entry, "verdict", "");
    if (!strcmp(grade, "FAIL"))
        return DONE;
    if (strcmp(grade, "PASS") != 0 && strcmp(grade, "UNCHECKED") != 0)
        return REFUSAL("verdict must be PASS, FAIL or UNCHECKED, not '%.40s'", grade);
    const json_t *seconds = json_object_get(entry, "seconds");
    double median = number_member(seconds, "median");
    double max = number_member(seconds, "max");
    if (median <= 0)
        return REFUSAL("seconds must have a median above 0, unless the verdict is FAIL");
    if (number_member(seconds, "min") > median || (max > 0 && max < median))
        return REFUSAL("seconds must have its median between its min and its max");
    return DONE;
}

bool is_solve(const json_t *document)
{
    return json_object_get(document, "precond") && !json_object_get(document, "results");
}

static outcome check_document(const json_t *document, bool may_be_solve)
{
    double format = number_member(document, "format");
    if (format > DOCUMENT_FORMAT)
        return REFUSAL("has format %g, from a later Pith; this one reads format %d", format, DOCUMENT_FORMAT);
    if (format != DOCUMENT_FORMAT)
        return REFUSAL("is no result file: it lacks \"format\": %d", DOCUMENT_FORMAT);
    if (may_be_solve && is_solve(document))
        return json_object_get(document, "history") ? check_members(document, solve_rules)
                                                    : REFUSAL("has no history to draw; solve with --history");
    PITH_TRY(check_members(document, document_rules));
    const json_t *results = json_object_get(document, "results");
    size_t k;
    json_t *entry;
    json_array_foreach(results, k, entry)
        if (check_timing(entry))
            return REFUSAL("results[%zu].%s", k, last_cause());
    return DONE;
}

outcome read_result_file(const char *path, bool may_be_solve, json_t **document)
{
    PITH_SCOPED(json_t) *read = NULL;
    *document = NULL;
    PITH_TRY(read_json(path, &read));
    if (check_document(read, may_be_solve))
        return REFUSAL("%s: %s", path, last_cause());
    *document = PITH_KEEP(read);
    return DONE;
}
