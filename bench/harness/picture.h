/* A problem's outputs as a PNG file. */
#ifndef HARNESS_PICTURE_H
#define HARNESS_PICTURE_H

#include "harness/problem.h"

/* Refuses a settled problem that has no picture, or one too large for libpng. */
outcome require_picture(const problem *p);

/* Takes a problem that passed require_picture and has run. The file is replaced only once it is complete. */
outcome save_picture(const problem *p, const char *path);

#endif
