#include "stream.h"

void stream_create(stream *out)
{
    grid_file *file = &out->part->file;
    grid_file_create(file, out->part->path, "Frames of a Shoal run");
    grid_file_define_time(file);
    for (int k = 0; k < out->fields.count; k++) {
        grid_file_define(file, out->fields.items[k], true);
    }
    for (int k = 0; k < out->constants.count; k++) {
        grid_file_define(file, out->constants.items[k], false);
    }
    grid_file_begin_data(file);
    for (int k = 0; k < out->constants.count; k++) {
        grid_file_write(file, out->constants.items[k], -1, NULL, NULL);
    }
}

void stream_resize(stream *out, int64_t frames)
{
    grid_file *file = &out->part->file;
    if (file->stage == GRID_FILE_CLOSED && !*file->error) {
        const double start = shoal_clock_wall();
        grid_file_redraft(file, out->part->path);
        out->copy_seconds = shoal_clock_wall() - start;
    }
    grid_file_resize(file, "time", frames);
    for (int k = 0; k < out->fields.count; k++) {
        grid_file_resize(file, out->fields.items[k]->name, frames);
    }
}

void stream_write(stream *out, int64_t frame, double time)
{
    stream_resize(out, frame + 1);
    grid_file_put_time(&out->part->file, frame, time);
    for (int k = 0; k < out->fields.count; k++) {
        grid_file_write(&out->part->file, out->fields.items[k], frame, &out->memories[k], NULL);
    }
}

shoal_status stream_check(stream *out, int64_t frames, double sum)
{
    grid_file *file = &out->part->file;
    grid_file_open(file, out->part->path);
    const int64_t present = grid_file_count_frames(file, "time");
    for (int k = 0; k < out->fields.count; k++) {
        grid_file_add_up(file, out->fields.items[k], frames);
    }
    for (int k = 0; k < out->constants.count; k++) {
        grid_file_add_up(file, out->constants.items[k], -1);
    }
    grid_file_close(file);
    if (present >= frames && file->sum == sum) {
        return SHOAL_OK;
    }
    return shoal_refuse(file->self, NULL,
                        "%s should hold the run's first %lld frames, but %s; put it back, or start over with --fresh",
                        out->part->path, (long long)frames,
                        *file->error       ? "is missing, damaged, or open for writing"
                        : present < frames ? "has fewer"
                                           : "has been rewritten or damaged, or is another run's");
}
