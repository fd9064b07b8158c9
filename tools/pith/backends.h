/* The devices that --backend and --threads ask for. */
#ifndef PITH_COMMAND_BACKENDS_H
#define PITH_COMMAND_BACKENDS_H

#include "support/command.h"

#include <jansson.h>
#include <pith/device.h>

enum { MAX_DEVICES = 64 };

typedef struct device_set {
    pith_device *devices[MAX_DEVICES];
    int count;
    bool sweeps_threads; /* openmp is there once for each of several thread counts */
    json_t *absent;      /* {"backend", "reason"} for each that `all` passed over */
} device_set;

/* What to open when there is no --backend. */
typedef enum default_devices { THE_DEFAULT_DEVICE, EVERY_DEVICE } default_devices;

/* --backend is a list of names, where `all` is the first device of each back end present. Naming one that
 * is absent is a refusal. Drop the set whatever the outcome. */
outcome open_devices(const arguments *given, default_devices otherwise, device_set *set);
void device_set_drop(device_set *set);

/* Prints a line for each device, and one for each absent back end with `absent_word` and the reason. */
void print_devices(const device_set *set, const char *absent_word);

#endif
