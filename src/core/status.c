#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[PITH_MESSAGE_BYTES];

const char *pith_error_message(void)
{
    return message;
}

void pith_set_message(const char *format, ...)
{
    char fresh[PITH_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh, sizeof fresh, format, arguments);
    va_end(arguments);
    memcpy(message, fresh, strlen(fresh) + 1);
}
