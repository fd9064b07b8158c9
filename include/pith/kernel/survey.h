/* The kernel language as pith-kernels reads it. Its patterns, loops and functions for several types are no
 * macros here, since the parser knows them. A function without a body is one that each target's headers
 * define. */
#ifndef PITH_KERNEL_SURVEY_H
#define PITH_KERNEL_SURVEY_H

#include <pith/pith.h>

#define PITH_FUNCTION static inline
#define PITH_CONSTANT static const
#define PITH_GLOBAL
#define PITH_SCRATCH
#define PITH_UNUSED_
#define PITH_OVERLOADED_ PITH_FUNCTION
#define PITH_OVERLOAD_(name) PITH_PASTE_(PITH_TYPED(name), _)
#define PITH_COPY_BYTES_ __builtin_memcpy
#define PITH_ROUNDED_ pith_rounded_

#define PITH_ASSERT(condition) pith_assert_(condition, #condition)
#define PITH_AT(view, ...) pith_at_(view, view##_layout_, #view, __VA_ARGS__)
#define PITH_VIEWS(name, ...)            \
    PITH_VIEWS_SEEN_(name, __VA_ARGS__); \
    pith_views_(name, __VA_ARGS__)
#define pith_vector_stream(team, to, from, count) \
    PITH_VECTOR_STREAM_(team, pith_streamed_, count)(to)[pith_streamed_] = (from)[pith_streamed_]

#ifdef __CHAR_UNSIGNED__
enum { pith_char_is_unsigned_ };
#endif
#ifdef PITH_SHORT_ENUMS_
enum { pith_enums_are_short_ };
#endif

/* Its insides differ between targets. */
typedef struct pith_team {
    pith_index insides_[8];
} pith_team;

pith_index pith_league_rank(pith_team team);
pith_index pith_league_size(pith_team team);
int pith_team_rank(pith_team team);
int pith_team_size(pith_team team);
int pith_vector_rank(pith_team team);
int pith_vector_length(pith_team team);
void pith_team_barrier(pith_team team);
void pith_vector_barrier(pith_team team);
uint32_t pith_vector_ballot(pith_team team, bool condition);
uint32_t pith_vector_match(pith_team team, uint32_t value, int bits);

double pith_rsqrt(double x);
float pith_rsqrtf(float x);
float pith_fast_divf(float x, float y);
float pith_fast_sqrtf(float x);
float pith_fast_expf(float x);
float pith_fast_sinf(float x);
float pith_fast_cosf(float x);

int pith_popcount32(uint32_t x);
int pith_popcount64(uint64_t x);
int pith_clz32(uint32_t x);
int pith_clz64(uint64_t x);
uint32_t pith_mulhi32(uint32_t a, uint32_t b);
uint64_t pith_mulhi64(uint64_t a, uint64_t b);
uint32_t pith_pick_bytes(uint32_t low, uint32_t high, uint32_t digits);

#include <pith/kernel/c_library.h>

#endif
