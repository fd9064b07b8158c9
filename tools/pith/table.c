#include "table.h"

#include "support/json_file.h"
#include "support/terminal.h"

#include <string.h>

#define NAME_COLUMNS "%-12s %-12s %-9s "
#define SPEED_COLUMNS "%9s %6s %7s %7s %9s %9s  %-8.8s  "
#define BRIEF_COLUMNS "%9s %7s %7s %.8s"
enum { VERDICT_WIDTH = 9 };

void print_table_heading(bool brief)
{
    phrase heading =
        phrase_of(NAME_COLUMNS "%-*s", "workload", "variant", "device", VERDICT_WIDTH, "verdict");
    if (brief)
        append(&heading, BRIEF_COLUMNS, "median", "GB/s", "Gop/s", "digest");
    else
        append(&heading, SPEED_COLUMNS "notes", "median", "spread", "GB/s", "Gop/s", "compile", "transfer",
               "digest");
    printf("\n");
    print_coloured(BOLD, 0, heading.text);
    printf("\n");
}

static const char *word(const json_t *object, const char *key)
{
    return text_member(object, key, "-");
}

static phrase time_cell(double seconds)
{
    return seconds > 0 ? seconds_phrase(seconds) : (phrase){"-"};
}

static phrase rate_cell(double amount, double seconds)
{
    if (amount <= 0 || seconds <= 0)
        return (phrase){"-"};
    double rate = amount / seconds * 1e-9;
    return phrase_of("%.*f", (rate < 10) + (rate < 100), rate);
}

static phrase notes_cell(json_t *entry, phrase notes, double median)
{
    phrase outputs = members_phrase(json_object_get(entry, "outputs"), NULL);
    if (*outputs.text)
        append_item(&notes, "; ", "%s", outputs.text);
    if (number_member(entry, "launches") > 0)
        append_item(&notes, "; ", "%s per launch",
                    seconds_phrase(median / number_member(entry, "launches")).text);
    if (json_is_true(json_object_get(entry, "fits_in_cache")))
        append_item(&notes, "; ", "fits in cache");
    return notes;
}

static void print_phases(const json_t *phases)
{
    size_t k;
    const json_t *timed;
    json_array_foreach(phases, k, timed) {
        double bytes = number_member(timed, "bytes");
        double seconds = number_member(timed, "seconds");
        printf(NAME_COLUMNS "%-*s%9s %6s %7s\n", "", word(timed, "name"), bytes_phrase(bytes).text,
               VERDICT_WIDTH, "", time_cell(seconds).text, "", rate_cell(bytes, seconds).text);
    }
}

void print_table_row(json_t *entry, phrase swept, bool brief)
{
    const char *grade = word(entry, "verdict");
    const json_t *seconds = json_object_get(entry, "seconds");
    printf(NAME_COLUMNS, word(entry, "workload"), word(json_object_get(entry, "params"), "variant"),
           word(entry, "device_name"));
    if (json_is_null(seconds)) {
        print_coloured(RED, VERDICT_WIDTH, grade);
        append_item(&swept, "; ", "%s", word(entry, "reason"));
        printf("%s\n", swept.text);
        return;
    }
    print_coloured(strcmp(grade, "PASS") ? YELLOW : GREEN, VERDICT_WIDTH, grade);

    const double median = number_member(seconds, "median");
    const phrase bandwidth = rate_cell(number_member(entry, "bytes"), median);
    const phrase arithmetic = rate_cell(number_member(entry, "operations"), median);
    if (brief) {
        printf(BRIEF_COLUMNS "%s%s\n", time_cell(median).text, bandwidth.text, arithmetic.text,
               word(entry, "digest"), *swept.text ? "  " : "", swept.text);
        return;
    }
    const json_t *setup = json_object_get(entry, "setup_seconds");
    phrase spread = phrase_of("%.0f%%", median > 0 ? 100 * (1 - number_member(seconds, "min") / median) : 0);
    printf(SPEED_COLUMNS "%s\n", time_cell(median).text, spread.text, bandwidth.text, arithmetic.text,
           time_cell(number_member(setup, "compile")).text, time_cell(number_member(setup, "transfer")).text,
           word(entry, "digest"), notes_cell(entry, swept, median).text);
    print_phases(json_object_get(entry, "phases"));
}

void print_limits(const json_t *entry)
{
    double units = number_member(entry, "compute_units");
    phrase device = phrase_of("%s", word(entry, "backend"));
    if (!strcmp(device.text, "openmp"))
        append(&device, ", %.0f thread%s", units, units == 1 ? "" : "s");
    printf("Measured limits of %s: %s GB/s, %s Gop/s in f32, %s Gop/s in f64\n", device.text,
           rate_cell(number_member(entry, "bytes_per_second"), 1).text,
           rate_cell(number_member(entry, "f32_per_second"), 1).text,
           rate_cell(number_member(entry, "f64_per_second"), 1).text);
}
