/* Elements of any type move as unsigned integers, the widest that they are aligned for. */
#ifndef PITH_ALGORITHMS_WORDS_H
#define PITH_ALGORITHMS_WORDS_H

#include <pith/view.h>

static inline pith_type pith_word_of(pith_index alignment)
{
    return alignment >= 8 ? PITH_U64 : alignment == 4 ? PITH_U32 : alignment == 2 ? PITH_U16 : PITH_U8;
}

/* The instance of a generic kernel for one of those. */
#define PITH_FOR_WORD(type, name)      \
    ((type) == PITH_U64   ? name##_u64 \
     : (type) == PITH_U32 ? name##_u32 \
     : (type) == PITH_U16 ? name##_u16 \
                          : name##_u8)

#endif
