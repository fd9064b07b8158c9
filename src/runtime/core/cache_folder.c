#include "runtime/core/cache_folder.h"

#include "runtime/core/integers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    DISK_BLOCK = 4096,
    STALE_SECONDS = 3600,       /* after which the writer of a partial file is taken to have died */
    SURVEY_SECONDS = 24 * 3600, /* for which the ledger is believed */
    LEDGER_WAIT_SECONDS = 5,
    LONGEST_PAUSE_MICROSECONDS = 100000, /* each try of each rank is a request to an NFS server */
};

/* ---- Opening ---- */

static bool find_parent(char path[PATH_MAX])
{
    const char *chosen = secure_getenv("PITH_CACHE_DIR");
    if (chosen && *chosen)
        return snprintf(path, PATH_MAX, "%s/", chosen) < PATH_MAX;

    /* XDG's specification says to ignore a relative path. */
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const bool has_caches = caches && *caches == '/';
    const char *root = has_caches ? caches : secure_getenv("HOME");
    if (!root || *root != '/')
        return false;
    /* Under sudo that may be a user's home, where root's folders would lock that user out. */
    struct stat facts;
    if (geteuid() == 0 && stat(root, &facts) == 0 && facts.st_uid != 0)
        return false;
    return snprintf(path, PATH_MAX, "%s%s/pith/", root, has_caches ? "" : "/.cache") < PATH_MAX;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

/* The checks are of the descriptor, so nothing can be swapped in after them. What an access control list
 * grants shows in the group's bits. */
static int keep_if_private(int file, mode_t type, struct stat *facts)
{
    if (file < 0 || (fstat(file, facts) == 0 && (facts->st_mode & S_IFMT) == type &&
                     facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH))))
        return file;
    close(file);
    return -1;
}

/* Each user has a folder within the one that the environment names, which may therefore be shared. */
int pith_cache_open_folder(void)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    char parent[PATH_MAX], path[PATH_MAX + 32];
    if (!find_parent(parent))
        return -1;
    snprintf(path, sizeof path, "%skernels-%u", parent, geteuid());
    int folder = open(path, flags);
    if (folder < 0 && errno == ENOENT) {
        make_folders(path);
        folder = open(path, flags);
    }
    struct stat facts;
    return keep_if_private(folder, S_IFDIR, &facts);
}

int pith_cache_open_file(int folder, const char *name, int flags, struct stat *facts)
{
    const int file = openat(folder, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return keep_if_private(file, S_IFREG, facts);
}

int pith_cache_open_ledger(int folder)
{
    struct stat facts;
    return pith_cache_open_file(folder, "ledger", O_RDWR | O_CREAT, &facts);
}

/* ---- Locks. They belong to the descriptor, so they also keep one process's threads apart. ---- */

static int set_lock(int ledger, short type, uint64_t byte)
{
    return fcntl(ledger, F_OFD_SETLK, &(struct flock){.l_type = type, .l_start = (off_t)byte, .l_len = 1});
}

bool pith_cache_try_lock(int ledger, uint64_t byte)
{
    return set_lock(ledger, F_WRLCK, byte) == 0 || (errno != EAGAIN && errno != EACCES);
}

void pith_cache_unlock(int ledger, uint64_t byte)
{
    set_lock(ledger, F_UNLCK, byte);
}

bool pith_cache_pause(int64_t *microseconds_so_far, int most_seconds)
{
    if (*microseconds_so_far >= most_seconds * 1000000L)
        return false;
    const int64_t pause = pith_smaller(1000 + *microseconds_so_far / 16, LONGEST_PAUSE_MICROSECONDS);
    usleep((useconds_t)pause);
    *microseconds_so_far += pause;
    return true;
}

/* ---- The limit ---- */

typedef struct {
    char name[PITH_CACHE_NAME_DIGITS + sizeof PITH_CACHE_PARTIAL];
    int64_t bytes;
    struct timespec used;
} own_file;

typedef struct {
    own_file *files;
    size_t count, room;
    int64_t bytes;
} survey;

static bool is_named(const char *name, const char *ending)
{
    return strspn(name, "0123456789abcdef") == PITH_CACHE_NAME_DIGITS &&
           strcmp(name + PITH_CACHE_NAME_DIGITS, ending) == 0;
}

/* Lists the file if it is Pith's, or removes it if it was abandoned. False for lack of memory. */
static bool survey_file(int folder, const char *name, survey *found)
{
    const bool is_partial = is_named(name, PITH_CACHE_PARTIAL);
    struct stat facts;
    if (!(is_partial || is_named(name, PITH_CACHE_ENTRY)) ||
        fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode) ||
        facts.st_uid != geteuid())
        return true;
    if (is_partial && time(NULL) - facts.st_mtime > STALE_SECONDS && unlinkat(folder, name, 0) == 0)
        return true;
    if (found->count == found->room) {
        found->room = 2 * found->room + 256;
        own_file *more = reallocarray(found->files, found->room, sizeof *more);
        if (!more)
            return false;
        found->files = more;
    }
    own_file *file = &found->files[found->count++];
    *file = (own_file){.bytes = pith_align(facts.st_size, DISK_BLOCK), .used = facts.st_mtim};
    memcpy(file->name, name, strlen(name));
    found->bytes += file->bytes;
    return true;
}

