#include <pith/kernel.h>

/* Bit 7 of each byte says whether it is a letter. Setting bit 5 makes a capital its small letter, and seven
 * bits plus a bias carry into the eighth, no further. */
static inline uint64_t letter_flags(uint64_t bytes)
{
    const uint64_t each = 0x0101010101010101U;
    const uint64_t small = (bytes | 0x20 * each) & 0x7F * each;
    return (small + (0x80 - 'a') * each) & ~(small + (0x7F - 'z') * each) & ~bytes & 0x80 * each;
}

/* The product's top byte is the sum of the bytes. */
static inline int32_t count_flags(uint64_t flags)
{
    return (int32_t)((((uint32_t)flags >> 7) + (uint32_t)(flags >> 39)) * 0x01010101U >> 24);
}

/* The words that start in each eight bytes of the text, which are little-endian. */
PITH_REDUCE(wordcount_octets, i, (SUM, int32_t, count), (IN, uint64_t, text))
{
    const uint64_t letters = letter_flags(text[i]);
    const uint64_t before = i > 0 ? text[i - 1] >> 56 : 0;
    *count += count_flags(letters & ~(letters << 8 | letter_flags(before)));
}

PITH_REDUCE(wordcount_bytes, i, (SUM, int32_t, count), (IN, uint8_t, text))
{
    *count += letter_flags(text[i]) && !(i > 0 && letter_flags(text[i - 1]));
}
