#include "mpi/text_blocks.h"

#include "mpi/partition.h"
#include "runtime/core/integers.h"
#include "sparse/io/decimal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEP_BYTES = 4096 };

/* ---- Every rank reads ---- */

/* Whether every rank sees the plain file that rank 0 does, and has opened it. */
static bool open_everywhere(pith_shares *s)
{
    struct stat own;
    const bool regular = stat(s->path, &own) == 0 && S_ISREG(own.st_mode);
    int64_t facts[3] = {-1};
    if (s->rank == 0 && regular) {
        facts[0] = pith_text_offset(&s->text, s->rest.begin);
        facts[1] = own.st_size;
        facts[2] = own.st_mtime;
    }
    MPI_Bcast(facts, 3, MPI_INT64_T, 0, s->comm);
    s->next = facts[0];
    s->end = facts[1];
    const int descriptor = s->next > 0 && regular && own.st_size == facts[1] && own.st_mtime == facts[2]
                               ? open(s->path, O_RDONLY | O_CLOEXEC)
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
static char *read_more(pith_shares *s, pith_index origin, char *end, pith_index bytes)
{
    const char *const goal = s->buffer + pith_smaller(end - s->buffer + bytes, s->end - origin);
    while (end < goal) {
        const ssize_t got = pread(s->descriptor, end, (size_t)(goal - end), origin + (end - s->buffer));
        if (got > 0) {
            end += got;
        } else if (got == 0 || errno != EINTR) {
            snprintf(s->text.failure, sizeof s->text.failure, "%s",
                     got < 0 ? strerror(errno) : "the file shrank while it was read");
            break;
        }
    }
    return end;
}

/* Reads on to the end of the line that starts at `line`. Returns that end, or `line` after a failure. */
static char *finish_line(pith_shares *s, pith_index origin, char *line, char *end)
{
    for (char *searched = line; !*s->text.failure;
         searched = end, end = read_more(s, origin, end, STEP_BYTES)) {
        char *newline = memchr(searched, '\n', (size_t)(end - searched));
        if (newline)
            return newline + 1;
        if (origin + (end - s->buffer) == s->end) {
            *end = '\n';
            return end + 1;
        }
        if (end - line >= PITH_TEXT_BLOCK_BYTES)
            snprintf(s->text.failure, sizeof s->text.failure, "the line is longer than %d bytes",
                     PITH_TEXT_BLOCK_BYTES - 1);
        if (*s->text.failure)
            break;
    }
    return line;
}

/* A line belongs to the share in which it starts, so reading begins one byte earlier. */
static pith_lines read_share(pith_shares *s)
{
    const pith_index origin = s->next + s->rank * s->share_bytes - 1;
    const pith_index bytes = pith_smaller(s->share_bytes, s->end - 1 - origin);
    s->next += s->ranks * s->share_bytes;
    s->ended = s->next >= s->end;
    char *end = bytes > 0 ? read_more(s, origin, s->buffer, bytes) : s->buffer;
    const char *first = memchr(s->buffer, '\n', (size_t)(end - s->buffer));
    if (!first)
        return (pith_lines){s->buffer, s->buffer};
    end = finish_line(s, origin, (char *)memrchr(first, '\n', (size_t)(end - first)) + 1, end);
    memset(end, 0, PITH_DECIMAL_LOOKAHEAD);
    return (pith_lines){first + 1, end};
}

/* ---- Rank 0 reads ---- */

/* What precedes a block. */
typedef struct {
    char failure[sizeof((pith_text){0}.failure)];
    int bytes;
} notice;

static pith_lines take_block(pith_shares *s, notice *about)
{
    const pith_lines block = s->rest.begin < s->rest.end ? s->rest : pith_text_next(&s->text);
    s->rest.begin = s->rest.end;
    *about = (notice){.bytes = (int)(block.end - block.begin)};
    memcpy(about->failure, s->text.failure, sizeof about->failure);
    return block;
}

/* A failure goes to the rank whose block it cut short, and to all after it, where it counts for nothing. */
static pith_lines deal_share(pith_shares *s)
{
    notice own, other;
    if (s->rank == 0) {
        const pith_lines first = take_block(s, &own);
        memcpy(s->buffer, first.begin, (size_t)own.bytes);
        for (int r = 1; r < s->ranks; ++r) {
            const pith_lines block = take_block(s, &other);
            MPI_Send(&other, sizeof other, MPI_BYTE, r, PITH_TAG_TEXT, s->comm);
            MPI_Send(block.begin, other.bytes, MPI_BYTE, r, PITH_TAG_TEXT, s->comm);
        }
    } else {
        MPI_Recv(&own, sizeof own, MPI_BYTE, 0, PITH_TAG_TEXT, s->comm, MPI_STATUS_IGNORE);
        MPI_Recv(s->buffer, own.bytes, MPI_BYTE, 0, PITH_TAG_TEXT, s->comm, MPI_STATUS_IGNORE);
    }
    int ended = own.bytes == 0;
    MPI_Allreduce(MPI_IN_PLACE, &ended, 1, MPI_INT, MPI_LOR, s->comm);
    s->ended = ended;
    memcpy(s->text.failure, own.failure, sizeof own.failure);
    memset(s->buffer + own.bytes, 0, PITH_DECIMAL_LOOKAHEAD);
    return (pith_lines){s->buffer, s->buffer + own.bytes};
}

/* ---- Either way ---- */

pith_status pith_shares_begin(pith_shares *shares, pith_index most_bytes)
{
    MPI_Bcast(shares->path, sizeof shares->path, MPI_CHAR, 0, shares->comm);
    MPI_Allreduce(MPI_IN_PLACE, &most_bytes, 1, MPI_INT64_T, MPI_MIN, shares->comm);
    shares->text.path = shares->path;
    if (open_everywhere(shares))
        shares->share_bytes = pith_larger(
            pith_smaller(most_bytes, pith_ceil_div(shares->end - shares->next, shares->ranks)), 1);
    shares->buffer =
        malloc((size_t)shares->share_bytes + PITH_TEXT_BLOCK_BYTES + STEP_BYTES + 1 + PITH_DECIMAL_LOOKAHEAD);
    return pith_agreed(shares->comm, shares->buffer ? PITH_OK : pith_out_of_memory());
}

pith_lines pith_shares_next(pith_shares *shares)
{
    return shares->descriptor >= 0 ? read_share(shares) : deal_share(shares);
}

void pith_shares_close(pith_shares *shares)
{
    pith_text_close(&shares->text);
    if (shares->descriptor >= 0)
        close(shares->descriptor);
    free(shares->buffer);
}
