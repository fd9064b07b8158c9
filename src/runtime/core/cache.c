#include "runtime/core/cache.h"

#include "runtime/core/cache_folder.h"
#include "runtime/core/hash.h"
#include "runtime/core/machine.h"
#include "runtime/core/replacement.h"
#include "runtime/core/signals.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_MIB = 1024,
    MOST_MIB = 1 << 30,
    MAX_ENTRY_BYTES = 1 << 28,
    CLAIM_WAIT_SECONDS = 60,
    TOUCH_SECONDS = 3600, /* how closely an entry's time follows its use, so that most hits write nothing */
};

typedef struct {
    char text[PITH_CACHE_NAME_DIGITS + sizeof PITH_CACHE_PARTIAL];
} file_name;

static file_name name_of(uint64_t high, uint64_t low, const char *ending)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%016lx%016lx%s", high, low, ending);
    return name;
}

static file_name entry_name(const pith_cache_slot *slot)
{
    return name_of(slot->key[0], slot->key[1], PITH_CACHE_ENTRY);
}

/* Never the first, whose lock guards the ledger's contents. */
static uint64_t claimed_byte(const pith_cache_slot *slot)
{
    return slot->key[1] >> 2 | 1;
}

/* An entry is the binary after a checksum, which the key seeds so that a renamed entry fails it too. */
static uint64_t checksum(const pith_cache_slot *slot, pith_binary binary)
{
    return XXH3_64bits_withSeed(binary.bytes, binary.size, slot->key[0] ^ slot->key[1]);
}

static pith_status read_limit(int64_t *bytes)
{
    const char *text = secure_getenv("PITH_CACHE_MAX_MIB");
    char *end;
    int64_t mebibytes = DEFAULT_MIB;
    if (text && *text) {
        mebibytes = strtol(text, &end, 10);
        if (!isdigit((unsigned char)*text) || *end || mebibytes > MOST_MIB)
            return pith_refuse("PITH_CACHE_MAX_MIB must be a whole number from 0 to %d, not '%s'", MOST_MIB,
                               text);
    }
    *bytes = mebibytes << 20;
    return PITH_OK;
}

pith_status pith_cache_open(const char *const *texts, pith_cache_slot *slot)
{
    int64_t limit;
    PITH_TRY(read_limit(&limit));
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    for (; *texts; ++texts)
        XXH3_128bits_update(&state, *texts, strlen(*texts) + 1);
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    *slot =
        (pith_cache_slot){{hash.high64, hash.low64}, limit, limit > 0 ? pith_cache_open_folder() : -1, -1};
    return PITH_OK;
}

static bool read_entry(const pith_cache_slot *slot, pith_binary *binary)
{
    struct stat facts;
    const int file = pith_cache_open_file(slot->folder, entry_name(slot).text, O_RDONLY, &facts);
    if (file < 0)
        return false;
    uint64_t sum;
    pith_binary read = {0};
    if (facts.st_size > (off_t)sizeof sum && facts.st_size <= MAX_ENTRY_BYTES) {
        read.size = (size_t)facts.st_size - sizeof sum;
        read.bytes = malloc(read.size);
    }
    const struct iovec parts[] = {{&sum, sizeof sum}, {read.bytes, read.size}};
    const bool whole = read.bytes && readv(file, parts, 2) == facts.st_size && sum == checksum(slot, read);
    if (whole && time(NULL) - facts.st_mtime > TOUCH_SECONDS)
        futimens(file, NULL);
    close(file);
    if (whole)
        *binary = read;
    else
        free(read.bytes);
    return whole;
}

bool pith_cache_can_store(pith_cache_slot *slot)
{
    if (slot->ledger < 0 && slot->folder >= 0)
        slot->ledger = pith_cache_open_ledger(slot->folder);
    return slot->ledger >= 0;
}

/* Those who wait watch for the entry too, so that they need not take the claim one after another. */
bool pith_cache_load(pith_cache_slot *slot, pith_binary *binary)
{
    if (slot->folder < 0)
        return false;
    for (int64_t waited = 0; !read_entry(slot, binary);) {
        if (!pith_cache_can_store(slot))
            return false;
        if (pith_cache_try_lock(slot->ledger, claimed_byte(slot)))
            return read_entry(slot, binary);
        if (!pith_cache_pause(&waited, CLAIM_WAIT_SECONDS))
            return false;
    }
    return true;
}

/* A reader sees all of an entry or none, whoever else is writing it. What a crash of the machine tears, the
 * checksum finds. */
static void write_entry(const pith_cache_slot *slot, pith_binary binary)
{
    const file_name partial =
        name_of(slot->key[0] ^ (uint64_t)getpid(), (uint64_t)pith_nanoseconds(), PITH_CACHE_PARTIAL);
    pith_replacement file;
    if (!pith_replacement_open_at(&file, slot->folder, entry_name(slot).text, partial.text,
                                  S_IRUSR | S_IWUSR))
        return;
    uint64_t sum = checksum(slot, binary);
    const struct iovec parts[] = {{&sum, sizeof sum}, {binary.bytes, binary.size}};
    if (writev(file.descriptor, parts, 2) == (ssize_t)(sizeof sum + binary.size))
        pith_replacement_commit(&file);
    else
        pith_replacement_discard(&file);
}

void pith_cache_store(pith_cache_slot *slot, pith_binary binary)
{
    const int64_t bytes = (int64_t)(sizeof(uint64_t) + binary.size);
    if (bytes > MAX_ENTRY_BYTES || !pith_cache_can_store(slot))
        return;
    const sigset_t held = pith_hold_write_signals();
    if (pith_cache_make_room(slot->folder, slot->ledger, bytes, slot->limit)) {
        write_entry(slot, binary);
        pith_cache_end_writing(slot->ledger);
    }
    pith_drop_write_signals(&held);
}

/* Closing alone would leave the claim with any child that was forked meanwhile. */
void pith_cache_close(const pith_cache_slot *slot)
{
    if (slot->ledger >= 0) {
        pith_cache_unlock(slot->ledger, claimed_byte(slot));
        close(slot->ledger);
    }
    if (slot->folder >= 0)
        close(slot->folder);
}
