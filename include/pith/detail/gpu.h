/* What every generated CUDA or OpenCL unit begins with.
 *
 * For each kernel, the unit defines the macros that host.h lists and includes gpu_kernel.h. Here
 * PITH_K_PARAMETERS_ are the buffers, and PITH_K_PACKED_ the fields of one struct with everything else. */
#ifndef PITH_DETAIL_GPU_H
#define PITH_DETAIL_GPU_H

#include <pith/detail/grid.h>
#include <pith/detail/order.h>
#include <pith/kernel.h>

#include <pith/detail/gpu_stage.h>
#include <pith/detail/interior.h>
#include <pith/detail/outer.h>

#define PITH_BODY_ PITH_K_(_step_)
#define PITH_BUFFER_(T, name) ((PITH_GLOBAL T *)PITH_MOVED_((PITH_GLOBAL char *)name, pith_packed.name))
#define PITH_PIECE_(T, name) ((PITH_SCRATCH T *)(pith_scratch + pith_packed.name))

/* NVIDIA's compiler reads an argument with loads of its type's width, even a packed field that they then
 * fault on. It cannot put together bytes whose origin is hidden from it. */
#define PITH_COPY_PACKED_(to, from, bytes)           \
    PITH_UNROLL                                      \
    for (int pith_b = 0; pith_b < (bytes); ++pith_b) \
    ((uint8_t *)(to))[pith_b] = (uint8_t)pith_hidden_(((const uint8_t *)(from))[pith_b])

/* Values that a compiler would get wrong if it knew them; print/expressions.c in the build step says how. */
PITH_FUNCTION uint32_t pith_unnarrowed_(uint32_t word)
{
    PITH_HIDE_("+r", word);
    return word;
}

PITH_FUNCTION float pith_zero_f32_(void)
{
    float zero = 0;
    PITH_HIDE_("+f", zero);
    return zero;
}

PITH_FUNCTION double pith_zero_f64_(void)
{
    double zero = 0;
    PITH_HIDE_("+d", zero);
    return zero;
}

#define PITH_NEGATIVE_ZERO_ pith_f32_from_bits(pith_hidden_(1U << 31))

#define PITH_SLOTS_(name, threads) PITH_SHARED_ uint32_t name[2 * (threads)]

#define PITH_HAS_PARCELS_ (sizeof(PITH_VALUE_) > 8 && sizeof(PITH_VALUE_) <= 64)
#define PITH_PARCELS_(name) PITH_SHARED_ PITH_VALUE_ name[PITH_HAS_PARCELS_ ? PITH_CHUNK_LANES_ : 1]

#define PITH_SIGNATURE_ \
    const PITH_K_(_packed_) pith_packed, PITH_GLOBAL uint32_t *pith_fault_ PITH_K_PARAMETERS_
#define PITH_PARTIALS_ ((PITH_GLOBAL PITH_VALUE_ *)(pith_fault_ + PITH_PARTIALS_OFFSET_ / 4))

#define PITH_STORE_FIELD_(mode, T, field) *PITH_BUFFER_(T, field) = PITH_FINISH_(mode, T, pith_value.field);
#define PITH_STORE_RESULT_ PITH_K_REDUCERS_(PITH_STORE_FIELD_)

