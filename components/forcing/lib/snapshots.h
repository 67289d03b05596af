/* A source of air whose files hold snapshots. Its state starts with this. */
#ifndef FORCING_SNAPSHOTS_H
#define FORCING_SNAPSHOTS_H

#include "air_files.h"
#include "chart.h"
#include "reel.h"

enum { MOST_REELS = 64 };

typedef struct {
    air_files base; /* first, for its hooks */
    chart *charts;  /* by grid */
    reel reels[MOST_REELS];
    int reel_count;
} snapshot_source;

/* [create] As air_files_join, for a run that has a date. The format's `read` fills the reels and the charts. */
shoal_status snapshots_join(shoal_instance *self, const air_format *format, const shoal_value *until);

/* For the format. */
shoal_status snapshots_hold(shoal_instance *self, double time);
void snapshots_close(shoal_instance *self);

/* [launch] Gives the device what it lacks of the chart and the snapshots. */
shoal_status snapshots_send(shoal_instance *self, const shoal_grid *grid);

#endif
