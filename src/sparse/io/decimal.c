/* Nearly every number is settled by one 64-bit product with a tabulated power of ten. The few that fall too
 * near the midpoint of two floats to tell, or outside the normal range, go to the C library. */
#include "sparse/io/decimal.h"

#include "runtime/core/status.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { MAX_POWER = 330, EXACT_DIGITS = 19, HUGE_EXPONENT = 100000 };

/* About significand * 2^exponent, where the significand's top bit is set. */
typedef struct {
    uint64_t significand;
    int exponent;
} binary;

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
    bool cut; /* there were more digits than these */
} decimal;

static binary powers_of_ten[2 * MAX_POWER + 1];
static locale_t plain_locale;

/* Carrying 120 bits leaves each entry wrong by little more than its own truncation. */
static void tabulate_powers(int step)
{
    wide value = (wide)1 << 119;
    int exponent = -119;
    for (int power = 0; abs(power) <= MAX_POWER; power += step) {
        powers_of_ten[MAX_POWER + power] = (binary){(uint64_t)(value >> 56), exponent + 56};
        value = step > 0 ? value * 10 : (value << 4) / 10;
        for (exponent -= step > 0 ? 0 : 4; value >> 120; ++exponent)
            value >>= 1;
    }
}

static void prepare_once(void)
{
    tabulate_powers(1);
    tabulate_powers(-1);
    plain_locale = newlocale(LC_ALL_MASK, "C", NULL);
}

pith_status pith_decimal_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
    return plain_locale ? PITH_OK : pith_out_of_memory();
}

/* ---- Reading ---- */

/* Appends a run of digits to *digits, which may wrap around. */
static inline const char *read_digits(const char *text, uint64_t *digits)
{
    for (; pith_is_digit(*text); ++text)
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    return text;
}

/* The same for a run that is likely to be long. The four digits of a step are weighed independently, so only
 * one product in four waits for the one before. */
static inline const char *read_fraction(const char *text, uint64_t *digits)
{
    for (;
         pith_is_digit(text[0]) && pith_is_digit(text[1]) && pith_is_digit(text[2]) && pith_is_digit(text[3]);
         text += 4)
        *digits = *digits * 10000 +
                  (uint64_t)(text[0] * 1000 + text[1] * 100 + text[2] * 10 + text[3] - '0' * 1111);
    return read_digits(text, digits);
}

/* For digits that may not fit in 64 bits: keeps the leading significant ones. */
static void keep_leading_digits(const char *text, const char *end, decimal *number)
{
    number->digits = 0;
    for (int kept = 0; text < end; ++text) {
        if (*text == '.')
            continue;
        if (kept < EXACT_DIGITS) {
            number->digits = number->digits * 10 + (uint64_t)(*text - '0');
            kept += number->digits != 0;
        } else {
            number->exponent += 1;
            number->cut = true;
        }
    }
}

/* Fortran writes D or Q for E, and drops the letter before an exponent of three digits. */
static inline const char *read_exponent(const char *text, bool after_point, int *exponent)
{
    const int letter = *text | 0x20;
    const bool lettered = letter == 'e' || letter == 'd' || letter == 'q';
    const char *sign = text + lettered, *first = sign + (*sign == '-' || *sign == '+'), *end = first;
    int value = 0;
    for (; pith_is_digit(*end); ++end)
        value = value < HUGE_EXPONENT ? value * 10 + (*end - '0') : value;
    if (lettered ? end == first : !after_point || end - first != 3)
        return text;
    *exponent = *sign == '-' ? -value : value;
    return end;
}

