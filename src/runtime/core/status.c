#include "runtime/core/status.h"

#include <pith/detail/abi.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[PITH_MESSAGE_BYTES];

const char *pith_error_message(void)
{
    return message;
}

const char *pith_status_name(pith_status status)
{
    switch (status) {
    case PITH_OK:
        return "PITH_OK";
    case PITH_ERROR_ARGUMENT:
        return "PITH_ERROR_ARGUMENT";
    case PITH_ERROR_MEMORY:
        return "PITH_ERROR_MEMORY";
    case PITH_ERROR_UNAVAILABLE:
        return "PITH_ERROR_UNAVAILABLE";
    case PITH_ERROR_COMPILE:
        return "PITH_ERROR_COMPILE";
    case PITH_ERROR_KERNEL:
        return "PITH_ERROR_KERNEL";
    case PITH_ERROR_DEVICE:
        return "PITH_ERROR_DEVICE";
    case PITH_ERROR_FILE:
        return "PITH_ERROR_FILE";
    case PITH_ERROR_CONVERGENCE:
        return "PITH_ERROR_CONVERGENCE";
    }
    return NULL;
}

const char *pith_version(void)
{
    return PITH_VERSION;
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

void pith_add_context(const char *format, ...)
{
    char context[PITH_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    pith_set_message("%s: %s", context, message);
}

pith_status pith_refuse_for_binding_(const char *cause)
{
    return pith_refuse("%s", cause);
}
