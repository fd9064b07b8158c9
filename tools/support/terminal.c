#include "support/terminal.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool progress_shown;

static bool takes_escapes(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && !strcmp(kind, "dumb"));
}

void print_coloured(colour shade, int width, const char *text)
{
    const char *no_colour = getenv("NO_COLOR");
    if (takes_escapes(STDOUT_FILENO) && !(no_colour && *no_colour))
        printf("\033[%dm%-*s\033[0m", (int)shade, width, text);
    else
        printf("%-*s", width, text);
}

void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void show_progress(const char *format, ...)
{
    if (!takes_escapes(STDERR_FILENO))
        return;
    clear_progress();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    progress_shown = true;
}
