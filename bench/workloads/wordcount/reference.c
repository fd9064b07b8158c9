#include "workloads/catalog.h"

void wordcount_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const uint8_t *text = input(p, "text");
    bool is_letter[UINT8_MAX + 1];
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        is_letter[byte] = (byte >= 65 && byte <= 90) || (byte >= 97 && byte <= 122);
    int64_t words = 0;
    bool in_word = false;
    for (pith_index i = 0; i < n; i++) {
        words += is_letter[text[i]] > in_word;
        in_word = is_letter[text[i]];
    }
    expect_equal(found, output(p, "count"), 0, words);
}
