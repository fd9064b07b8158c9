#include "report_folder.h"

#include "support/claims.h"
#include "support/output_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static outcome receive_file(report_folder *folder, struct archive *reader, struct archive_entry *member)
{
    const size_t size = (size_t)archive_entry_size(member);
    report_file *file = malloc(sizeof *file + size);
    if (!file)
        return OUT_OF_MEMORY();
    *file = (report_file){.size = size, .next = folder->files};
    folder->files = file;
    folder->count++;
    if (snprintf(file->path, PATH_MAX, "%s/%s", folder->path, archive_entry_pathname(member)) >= PATH_MAX)
        return REFUSAL("cannot write into '%s': %s", folder->path, strerror(ENAMETOOLONG));
    return archive_read_data(reader, file->content, size) == (la_ssize_t)size
               ? DONE
               : FAILURE("the report that Python gave is cut short");
}

outcome receive_report(report_folder *folder, int descriptor)
{
    struct archive *reader = archive_read_new();
    if (!reader)
        return OUT_OF_MEMORY();
    archive_read_support_format_tar(reader);
    outcome status = DONE;
    struct archive_entry *member;
    int code = archive_read_open_fd(reader, descriptor, 1 << 16);
    while (!status && code == ARCHIVE_OK && (code = archive_read_next_header(reader, &member)) == ARCHIVE_OK)
        status = receive_file(folder, reader, member);
    if (!status && code != ARCHIVE_EOF)
        status = FAILURE("Python gave no report: %s", archive_error_string(reader));
    archive_read_free(reader);
    return status;
}

static outcome write_files(const report_folder *folder)
{
    PITH_SCOPED(output_set) outputs = {0};
    PITH_TRY(ALLOCATE(outputs.files, folder->count));
    for (const report_file *file = folder->files; file; file = file->next) {
        output_file *output = &outputs.files[outputs.count++];
        PITH_TRY(output_open(output, file->path));
        if (fwrite(file->content, 1, file->size, output->stream) != file->size)
            return FAILURE("cannot write %s: %s", output->target, strerror(errno));
    }
    return output_commit(outputs.files, outputs.count);
}

/* A figure names its creator, which is CREATOR in tools/report/pith_report/drawing/canvas.py. */
static bool is_our_figure(int figures, const char *name)
{
    const char *suffix = strrchr(name, '.');
    const int file =
        suffix && !strcmp(suffix, ".svg") ? openat(figures, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    char start[4096] = {0};
    const bool is_xml = pread(file, start, sizeof start - 1, 0) > 0 && *start == '<';
    close(file);
    return is_xml && strstr(start, "<dc:title>pith report</dc:title>");
}

static bool is_in_report(const report_folder *folder, const char *name)
{
    for (const report_file *file = folder->files; file; file = file->next)
        if (!strcmp(strrchr(file->path, '/') + 1, name))
            return true;
    return false;
}

static outcome remove_earlier_figures(const report_folder *folder, const char *path)
{
    DIR *figures = opendir(path);
    if (!figures)
        return FAILURE("cannot list '%s': %s", path, strerror(errno));
    outcome status = DONE;
    for (const struct dirent *each; !status && (each = readdir(figures));)
        if (!is_in_report(folder, each->d_name) && is_our_figure(dirfd(figures), each->d_name) &&
            unlinkat(dirfd(figures), each->d_name, 0))
            status = FAILURE("cannot remove '%s/%s': %s", path, each->d_name, strerror(errno));
    closedir(figures);
    return status;
}

outcome write_report(const report_folder *folder)
{
    for (const report_file *file = folder->files; file; file = file->next)
        PITH_TRY(claim_path("-o", file->path));
    char figures[PATH_MAX];
    snprintf(figures, sizeof figures, "%s/figures", folder->path);
    if (make_folder(figures))
        return REFUSAL("cannot write into '%s': %s", folder->path, last_cause());
    PITH_TRY(write_files(folder));
    return remove_earlier_figures(folder, figures);
}

void report_folder_drop(report_folder *folder)
{
    while (folder->files) {
        report_file *file = folder->files;
        folder->files = file->next;
        free(file);
    }
}
