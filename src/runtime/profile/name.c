#include "runtime/profile/name.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the character that starts here; 0 if it is malformed or a control character. */
static size_t printable_bytes(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return text[0] >= ' ' && text[0] < 0x7F;
    const size_t bytes = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t code = text[0] & (0x7FU >> bytes);
    for (size_t k = 1; k < bytes; ++k) {
        if ((text[k] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[k] & 0x3FU);
    }
    const int is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[bytes] && code <= 0x10FFFF && !is_surrogate ? bytes : 0;
}

pith_name pith_name_of(const char *text)
{
    static const char cut[] = "...";
    enum { ESCAPE_BYTES = 4 }; /* and the most in a character */
    pith_name name;
    size_t used = 0;
    while (*text && used + ESCAPE_BYTES + sizeof cut <= sizeof name.text) {
        const size_t bytes = printable_bytes((const unsigned char *)text);
        if (bytes)
            memcpy(name.text + used, text, bytes);
        else
            snprintf(name.text + used, ESCAPE_BYTES + 1, "<%02x>", (unsigned char)*text);
        used += bytes ? bytes : ESCAPE_BYTES;
        text += bytes ? bytes : 1;
    }
    snprintf(name.text + used, sizeof cut, "%s", *text ? cut : "");
    return name;
}
