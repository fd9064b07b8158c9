/* Stands in for <assert.h> on devices, where nothing may abort. */
#define static_assert _Static_assert
#define assert(condition) _Static_assert(0, "a kernel asserts with PITH_ASSERT")
