/* A peer that is a program of its own, which takes its turns as a module does.
 *
 * It is given the case's name and a folder, which holds the task's arrays as raw files under their own names.
 * When it is ready it prints a line. It then answers each line of its input with a number of seconds:
 * "run" does one repetition and times it, and "save" writes the latest answer into the folder. It ends with
 * its input. */
#ifndef BENCH_PEERS_SPARSE_PROCESS_H
#define BENCH_PEERS_SPARSE_PROCESS_H

#include "peer.h"

/* `program` is the start of a shell command, in which $PEER_HOME is the folder of this module. */

/* Runs `program version`, which prints that and ends. */
const char *process_identify(const char *program, peer_setup *setup);

/* Starts `program CASE FOLDER arguments`, with those of the task's arrays that `inputs` lists up to a NULL.
 */
const char *process_start(task *t, const char *program, const char *name, const char *arguments,
                          const char *const *inputs);

/* These two suit a routine. */
const char *process_run(task *t);
void process_release(task *t);

#endif
