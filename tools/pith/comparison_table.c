#include "comparison_table.h"

#include "support/json_file.h"
#include "support/terminal.h"

#include <string.h>

/* Text from a file, with no control character left for a terminal to obey. */
static phrase plain(const char *text)
{
    phrase safe = phrase_of("%s", text);
    for (unsigned char *c = (unsigned char *)safe.text; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0)
            c[0] = c[1] = ' ';
        else if (*c < ' ' || *c == 0x7F)
            *c = ' ';
    }
    return safe;
}

static phrase member(const json_t *object, const char *key)
{
    return plain(text_member(object, key, "-"));
}

phrase case_phrase(const json_t *row)
{
    phrase words = member(row, "workload");
    append_item(&words, " ", "%s", members_phrase(json_object_get(row, "params"), NULL).text);
    return plain(words.text);
}

/* "kokkos on openmp, 16 threads" */
static phrase series_phrase(const json_t *name)
{
    if (!json_is_object(name))
        return (phrase){"nothing"};
    phrase words = member(name, "implementation");
    phrase backend = member(name, "backend");
    double units = number_member(name, "compute_units");
    append(&words, " on %s", backend.text);
    if (units > 0 && !strcmp(backend.text, "openmp"))
        append(&words, ", %.0f thread%s", units, units == 1 ? "" : "s");
    return words;
}

static phrase ratio_cell(double ratio)
{
    return ratio > 0 ? phrase_of(ratio >= 0.1 && ratio < 1e4 ? "%.2f" : "%.2g", ratio) : (phrase){"-"};
}

static phrase time_cell(const json_t *side)
{
    if (!json_is_object(side))
        return (phrase){"not run"};
    double seconds = number_member(side, "seconds");
    return seconds > 0 ? seconds_phrase(seconds) : (phrase){"FAIL"};
}

#define NAME_COLUMNS "%-16s %-12s "
#define TIME_COLUMNS "%16s %10s "
enum { MARK_WIDTH = 11 };

static void print_case(const json_t *row)
{
    json_t *params = json_object_get(row, "params");
    double ratio = number_member(row, "ratio");
    printf(NAME_COLUMNS TIME_COLUMNS "%7s  ", member(row, "workload").text, member(params, "variant").text,
           time_cell(json_object_get(row, "baseline")).text, time_cell(json_object_get(row, "subject")).text,
           ratio_cell(ratio).text);
    if (ratio > 0 && !json_is_true(json_object_get(row, "verified")))
        print_coloured(YELLOW, MARK_WIDTH, "unchecked");
    else
        print_coloured(RED, MARK_WIDTH, ratio > 0 && ratio < 1 ? "slower" : "");
    printf("%s\n", plain(members_phrase(params, "variant").text).text);
}

static phrase title_phrase(const json_t *comparison)
{
    phrase title = series_phrase(json_object_get(comparison, "baseline"));
    append(&title, " / %s", series_phrase(json_object_get(comparison, "subject")).text);
    return title;
}

static void print_cases(const json_t *comparison, const char *const headings[2])
{
    const json_t *baseline = json_object_get(comparison, "baseline");
    phrase left = headings ? plain(headings[0]) : member(baseline, "implementation");
    phrase right = plain(headings ? headings[1] : "pith");
    print_coloured(BOLD, 0, title_phrase(comparison).text);
    printf("\n" NAME_COLUMNS TIME_COLUMNS "%7s  %-*s%s\n", "workload", "variant", left.text, right.text,
           "ratio", MARK_WIDTH, "", "parameters");
    size_t k;
    const json_t *row;
    json_array_foreach(json_object_get(comparison, "cases"), k, row)
        print_case(row);
    printf("\n");
}

static void print_summary(const json_t *comparison)
{
    const json_t *worst = json_object_get(comparison, "worst");
    double compared = number_member(comparison, "compared");
    double unchecked = number_member(comparison, "unchecked");
    size_t cases = json_array_size(json_object_get(comparison, "cases"));
    printf("%s: ", title_phrase(comparison).text);
    if (compared == 0) {
        printf("no ratio\n");
        return;
    }
    printf("geometric mean %s of %.0f", ratio_cell(number_member(comparison, "geometric_mean")).text,
           compared);
    if (compared < (double)cases)
        printf(" out of %zu", cases);
    if (unchecked > 0)
        printf(" (%.0f unchecked)", unchecked);
    printf(", worst %s (%s)\n", ratio_cell(number_member(worst, "ratio")).text, case_phrase(worst).text);
}

void print_comparisons(const json_t *document, const char *const headings[2])
{
    const json_t *comparisons = json_object_get(document, "comparisons");
    size_t k;
    const json_t *item;
    json_array_foreach(comparisons, k, item)
        print_cases(item, headings);
    json_array_foreach(json_object_get(document, "missing"), k, item)
        printf("missing: %s: %s\n", member(item, "implementation").text, member(item, "reason").text);
    json_array_foreach(json_object_get(document, "not_comparable"), k, item)
        printf("not comparable: %s with %s: %s\n", member(item, "workload").text,
               member(item, "implementation").text, member(item, "reason").text);
    json_array_foreach(comparisons, k, item)
        print_summary(item);
}
