/* Colour and progress, which appear only on a terminal. */
#ifndef PITH_SUPPORT_TERMINAL_H
#define PITH_SUPPORT_TERMINAL_H

typedef enum colour { BOLD = 1, RED = 31, GREEN = 32, YELLOW = 33 } colour;

/* Prints `text` on standard output, padded to `width`; in colour unless NO_COLOR is set. */
void print_coloured(colour shade, int width, const char *text);

/* One line on standard error, which the next call replaces. Clear it before printing anything else. */
__attribute__((format(printf, 1, 2))) void show_progress(const char *format, ...);
void clear_progress(void);

#endif