/* What the plan's functions ask of the variant. */
#define PITH_FIXED_SIZE_(k, value) \
    (pith_k_sizes_ >> k & 1 ? (pith_index)pith_k_size##k##_ : (pith_index)(value))
#define PITH_GATHERS_() (pith_k_copy_elements_ > 0)
#define PITH_HINT_UNROLL_ PITH_UNROLL
#define PITH_HINT_ONCE_ _Pragma("unroll 1")
#define PITH_HINT_FEW_ _Pragma("unroll 4")
#define PITH_LOADS_AHEAD_() pith_k_ahead_

/* A gang's tally has a bit for each row in which a mask is set, and above those one for each such lane. */
#define PITH_TALLY_(mask, row, lane) ((mask) ? 1 << (row) | 1 << (PITH_GPU_GANG_ + (lane)) : 0)
#define PITH_ACTIVE_ROW_(tally, row) pith_active_((tally) & ((1 << PITH_GPU_GANG_) - 1), (int)(row))
#define PITH_ACTIVE_LANE_(tally, lane) pith_active_((tally) >> PITH_GPU_GANG_, (int)(lane))

/* `own` if that bit is set, or else one that is. */
PITH_FUNCTION pith_index pith_active_(int bits, int own)
{
    return bits >> own & 1 ? own : (31 - pith_clz32((uint32_t)bits)) & (PITH_GPU_GANG_ - 1);
}

/* An index of a range. The mask changes nothing, but shows that 32 bits are enough, and that it is a
 * `multiple`. Adding to a known multiple becomes an `or`, which hides that two elements are neighbours;
 * subtracting does not. */
PITH_FUNCTION pith_index pith_index_at_(pith_index begin, pith_k_index_ offset, uint32_t multiple)
{
    const uint32_t lead = multiple > 1 ? multiple : 0;
    return sizeof offset == 4 ? (pith_index)(((uint32_t)begin + (uint32_t)offset + lead) &
                                             ((PITH_NARROW_END_ << (lead > 0)) - multiple)) -
                                    lead
                              : begin + offset;
}

/* This block's tile or chunk along a dimension. */
PITH_FUNCTION pith_index pith_unit_(pith_box_ box, int d)
{
    const int ahead = (int)pith_block_(2 - d) - (int)box.origin_[d];
    return (uint32_t)(ahead < 0 ? -ahead : ahead);
}

/* A term's place in a range of several dimensions. */
typedef struct pith_place_ {
    pith_index digit_[6];
} pith_place_;

/* Without tiles, only the last `rank` digits are ever more than zero. */
PITH_FUNCTION int pith_first_digit_(int rank)
{
    return pith_k_tiled_ ? 3 - rank : 6 - rank;
}

PITH_FUNCTION pith_place_ pith_place_of_(pith_index term, pith_digits_ digits, int rank)
{
    pith_place_ place;
    PITH_UNROLL
    for (int d = 5; d >= 0; --d) {
        const bool inner = d > pith_first_digit_(rank);
        const pith_index higher = inner ? term / digits.radix_[d] : 0;
        place.digit_[d] = term - higher * digits.radix_[d];
        term = higher;
    }
    return place;
}

/* The place PITH_CHUNK_LANES_ terms further on, found without dividing. */
PITH_FUNCTION pith_place_ pith_next_place_(pith_place_ place, pith_digits_ digits, int rank)
{
    pith_index carry = 0;
    PITH_UNROLL
    for (int d = 5; d >= 0; --d) {
        if (d >= pith_first_digit_(rank)) {
            const pith_index sum = place.digit_[d] + digits.step_[d] + carry;
            carry = d > pith_first_digit_(rank) && sum >= digits.radix_[d];
            place.digit_[d] = carry ? sum - digits.radix_[d] : sum;
        }
    }
    return place;
}

PITH_FUNCTION pith_index pith_coordinate_(pith_place_ place, pith_digits_ digits, int axis)
{
    return place.digit_[axis] * digits.radix_[3 + axis] + place.digit_[3 + axis];
}

/* Whether this block is the last of `blocks` to have stored its partial result. If so it sees theirs, and
 * the ticket is zero again. Thread 0 has done the storing. */
PITH_FUNCTION bool pith_arrives_last_(pith_group_ block, PITH_GLOBAL uint32_t *ticket, uint32_t blocks)
{
    uint32_t last = 0;
    if (block.rank_ == 0) {
        pith_device_fence_();
        last = pith_atomic_add(ticket, 1U) == blocks - 1;
        if (last) {
            *ticket = 0;
            pith_device_fence_();
        }
    }
    pith_fetch_(block, 0, block.size_, &last, 1);
    return last != 0;
}

/* ---- For gpu_look_back.h ---- */

typedef struct pith_tile_statuses_ {
    PITH_GLOBAL volatile uint64_t *statuses_;
    pith_index tiles_;
    uint32_t launch_;
} pith_tile_statuses_;

/* Blocks spend much of their time waiting, so each asks for the data of a later tile to keep the memory busy.
 * Much further ahead, and the cache drops it again before it is used. */
#define PITH_LOOK_BACK_AHEAD_ 48

PITH_FUNCTION void pith_fetch_tile_(pith_leads_ leads, pith_index tile)
{
    PITH_UNROLL
    for (int k = 0; k < PITH_LEADS_; ++k) {
#pragma unroll 1
        for (int done = 64 * pith_thread_(); done < (int)leads.tile_bytes_[k]; done += 64 * pith_k_threads_)
            pith_prefetch_line_((uint64_t)(leads.address_[k] + tile * leads.tile_bytes_[k] + done));
    }
}

/* Where a tile's term lies in its stage. A gap after each thread's run spreads the runs over the banks. */
#define PITH_STAGED_AT_(term) ((term) + (term) / (pith_k_tile_x_ ? pith_k_tile_x_ : 1))

/* Each level has room for half as many tile statuses as the one below. */
PITH_FUNCTION PITH_GLOBAL volatile uint64_t *pith_status_at_(pith_tile_statuses_ all, int level,
                                                             pith_index unit, int words)
{
    return all.statuses_ + (2 * (all.tiles_ - (all.tiles_ >> level)) + unit) * words;
}

#endif
