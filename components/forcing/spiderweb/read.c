/* Opens a spiderweb, and places it in space and time. */
#include "web.h"

static shoal_status find_chart(shoal_instance *self, spiderweb *state)
{
    const shoal_value *crs = shoal_value_member(shoal_instance_options(self), "crs");
    const file_list *files = &state->source.base.files;
    if (state->form.in_degrees) {
        SHOAL_TRY(shoal_refuse_idle(self, crs, "the file's grid_unit is degree"));
        return charts_of_degrees(self, files->option, &state->source.charts);
    }
    if (crs) {
        return charts_of_system(self, crs, &state->source.charts);
    }
    state->source.charts = charts_of_grids(self);
    return shoal_grid_at(self, 0)->spherical
               ? shoal_refuse(self, files->option,
                              "%s has grid_unit = m, and the grid is in degrees; set `crs` to the file's system, or if "
                              "its eye is in degrees after all, correct its grid_unit",
                              files->name)
               : SHOAL_OK;
}

static shoal_status read_text(shoal_instance *self, spiderweb *state)
{
    snapshot_source *source = &state->source;
    line_reader lines;
    shoal_status status = lines_open(self, source->base.files.items, (line_place){0}, &lines);
    status = status == SHOAL_OK ? header_read(&lines, air_files_ambient(&source->base), &state->form) : status;
    status = status == SHOAL_OK ? blocks_survey(&lines, &state->form, source->reels) : status;
    lines_close(&lines);
    return status;
}

shoal_status web_read(shoal_instance *self)
{
    spiderweb *state = shoal_instance_state(self);
    snapshot_source *source = &state->source;
    const reel *all = source->reels;
    if (source->base.files.count > 1) {
        return shoal_refuse(self, source->base.files.option,
                            "this matches several files; list an instance for each storm");
    }
    SHOAL_TRY(read_text(self, state));
    const double shape[] = {state->form.radius, state->form.merge, state->form.in_degrees};
    files_fingerprint(&source->base.files, INT64_MIN, shape, sizeof shape, 1);
    if (reel_end(all) <= source->base.onset.from || all->snapshots->time >= shoal_clock_end(self)) {
        return shoal_refuse(self, source->base.files.option,
                            "%s runs from %s, and misses the run's %s; move time.start", source->base.files.name,
                            shoal_describe_span(self, all->snapshots->time, reel_end(all)),
                            shoal_describe_span(self, source->base.onset.from, shoal_clock_end(self)));
    }
    if (all->snapshots->time > source->base.onset.from) {
        source->base.onset.from = all->snapshots->time;
        source->base.onset.head_start = 0;
    }
    source->base.onset.until = reel_end(all) + state->fade;
    source->reel_count = 1;
    return find_chart(self, state);
}
