/* The version, and the linkage of what the library exports. */
#ifndef PITH_API_H
#define PITH_API_H

/* The version of these headers. */
#define PITH_VERSION "2.0.0"
#define PITH_VERSION_MAJOR 2
#define PITH_VERSION_MINOR 0
#define PITH_VERSION_PATCH 0

/* Marks a function that the library exports. */
#ifdef __cplusplus
#define PITH_API extern "C" __attribute__((visibility("default")))
#define PITH_LITERAL_(type) type
#else
#define PITH_API __attribute__((visibility("default")))
#define PITH_LITERAL_(type) (type)
#endif

/* The PITH_VERSION of the library in use, which may be later than the one that the program was built with. */
PITH_API const char *pith_version(void);

#endif
