#include "lib/grid_file.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <netcdf.h>
#include <shoal/model.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char path[sizeof((grid_file *)0)->path + sizeof SHOAL_DRAFT];
} draft_name;

static draft_name draft_of(const grid_file *file)
{
    draft_name draft;
    snprintf(draft.path, sizeof draft.path, "%s" SHOAL_DRAFT, file->path);
    return draft;
}

bool grid_file_fail(grid_file *file, const char *reason)
{
    if (!*file->error) {
        snprintf(file->error, sizeof file->error, "%s", reason);
    }
    return false;
}

/* The libraries call every failed write an HDF5 error; errno tells the user what to mend. */
static bool fail_with_cause(grid_file *file, const char *otherwise)
{
    const bool from_disk = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == EACCES;
    return grid_file_fail(file, from_disk ? strerror(errno) : otherwise);
}

bool grid_file_check(grid_file *file, int result)
{
    return result == NC_NOERR ? !*file->error : fail_with_cause(file, nc_strerror(result));
}

bool grid_file_check_data(grid_file *file, int64_t result)
{
    return result >= 0 ? !*file->error : fail_with_cause(file, "an HDF5 error");
}

static void begin(grid_file *file, const char *path, bool is_draft)
{
    nc_initialize(); /* which stops HDF5 from printing its errors */
    snprintf(file->path, sizeof file->path, "%s", path);
    file->error[0] = 0;
    file->is_draft = is_draft;
    if (is_draft) {
        unlink(draft_of(file).path); /* a reader may hold one that a killed run left */
    }
    errno = 0;
}

static void open_data(grid_file *file)
{
    if (!*file->error) {
        file->data = file->is_draft ? H5Fopen(draft_of(file).path, H5F_ACC_RDWR, H5P_DEFAULT)
                                    : H5Fopen(file->path, H5F_ACC_RDONLY, H5P_DEFAULT);
        file->stage = grid_file_check_data(file, file->data) ? GRID_FILE_DATA : GRID_FILE_CLOSED;
    }
}

void grid_file_create(grid_file *file, const char *path, const char *title)
{
    char source[64];
    snprintf(source, sizeof source, "Shoal %s", shoal_version());
    begin(file, path, true);
    if (grid_file_check(file, nc_create(draft_of(file).path, NC_NETCDF4 | NC_CLOBBER, &file->layout))) {
        file->stage = GRID_FILE_LAYOUT;
        grid_file_put_text(file, NC_GLOBAL, "Conventions", "CF-1.8");
        grid_file_put_text(file, NC_GLOBAL, "title", title);
        grid_file_put_text(file, NC_GLOBAL, "source", source);
        grid_file_define_axes(file);
    }
}

void grid_file_begin_data(grid_file *file)
{
    if (file->stage == GRID_FILE_LAYOUT) {
        grid_file_close(file);
        open_data(file);
    }
}

void grid_file_redraft(grid_file *file, const char *path)
{
    begin(file, path, true);
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    const int to = from < 0 ? -1 : open(draft_of(file).path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    ssize_t copied = to < 0 ? -1 : 1;
    while (copied > 0) {
        copied = copy_file_range(from, NULL, to, NULL, 1 << 30, 0); /* shares the blocks, where a file system can */
    }
    if (copied < 0) {
        grid_file_fail(file, strerror(errno));
    }
    if (to >= 0 && close(to) != 0) {
        grid_file_fail(file, strerror(errno));
    }
    if (from >= 0) {
        close(from);
    }
    open_data(file);
}

void grid_file_open(grid_file *file, const char *path)
{
    begin(file, path, false);
    open_data(file);
}

int64_t grid_file_size(const grid_file *file)
{
    struct stat about;
    return stat(file->stage == GRID_FILE_CLOSED ? file->path : draft_of(file).path, &about) == 0 ? about.st_size : 0;
}

void grid_file_close(grid_file *file)
{
    if (file->stage == GRID_FILE_LAYOUT) {
        grid_file_check(file, nc_close(file->layout));
    } else if (file->stage == GRID_FILE_DATA) {
        grid_file_check_data(file, H5Fclose(file->data));
    }
    file->stage = GRID_FILE_CLOSED;
}

shoal_status grid_file_status(grid_file *file)
{
    if (!*file->error) {
        return SHOAL_OK;
    }
    grid_file_close(file);
    unlink(draft_of(file).path);
    return shoal_fail(
        file->self,
        "cannot write %s: %s; check the disk's space and the folder's permissions, then run the same command again",
        file->path, file->error);
}

shoal_status grid_file_publish(grid_file *file)
{
    grid_file_close(file);
    SHOAL_TRY(grid_file_status(file));
    return shoal_output_publish(file->self, file->path);
}
