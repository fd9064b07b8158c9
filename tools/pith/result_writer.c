#include "result_writer.h"

#include "harness/csv.h"
#include "harness/result_json.h"
#include "support/claims.h"
#include "support/document.h"
#include "support/pending_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static json_t *results_of(const result_writer *w)
{
    return json_object_get(w->members, "results");
}

/* Skips the paths that are NULL. */
static outcome write_files(const result_writer *w, const char *json_path, const char *csv_path, bool complete)
{
    PITH_SCOPED(output_set) set = {.count = RESULT_FILES};
    PITH_TRY(ALLOCATE(set.files, set.count));
    if (json_path)
        PITH_TRY(output_open(&set.files[JSON_FILE], json_path));
    if (csv_path)
        PITH_TRY(output_open(&set.files[CSV_FILE], csv_path));
    json_object_set_new(w->members, "complete", json_boolean(complete));
    if (json_path)
        PITH_TRY(output_json(&set.files[JSON_FILE], document_of(json_incref(w->members))));
    if (csv_path)
        write_csv(set.files[CSV_FILE].stream, results_of(w));
    return output_commit(set.files, set.count);
}

/* Ends an incomplete run: serves the streams, and adds to the cause where the results are. */
static void leave_results(const result_writer *w)
{
    if (w->kept)
        set_cause("%s; the finished results are in '%s'", last_cause(), w->kept);
    if (json_array_size(results_of(w)))
        write_files(w, w->interim[JSON_FILE] ? NULL : w->paths[JSON_FILE],
                    w->interim[CSV_FILE] ? NULL : w->paths[CSV_FILE], false);
}

static void *watch_signals(void *context)
{
    result_writer *w = context;
    int number = 0;
    sigwait(&w->signals, &number);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_sigmask(SIG_UNBLOCK, &w->signals, NULL); /* a second signal need not wait */
    pthread_mutex_lock(&w->lock);
    if (!w->finished) {
        set_cause("interrupted");
        leave_results(w);
        fprintf(stderr, "%spith: %s\n", isatty(STDERR_FILENO) ? "\n" : "", last_cause());
    }
    raise(number);
    return NULL;
}

static outcome start_watcher(result_writer *w)
{
    w->signals = interrupting_signals();
    pthread_sigmask(SIG_BLOCK, &w->signals, NULL);
    int error = pthread_create(&w->watcher, NULL, watch_signals, w);
    w->watched = !error;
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

outcome result_writer_open(result_writer *w, const char *json_path, const char *csv_path)
{
    *w = (result_writer){.paths = {json_path, csv_path}, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int k = 0; k < RESULT_FILES; k++)
        w->interim[k] = w->paths[k] ? interim_name(w->paths[k]) : NULL;
    outcome status = json_path || csv_path ? start_watcher(w) : DONE;
    pthread_mutex_lock(&w->lock);
    w->members = json_pack("{sb so s[] s[] s[]}", "complete", false, "machine", machine_json(), "limits",
                           "results", "skipped");
    pthread_mutex_unlock(&w->lock);
    return w->members ? status : OUT_OF_MEMORY();
}

outcome result_writer_claim(const result_writer *w)
{
    static const char *const writers[] = {[JSON_FILE] = "--json", [CSV_FILE] = "--csv"};
    for (int k = 0; k < RESULT_FILES; k++) {
        PITH_TRY(claim_output(writers[k], w->paths[k]));
        if (w->interim[k] && strcmp(w->interim[k], w->paths[k]) != 0)
            PITH_TRY(claim_path(writers[k], w->interim[k]));
    }
    return DONE;
}

outcome result_writer_add(result_writer *w, const char *key, json_t *entry)
{
    pthread_mutex_lock(&w->lock);
    outcome status = json_array_append(json_object_get(w->members, key), entry) ? OUT_OF_MEMORY() : DONE;
    /* If this write fails the run goes on: the last one may yet succeed, and reports it if not. */
    if (json_array_size(results_of(w)) && !write_files(w, w->interim[JSON_FILE], w->interim[CSV_FILE], false))
        w->kept = w->interim[JSON_FILE] ? w->interim[JSON_FILE] : w->interim[CSV_FILE];
    pthread_mutex_unlock(&w->lock);
    return status;
}

outcome result_writer_close(result_writer *w, outcome status)
{
    pthread_mutex_lock(&w->lock);
    if (status)
        leave_results(w);
    else
        status = write_files(w, w->paths[JSON_FILE], w->paths[CSV_FILE], true);
    for (int k = 0; k < RESULT_FILES; k++) {
        if (!status && w->interim[k] && strcmp(w->interim[k], w->paths[k]) != 0)
            unlink(w->interim[k]);
        free(w->interim[k]);
    }
    w->finished = true;
    pthread_mutex_unlock(&w->lock);
    if (w->watched) {
        pthread_cancel(w->watcher);
        pthread_join(w->watcher, NULL);
        pthread_sigmask(SIG_UNBLOCK, &w->signals, NULL);
    }
    json_decref(w->members);
    return status;
}
