#include "snapshots.h"

shoal_status snapshots_join(shoal_instance *self, const air_format *format, const shoal_value *until)
{
    return shoal_clock_date(self)
               ? air_files_join(self, format, until)
               : shoal_refuse(
                     self, shoal_value_member(shoal_instance_options(self), "file"),
                     "such a file has dates, and the run has none; set time.start, as in \"2008-09-10T12:00Z\"");
}

shoal_status snapshots_hold(shoal_instance *self, double time)
{
    snapshot_source *source = shoal_instance_state(self);
    for (int k = 0; k < source->reel_count; k++) {
        SHOAL_TRY(reel_advance(self, &source->reels[k], time));
    }
    return SHOAL_OK;
}

void snapshots_close(shoal_instance *self)
{
    snapshot_source *source = shoal_instance_state(self);
    for (int k = 0; k < MOST_REELS; k++) {
        reel_close(&source->reels[k]);
    }
    source->reel_count = 0;
}

shoal_status snapshots_send(shoal_instance *self, const shoal_grid *grid)
{
    snapshot_source *source = shoal_instance_state(self);
    if (source->charts && !source->charts[grid->index].points.place) {
        SHOAL_TRY(shoal_device_send(self, &source->charts[grid->index].points));
    }
    for (int k = 0; k < source->reel_count; k++) {
        SHOAL_TRY(reel_send(self, &source->reels[k]));
    }
    return SHOAL_OK;
}
