#include "core/cache.h"

#include "core/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 1 << 28, CLAIM_TRIES = 12000, CLAIM_PAUSE_MICROSECONDS = 5000 };

/* An entry is the binary after a checksum, which the key seeds so that a renamed entry fails it too. */
static uint64_t checksum(pith_cache_key key, pith_binary binary)
{
    return XXH3_64bits_withSeed(binary.bytes, binary.size, key.high ^ key.low);
}

pith_cache_key pith_cache_key_of(const char *const *texts)
{
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    for (; *texts; ++texts)
        XXH3_128bits_update(&state, *texts, strlen(*texts) + 1);
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (pith_cache_key){hash.high64, hash.low64};
}

static bool file_path(const char *name, char path[PATH_MAX])
{
    static const char *const places[][2] = {
        {"PITH_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/pith"}, {"HOME", "/.cache/pith"}};
    for (size_t k = 0; k < sizeof places / sizeof *places; ++k) {
        const char *root = secure_getenv(places[k][0]);
        if (root && *root)
            return snprintf(path, PATH_MAX, "%s%s/%s", root, places[k][1], name) < PATH_MAX;
    }
    return false;
}

static bool entry_path(pith_cache_key key, const char *suffix, char path[PATH_MAX])
{
    char name[48];
    snprintf(name, sizeof name, "%016lx%016lx%s", key.high, key.low, suffix);
    return file_path(name, path);
}

bool pith_cache_load(pith_cache_key key, pith_binary *binary)
{
    char path[PATH_MAX];
    const int file = entry_path(key, "", path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    uint64_t sum;
    struct stat facts;
    pith_binary read = {0};
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
        !(facts.st_mode & (S_IWGRP | S_IWOTH)) && facts.st_size > (off_t)sizeof sum &&
        facts.st_size < MAX_ENTRY_BYTES) {
        read.size = (size_t)facts.st_size - sizeof sum;
        read.bytes = malloc(read.size);
    }
    const struct iovec parts[] = {{&sum, sizeof sum}, {read.bytes, read.size}};
    const bool whole = read.bytes && readv(file, parts, 2) == facts.st_size && sum == checksum(key, read);
    close(file);
    if (whole)
        *binary = read;
    else
        free(read.bytes);
    return whole;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* Renaming a finished file means that a reader sees all of an entry or none, whoever else is writing it. */
void pith_cache_store(pith_cache_key key, pith_binary binary)
{
    char path[PATH_MAX], partial[PATH_MAX];
    if (!entry_path(key, "", path) || !entry_path(key, ".XXXXXX", partial))
        return;
    make_parents(path);
    const int file = mkostemp(partial, O_CLOEXEC);
    if (file < 0)
        return;
    uint64_t sum = checksum(key, binary);
    const struct iovec parts[] = {{&sum, sizeof sum}, {binary.bytes, binary.size}};
    const bool written = writev(file, parts, 2) == (ssize_t)(sizeof sum + binary.size);
    if (close(file) != 0 || !written || rename(partial, path) != 0)
        unlink(partial);
}

/* A claim is a lock on one byte of an empty file, at an offset that the key gives. */
int pith_cache_claim(pith_cache_key key)
{
    char path[PATH_MAX];
    if (!file_path(".claims", path))
        return -1;
    make_parents(path);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
    const struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key.low >> 2), .l_len = 1};
    for (int k = 0; file >= 0 && k < CLAIM_TRIES && fcntl(file, F_OFD_SETLK, &byte) != 0 && errno == EAGAIN;
         ++k)
        usleep(CLAIM_PAUSE_MICROSECONDS);
    return file;
}

void pith_cache_release(int claim)
{
    if (claim >= 0)
        close(claim);
}