/* False if the product cannot decide the rounding. */
static inline bool round_quickly(decimal number, bool single, double *value)
{
    if (abs(number.exponent) > MAX_POWER)
        return false;
    const binary power = powers_of_ten[MAX_POWER + number.exponent];
    const int zeros = __builtin_clzl(number.digits);
    const uint64_t product = (uint64_t)((wide)(number.digits << zeros) * power.significand >> 64);
    const int top = 62 + (int)(product >> 63), exponent = top + 64 - zeros + power.exponent;
    if (single ? exponent < FLT_MIN_EXP - 1 || exponent >= FLT_MAX_EXP - 1
               : exponent < DBL_MIN_EXP - 1 || exponent >= DBL_MAX_EXP - 1)
        return false;

    /* The truth exceeds the product by under 3 of its units, and by under 19 more if digits were cut. */
    const int precision = single ? FLT_MANT_DIG : DBL_MANT_DIG, spare = top + 1 - precision;
    const uint64_t midpoint = (uint64_t)1 << (spare - 1), rest = product & (2 * midpoint - 1);
    if (midpoint - rest <= (number.cut ? 22U : 3U))
        return false;
    const uint64_t significand = ((product >> spare) + (rest > midpoint)) << (DBL_MANT_DIG - precision);
    const uint64_t bits = ((uint64_t)(exponent + DBL_MAX_EXP - 2) << (DBL_MANT_DIG - 1)) + significand;
    memcpy(value, &bits, sizeof bits);
    return true;
}

__attribute__((noinline)) static double round_slowly(const char *digits, int length, int exponent,
                                                     bool single)
{
    char text[PITH_DECIMAL_MAX_READ + 16];
    snprintf(text, sizeof text, "%.*se%d", length, digits, exponent);
    return single ? strtof_l(text, NULL, plain_locale) : strtod_l(text, NULL, plain_locale);
}

static const char *read_word(const char *text, double *value)
{
    *value = pith_starts_with(text, "nan") ? NAN : INFINITY;
    if (pith_starts_with(text, "infinity"))
        return text + strlen("infinity");
    return pith_starts_with(text, "inf") || pith_starts_with(text, "nan") ? text + 3 : NULL;
}

static inline const char *read_magnitude(const char *text, bool single, double *value)
{
    decimal number = {0};
    const char *point = read_digits(text, &number.digits);
    const bool has_point = *point == '.';
    const char *last = has_point ? read_fraction(point + 1, &number.digits) : point;
    const long digits = last - text - has_point;
    if (digits == 0)
        return read_word(text, value);
    if (last - text > PITH_DECIMAL_MAX_READ)
        return NULL;
    if (digits > EXACT_DIGITS)
        keep_leading_digits(text, last, &number);

    int exponent = 0;
    const char *end = read_exponent(last, has_point, &exponent);
    number.exponent += exponent - (int)(last - point - has_point);
    if (number.digits == 0)
        *value = 0;
    else if (!round_quickly(number, single, value))
        *value = round_slowly(text, (int)(last - text), exponent, single);
    return end;
}

const char *pith_decimal_read(const char *text, bool single, double *value)
{
    const bool negative = *text == '-';
    double magnitude = 0;
    const char *end = read_magnitude(text + (negative | (*text == '+')), single, &magnitude);
    *value = copysign(magnitude, 0.5 - negative); /* a branch on the sign would be guessed wrongly */
    return end;
}

/* ---- Writing ---- */

char *pith_decimal_write_whole(char *text, uint64_t whole)
{
    char *end = text + 1;
    for (uint64_t rest = whole; rest >= 10; rest /= 10)
        ++end;
    for (char *at = end; at > text; whole /= 10)
        *--at = (char)('0' + whole % 10);
    return end;
}

/* Tries first the digits that any decimal survives with, so that 0.1 stays 0.1. */
char *pith_decimal_write(char *text, double value, bool single)
{
    if (fabs(value) < 1e15 && value == trunc(value)) {
        *text = '-';
        return pith_decimal_write_whole(text + (signbit(value) != 0), (uint64_t)fabs(value));
    }
    char digits[PITH_DECIMAL_MAX_WRITTEN] = {0};
    const locale_t previous = uselocale(plain_locale);
    double back;
    int length = snprintf(digits, sizeof digits, "%.*g", single ? FLT_DIG : DBL_DIG, value);
    if (!pith_decimal_read(digits, single, &back) || back != value)
        length = snprintf(digits, sizeof digits, "%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    uselocale(previous);
    return mempcpy(text, digits, (size_t)length);
}
