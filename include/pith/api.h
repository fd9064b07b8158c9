/* The version, and the linkage of what the library exports. */
#ifndef PITH_API_H
#define PITH_API_H

#define PITH_VERSION "0.1.0"

/* A name that ends in an underscore belongs to Pith's headers and may change in any release. */
#ifdef __cplusplus
#define PITH_API extern "C" __attribute__((visibility("default")))
#define PITH_LITERAL_(type) type
#else
#define PITH_API __attribute__((visibility("default")))
#define PITH_LITERAL_(type) (type)
#endif

#endif
