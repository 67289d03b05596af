/* What a writer would cost: the whole run's for `shoal check`, and a stop's under a wall limit. */
#include "writer/writer.h"

static void add_costs(const shoal_writer *writer, grid_file *file, const shoal_field *const *fields, double frames)
{
    for (; *fields; fields++) {
        if (!shoal_fields_include(writer->nearly_empty, *fields)) {
            grid_file_add_cost(file, *fields, frames);
        }
    }
}

/* How often a writer on demand is called is not known, so it counts as one frame. */
shoal_status shoal_writer_estimate(shoal_writer *writer)
{
    const double frames = writer_has_schedule(writer) ? writer_count_frames(writer) : 0;
    for (const stream *out = writer->streams; out < writer->streams + writer->taken.count; out++) {
        add_costs(writer, out->file, writer->content.fields, frames);
        add_costs(writer, out->file, writer->content.constants, 0);
        grid_file_add_fixed_cost(out->file);
    }
    pixels_estimate(writer);
    return SHOAL_OK;
}

/* With frames, at worst one is due, and the whole file must be copied and synced. Without, all is still to write. */
shoal_status shoal_writer_reserve(shoal_writer *writer)
{
    const bool has_frames = writer_has_frames(writer);
    const shoal_field *const *due = has_frames ? writer->content.fields : writer->content.constants;
    for (const stream *out = writer->streams; out < writer->streams + writer->taken.count; out++) {
        for (int k = 0; due[k]; k++) {
            shoal_clock_reserve(writer->self, grid_file_seconds(out->file, due[k]));
        }
        if (has_frames) {
            shoal_clock_reserve(writer->self, (double)grid_file_size(out->file) / GRID_FILE_SLOW_DISK);
        }
    }
    pixels_reserve(writer);
    return SHOAL_OK;
}
