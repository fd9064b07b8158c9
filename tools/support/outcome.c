#include "support/outcome.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char cause[8192]; /* room for the longest path and a sentence about it */

void set_cause(const char *format, ...)
{
    char text[sizeof cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    memcpy(cause, text, strlen(text) + 1);
}

const char *last_cause(void)
{
    return cause;
}

outcome outcome_of(pith_status status)
{
    if (!status)
        return DONE;
    set_cause("%s", pith_error_message());
    return status == PITH_ERROR_MEMORY ? REFUSED : FAILED;
}

outcome outcome_of_input(pith_status status)
{
    const outcome usual = outcome_of(status);
    return status == PITH_ERROR_ARGUMENT || status == PITH_ERROR_FILE ? REFUSED : usual;
}
