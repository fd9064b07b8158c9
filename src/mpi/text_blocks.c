#include "mpi/text_blocks.h"

#include "mpi/partition.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEP_BYTES = 4096 };

/* ---- Every rank reads ---- */

/* Whether every rank sees the plain file that rank 0 does, and has opened it. */
static bool open_everywhere(pith_text_blocks *s, const pith_file_facts *file)
{
    struct stat own;
    const bool regular = stat(file->path, &own) == 0 && S_ISREG(own.st_mode);
    int64_t facts[3] = {-1};
    if (s->rank == 0 && regular) {
        facts[0] = file->data_offset;
        facts[1] = own.st_size;
        facts[2] = own.st_mtime;
    }
    MPI_Bcast(facts, 3, MPI_INT64_T, 0, s->comm);
    s->next = facts[0];
    s->end = facts[1];
    const int descriptor = s->next > 0 && regular && own.st_size == facts[1] && own.st_mtime == facts[2]
                               ? open(file->path, O_RDONLY | O_CLOEXEC)
                               : -1;
    int everywhere = descriptor >= 0;
    MPI_Allreduce(MPI_IN_PLACE, &everywhere, 1, MPI_INT, MPI_LAND, s->comm);
    if (everywhere)
        s->descriptor = descriptor;
    else if (descriptor >= 0)
        close(descriptor);
    return everywhere;
}

/* Appends up to `bytes` more of the file, whose byte `origin` starts the buffer. Returns the new end. */
static char *read_more(pith_text_blocks *s, pith_index origin, char *end, pith_index bytes)
{
    const char *const goal = s->buffer + pith_smaller(end - s->buffer + bytes, s->end - origin);
    while (end < goal) {
        const ssize_t got = pread(s->descriptor, end, (size_t)(goal - end), origin + (end - s->buffer));
        if (got > 0) {
            end += got;
        } else if (got == 0 || errno != EINTR) {
            snprintf(s->own.failure, sizeof s->own.failure, "%s",
                     got < 0 ? strerror(errno) : "the file shrank while it was read");
            break;
        }
    }
    return end;
}

/* Reads on to the end of the line that starts at `line`. Returns that end, or `line` after a failure. */
static char *finish_line(pith_text_blocks *s, pith_index origin, char *line, char *end)
{
    for (char *searched = line; !*s->own.failure;
         searched = end, end = read_more(s, origin, end, STEP_BYTES)) {
        char *newline = memchr(searched, '\n', (size_t)(end - searched));
        if (newline)
            return newline + 1;
        if (origin + (end - s->buffer) == s->end) {
            *end = '\n';
            return end + 1;
        }
        if (end - line >= PITH_TEXT_BLOCK_BYTES)
            snprintf(s->own.failure, sizeof s->own.failure, "the line is longer than %d bytes",
                     PITH_TEXT_BLOCK_BYTES - 1);
        if (*s->own.failure)
            break;
    }
    return line;
}

/* A line belongs to the block in which it starts, so reading begins one byte earlier. */
static pith_lines read_block(pith_text_blocks *s)
{
    const pith_index origin = s->next + s->rank * s->block_bytes - 1;
    const pith_index bytes = pith_smaller(s->block_bytes, s->end - 1 - origin);
    s->next += s->ranks * s->block_bytes;
    s->ended = s->next >= s->end;
    char *end = bytes > 0 ? read_more(s, origin, s->buffer, bytes) : s->buffer;
    const char *first = memchr(s->buffer, '\n', (size_t)(end - s->buffer));
    if (!first)
        return (pith_lines){s->buffer, s->buffer};
    end = finish_line(s, origin, (char *)memrchr(first, '\n', (size_t)(end - first)) + 1, end);
    return (pith_lines){first + 1, end};
}

/* ---- Rank 0 reads ---- */

/* A failure goes to the rank whose block it cut short, and to all after it, where it counts for nothing. */
static pith_lines scatter_blocks(pith_text_blocks *s)
{
    int bytes;
    if (s->rank == 0) {
        s->own = pith_bridge.block_reading->next_block(s->reader);
        bytes = (int)(s->own.lines.end - s->own.lines.begin);
        memcpy(s->buffer, s->own.lines.begin, (size_t)bytes);
        for (int r = 1; r < s->ranks; ++r) {
            const pith_text_block block = pith_bridge.block_reading->next_block(s->reader);
            MPI_Send(block.failure, sizeof block.failure, MPI_CHAR, r, PITH_TAG_TEXT, s->comm);
            MPI_Send(block.lines.begin, (int)(block.lines.end - block.lines.begin), MPI_CHAR, r,
                     PITH_TAG_TEXT, s->comm);
        }
    } else {
        MPI_Status receipt;
        MPI_Recv(s->own.failure, sizeof s->own.failure, MPI_CHAR, 0, PITH_TAG_TEXT, s->comm,
                 MPI_STATUS_IGNORE);
        MPI_Recv(s->buffer, PITH_TEXT_BLOCK_BYTES, MPI_CHAR, 0, PITH_TAG_TEXT, s->comm, &receipt);
        MPI_Get_count(&receipt, MPI_CHAR, &bytes);
    }
    int ended = bytes == 0;
    MPI_Allreduce(MPI_IN_PLACE, &ended, 1, MPI_INT, MPI_LOR, s->comm);
    s->ended = ended;
    return (pith_lines){s->buffer, s->buffer + bytes};
}

/* ---- Either way ---- */

pith_status pith_text_blocks_begin(pith_text_blocks *s, const pith_file_facts *file, pith_index most_bytes)
{
    MPI_Comm_rank(s->comm, &s->rank);
    MPI_Comm_size(s->comm, &s->ranks);
    MPI_Allreduce(MPI_IN_PLACE, &most_bytes, 1, MPI_INT64_T, MPI_MIN, s->comm);
    if (open_everywhere(s, file))
        s->block_bytes = pith_larger(pith_smaller(most_bytes, pith_ceil_div(s->end - s->next, s->ranks)), 1);
    s->buffer = malloc((size_t)s->block_bytes + PITH_TEXT_BLOCK_BYTES + STEP_BYTES + 1);
    return pith_agreed(s->comm, s->buffer ? PITH_OK : pith_out_of_memory());
}

void pith_text_blocks_next(pith_text_blocks *s)
{
    const pith_lines lines = s->descriptor >= 0 ? read_block(s) : scatter_blocks(s);
    s->own.lines = lines;
}

void pith_text_blocks_drop(pith_text_blocks *s)
{
    if (s->descriptor >= 0)
        close(s->descriptor);
    free(s->buffer);
}
