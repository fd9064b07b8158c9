/* Memory and messages for a program that runs once: nothing is freed before it ends, and an error ends it. */
#ifndef PITH_TOOLS_KERNELS_SUPPORT_H
#define PITH_TOOLS_KERNELS_SUPPORT_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_REJECTED = 1, EXIT_USAGE = 2, EXIT_UNAVAILABLE = 3 };

_Noreturn void quit(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* An array that holds `count` elements, with room for one more. */
void *extend(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* A list is a struct of `all` and `count`, which starts as zero. */
#define LIST(T)       \
    struct {          \
        T *all;       \
        size_t count; \
    }
#define APPEND(list, ...)                                                \
    do {                                                                 \
        __typeof__(*(list).all) appended_[] = {__VA_ARGS__};             \
        (list).all = extend((list).all, (list).count, sizeof appended_); \
        (list).all[(list).count++] = appended_[0];                       \
    } while (0)
#define EACH(item, list) \
    for (__typeof__(*(list).all) *item = (list).all; item && item < (list).all + (list).count; ++item)
/* The same for a list that a call gives. */
#define EACH_OF(item, call)                                                                                 \
    for (__typeof__(call) item##_list = call, *item##_once = &item##_list; item##_once; item##_once = NULL) \
        EACH(item, item##_list)

#define NEW(T, ...) ((T *)memcpy(allocate(1, sizeof(T)), &(T){__VA_ARGS__}, sizeof(T)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef LIST(const char *) words;

bool starts_with(const char *word, const char *beginning);

/* `choices` are separated by single spaces. */
bool is_among(const char *word, const char *choices);

char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Text collected with stdio. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} text;

FILE *text_begin(text *collected);
char *text_end(text *collected);

/* Replaces the file only once all of `contents` is written. */
void write_file(const char *path, const char *contents);

/* Between these two, SIGINT, SIGTERM and SIGHUP wait, so that they leave no partial file behind. */
sigset_t hold_interruptions(void);
void allow_interruptions(const sigset_t *before);

#endif
