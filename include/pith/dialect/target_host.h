/* The kernel language on a CPU: both in the generated unit, which defines PITH_TARGET_HOST_, and in any
 * file that includes a kernel file for its launchers. */
#ifndef PITH_DIALECT_TARGET_HOST_H
#define PITH_DIALECT_TARGET_HOST_H

#include <pith/pith.h>

#define PITH_ON_CPU 1
#define PITH_FUNCTION static inline __attribute__((always_inline, unused))
#define PITH_CONSTANT static const __attribute__((unused))
#define PITH_GLOBAL
#define PITH_SCRATCH
#define PITH_PLAIN_(pointer) (pointer)

#define PITH_LAUNCHER_(name, parameters) pith_status name parameters;

#ifdef PITH_TARGET_HOST_
#include <pith/dialect/host_math.h>
#include <pith/dialect/math_names.h>
#endif

#include <pith/dialect/cpu.h>

#endif
