/* Numbers, characters and strings. */
#include "parse/parser.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static node *read_real(const token *at)
{
    char *suffix;
    const long double wide = strtold(text_of(at), &suffix);
    if (is_among(suffix, "f F f32 F32"))
        return NODE(CONSTANT, at, &float_type, .value.real = strtof(text_of(at), NULL));
    if (!*suffix || is_among(suffix, "f64 F64"))
        return NODE(CONSTANT, at, &double_type, .value.real = strtod(text_of(at), NULL));
    if (!is_among(suffix, "l L"))
        reject(at, "kernels cannot use the number %s: write a float or a double", text_of(at));
    return NODE(CONSTANT, at, &long_double_type, .value.real = wide);
}

static node *read_number(const token *at)
{
    const char *digits = text_of(at);
    const bool is_hexadecimal = strncasecmp(digits, "0x", 2) == 0,
               is_binary = strncasecmp(digits, "0b", 2) == 0;
    if (strpbrk(digits, is_hexadecimal ? ".pP" : ".eE"))
        return read_real(at);
    char *suffix;
    errno = 0;
    const uint64_t bits = is_binary ? strtoull(digits + 2, &suffix, 2) : strtoull(digits, &suffix, 0);
    if (errno || suffix[strspn(suffix, "uUlL")])
        reject(at, "%s is not an integer of 64 bits", digits);
    const bool says_unsigned = strpbrk(suffix, "uU"), may_be_unsigned = says_unsigned || *digits == '0';
    const bool is_long = strpbrk(suffix, "lL") || bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    return constant_of(at,
                       NEW(type, INTEGER, is_long ? 8 : 4,
                           .is_unsigned = says_unsigned || bits > (is_long ? INT64_MAX : INT32_MAX),
                           .is_twin = strcasestr(suffix, "ll") != NULL),
                       bits);
}

/* Writes the bytes between the quotes. */
static void put_contents(FILE *out, const token *literal)
{
    static const char escapes[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    const char *at = text_of(literal) + (starts_with(text_of(literal), "u8") ? 2 : 0),
               *end = at + strlen(at) - 1;
    if (!strchr("\"'", *at))
        reject(literal, "kernels cannot use wide characters: write the number");
    if (at == end || *end != *at)
        reject(literal, "this %c is never closed", *at);
    for (++at; at < end;) {
        if (*at++ != '\\') {
            fputc(at[-1], out);
        } else if (*at == 'u' || *at == 'U') {
            reject(literal, "kernels cannot use \\%c: write the character itself", *at);
        } else if (*at == 'x' || (*at >= '0' && *at <= '7')) {
            const int base = *at == 'x' ? 16 : 8;
            at += base == 16;
            const size_t most = strspn(at, base == 16 ? "0123456789abcdefABCDEF" : "01234567");
            const int length = base == 8 && most > 3 ? 3 : (int)most;
            fputc((int)(strtoul(formatted("%.*s", length, at), NULL, base) & 0xFF), out);
            at += length;
        } else {
            fputc(strchr(escapes, *at) ? meanings[strchr(escapes, *at) - escapes] : *at, out);
            ++at;
        }
    }
}

node *read_literal(void)
{
    const token *first = parser.at++;
    if (first->kind == NUMBER)
        return read_number(first);
    text bytes;
    put_contents(text_begin(&bytes), first);
    for (; first->kind == STRING && parser.at->kind == STRING; ++parser.at)
        put_contents(bytes.stream, parser.at);
    const char *contents = text_end(&bytes);
    if (first->kind == STRING)
        return NODE(TEXT, first, array_of(character_type(), (long)bytes.size + 1), new_region(IN_TABLES, 0),
                    .text = contents);

    uint64_t bits = 0;
    for (size_t k = 0; k < bytes.size; ++k)
        bits = bits << 8 | (unsigned char)contents[k];
    node *whole = constant_of(first, &size_type, bits);
    return cast(bytes.size == 1 ? cast(whole, character_type()) : whole, &int_type);
}