static bool survey_folder(int folder, survey *found)
{
    const int copy = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = copy < 0 ? NULL : fdopendir(copy);
    bool whole = listing != NULL;
    for (const struct dirent *each; whole && (each = readdir(listing));)
        whole = survey_file(folder, each->d_name, found);
    if (listing)
        closedir(listing);
    else if (copy >= 0)
        close(copy);
    return whole;
}

static int earlier_used(const void *a, const void *b)
{
    const struct timespec x = ((const own_file *)a)->used, y = ((const own_file *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec ? -1 : 1) : (int)(x.tv_nsec - y.tv_nsec);
}

/* Leaves at most `room` bytes. It frees a quarter more than it must, so that it seldom has to list the
 * folder. Returns what is left, or -1. */
static int64_t trim(int folder, int64_t room)
{
    survey found = {0};
    const bool whole = survey_folder(folder, &found);
    if (whole && found.files && found.bytes > room) {
        qsort(found.files, found.count, sizeof *found.files, earlier_used);
        for (size_t k = 0; k < found.count && found.bytes > room - room / 4; ++k)
            if (unlinkat(folder, found.files[k].name, 0) == 0 || errno == ENOENT)
                found.bytes -= found.files[k].bytes;
    }
    free(found.files);
    return whole && found.bytes <= room ? found.bytes : -1;
}

/* A file is counted before it is written, so a writer that is killed leaves the total too high, never too
 * low. Whatever else has happened to the folder, the next survey corrects. */
static bool enter_in_ledger(int folder, int ledger, int64_t bytes, int64_t limit)
{
    struct {
        int64_t bytes, surveyed;
    } total;
    const int64_t now = time(NULL);
    if (pread(ledger, &total, sizeof total, 0) != sizeof total || total.bytes < 0 ||
        total.bytes > limit - bytes || total.surveyed < now - SURVEY_SECONDS ||
        total.surveyed > now + SURVEY_SECONDS) {
        total.bytes = trim(folder, limit - bytes);
        total.surveyed = now;
    }
    if (total.bytes < 0)
        return false;
    total.bytes += bytes;
    return pwrite(ledger, &total, sizeof total, 0) == sizeof total;
}

/* The lock is kept until the file is there, or another's survey would leave it out of the total. On NFS,
 * taking the lock is also what brings another node's total here. */
bool pith_cache_make_room(int folder, int ledger, int64_t bytes, int64_t limit)
{
    const int64_t on_disk = pith_align(bytes, DISK_BLOCK);
    if (on_disk > limit)
        return false;
    for (int64_t waited = 0; !pith_cache_try_lock(ledger, 0);)
        if (!pith_cache_pause(&waited, LEDGER_WAIT_SECONDS))
            return false;
    const bool entered = enter_in_ledger(folder, ledger, on_disk, limit);
    if (!entered)
        pith_cache_end_writing(ledger);
    return entered;
}

void pith_cache_end_writing(int ledger)
{
    pith_cache_unlock(ledger, 0);
}
