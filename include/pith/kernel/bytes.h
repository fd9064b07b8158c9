/* Words as bytes. */
#ifndef PITH_KERNEL_BYTES_H
#define PITH_KERNEL_BYTES_H

PITH_FUNCTION uint32_t pith_byte_of_(uint32_t low, uint32_t high, uint32_t digit)
{
    return (digit & 4 ? high : low) >> (digit & 3) * 8 & 0xFF;
}

/* One instruction on an NVIDIA GPU. */
PITH_FUNCTION uint32_t pith_pick_bytes(uint32_t low, uint32_t high, uint32_t digits)
{
    uint32_t word = pith_byte_of_(low, high, digits) | pith_byte_of_(low, high, digits >> 4) << 8 |
                    pith_byte_of_(low, high, digits >> 8) << 16 |
                    pith_byte_of_(low, high, digits >> 12) << 24;
    /* clang-format off */
#if defined(PITH_TARGET_CUDA_)
    word = __byte_perm(low, high, digits & 0x7777);
#elif defined(PITH_TARGET_OPENCL_)
    pith_k_ptx_(("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(digits & 0x7777)));
#endif
    /* clang-format on */
    return word;
}

#endif
