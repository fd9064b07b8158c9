#include "result_writer.h"

#include "support/document.h"
#include "support/claims.h"
#include "support/pending_files.h"
#include "harness/result_json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static json_t *results_of(const journal *j)
{
    return json_object_get(j->members, "results");
}

/* Skips the paths that are NULL. */
static outcome write_files(const journal *j, const char *json_path, const char *csv_path, bool complete)
{
    output_file files[JOURNAL_FILES] = {0};
    outcome status = json_path ? output_open(&files[JSON_FILE], json_path) : DONE;
    if (!status && csv_path)
        status = output_open(&files[CSV_FILE], csv_path);
    if (!status && json_path) {
        json_object_set_new(j->members, "complete", json_boolean(complete));
        status = output_json(&files[JSON_FILE], document_of(json_incref(j->members)));
    }
    if (!status && csv_path)
        write_csv(files[CSV_FILE].stream, results_of(j));
    return output_close(files, JOURNAL_FILES, status);
}

/* Ends an incomplete run: serves the streams, and adds to the cause where the results are. */
static void leave_results(const journal *j)
{
    if (j->kept)
        set_cause("%s; the finished results are in '%s'", last_cause(), j->kept);
    if (json_array_size(results_of(j)))
        write_files(j, j->interim[JSON_FILE] ? NULL : j->paths[JSON_FILE],
                    j->interim[CSV_FILE] ? NULL : j->paths[CSV_FILE], false);
}

static void *watch_signals(void *context)
{
    journal *j = context;
    int number = 0;
    sigwait(&j->signals, &number);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_sigmask(SIG_UNBLOCK, &j->signals, NULL); /* a second signal need not wait */
    pthread_mutex_lock(&j->lock);
    if (!j->finished) {
        set_cause("interrupted");
        leave_results(j);
        fprintf(stderr, "%spith: %s\n", isatty(STDERR_FILENO) ? "\n" : "", last_cause());
    }
    raise(number);
    return NULL;
}

static outcome start_watcher(journal *j)
{
    j->signals = interrupting_signals();
    pthread_sigmask(SIG_BLOCK, &j->signals, NULL);
    int error = pthread_create(&j->watcher, NULL, watch_signals, j);
    j->watched = !error;
    return error ? FAILURE("cannot start a thread: %s", strerror(error)) : DONE;
}

static char *interim_name(const char *path)
{
    struct stat old;
    bool exists = !stat(path, &old);
    char *name;
    if (is_standard_output(path) || pith_is_stream(path) ||
        asprintf(&name, "%s%s", path, exists && old.st_size ? ".partial" : "") < 0)
        return NULL;
    return name;
}

outcome journal_open(journal *j, const char *json_path, const char *csv_path)
{
    *j = (journal){.paths = {json_path, csv_path}, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int k = 0; k < JOURNAL_FILES; k++)
        j->interim[k] = j->paths[k] ? interim_name(j->paths[k]) : NULL;
    outcome status = json_path || csv_path ? start_watcher(j) : DONE;
    pthread_mutex_lock(&j->lock);
    j->members = json_pack("{sb so s[] s[] s[]}", "complete", false, "machine", machine_json(), "limits",
                           "results", "skipped");
    pthread_mutex_unlock(&j->lock);
    return j->members ? status : FAILURE("out of memory");
}

outcome journal_claim(const journal *j)
{
    static const char *const writers[] = {[JSON_FILE] = "--json", [CSV_FILE] = "--csv"};
    for (int k = 0; k < JOURNAL_FILES; k++) {
        const bool stands_in = j->interim[k] && strcmp(j->interim[k], j->paths[k]) != 0;
        if (claim_output(writers[k], j->paths[k]) || (stands_in && claim_path(writers[k], j->interim[k])))
            return REFUSED;
    }
    return DONE;
}

outcome journal_add(journal *j, const char *key, json_t *entry)
{
    pthread_mutex_lock(&j->lock);
    outcome status =
        json_array_append(json_object_get(j->members, key), entry) ? FAILURE("out of memory") : DONE;
    /* If this write fails the run goes on: the last one may yet succeed, and reports it if not. */
    if (json_array_size(results_of(j)) && !write_files(j, j->interim[JSON_FILE], j->interim[CSV_FILE], false))
        j->kept = j->interim[JSON_FILE] ? j->interim[JSON_FILE] : j->interim[CSV_FILE];
    pthread_mutex_unlock(&j->lock);
    return status;
}

outcome journal_close(journal *j, outcome status)
{
    pthread_mutex_lock(&j->lock);
    if (status)
        leave_results(j);
    else
        status = write_files(j, j->paths[JSON_FILE], j->paths[CSV_FILE], true);
    for (int k = 0; k < JOURNAL_FILES; k++) {
        if (!status && j->interim[k] && strcmp(j->interim[k], j->paths[k]) != 0)
            unlink(j->interim[k]);
        free(j->interim[k]);
    }
    j->finished = true;
    pthread_mutex_unlock(&j->lock);
    if (j->watched) {
        pthread_cancel(j->watcher);
        pthread_join(j->watcher, NULL);
        pthread_sigmask(SIG_UNBLOCK, &j->signals, NULL);
    }
    json_decref(j->members);
    return status;
}
