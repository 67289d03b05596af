#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "strip.h"

enum { LEVEL, FLOW_X, FLOW_Y, PARTS };
enum { HELD = 5 }; /* frames: four for a cubic, and one more to tell its error */

static const char *const SIDE_NAMES[SHOAL_SIDES] = {"west", "east", "south", "north"};

/* A file, which several sides may share. */
typedef struct {
    const shoal_value *file;
    const shoal_value *options; /* the component's; NULL for a side's own file */
    double shift;
    shoal_resampler *variables[PARTS];
    int parts; /* those in use */
    shoal_sea_form form;
    double scales[PARTS];    /* to metres, m2/s or m/s */
    double sea_level;        /* in the file's levels */
    shoal_vector_axes along; /* of the flow */
    bool includes_air;
    shoal_raster_notes notes; /* of the level */
    int64_t frames;
} source;

/* Of a side's levels, from the run's start to the file's end. */
typedef struct {
    double lowest, highest;
    double error;        /* the worst of a cubic between two frames within the run, as estimated; NaN for too few */
    double error_time;   /* where that is */
    bool *has_sea;       /* by place: some frame has a level for it */
    double *whole_until; /* by place: the time of the frame before the first that has none, or infinity */
} findings;

/* What one side takes from a file. */
typedef struct {
    const shoal_sea_side *side; /* NULL if it takes nothing */
    source *from;
    strip strips[PARTS];
    float *angles; /* by place: from the grid's x to the flow's first axis */
    /* Frame k is in slot k % HELD, as the levels above the sea level and then the flows along the grid's x and y. */
    double *slots[HELD];
    int64_t held[HELD];
    findings found;
} feed;

typedef struct {
    source sources[SHOAL_SIDES];
    int count;
    feed feeds[SHOAL_SIDES];
    bool is_open, is_new; /* it has read the files; and did so in `open` */
    double digest;
    double whole_until; /* the least of the findings, in water too deep to dry; huge if there is none */
} replay;

static inline const char *source_path(const source *from)
{
    return shoal_value_text(from->file, NULL);
}

static inline double source_time(const source *from, int64_t frame)
{
    return shoal_resampler_raster(from->variables[LEVEL])->times[frame] + from->shift;
}

/* ---- source.c ---- */

/* All ranks call this together. Close it even if this fails. */
shoal_status source_open(shoal_instance *self, source *from, const shoal_sea_side *side);
void source_close(source *from);

/* Where the user sets one of the component's options for this file, as in "set replay.variable". */
const char *source_advice(shoal_instance *self, const source *from, const char *keys);

/* ---- frames.c ---- */

/* Close it even if this fails. */
shoal_status feed_open(shoal_instance *self, feed *one);
void feed_close(feed *one);

/* The last frame that is not after a time, or the first; but never the file's last. */
int64_t frame_before(const source *from, double time);

/* Brings a frame into its slot. */
shoal_status feed_hold(feed *one, int64_t frame);

shoal_status feed_sample(feed *one, double time, shoal_sea_values values);

/* ---- survey.c ---- */

/* Reads a file's frames along its sides once, for their findings and the case's fingerprint. */
shoal_status survey_source(shoal_instance *self, replay *state, const source *from);

/* ---- account.c ---- */

/* Tells the user what was made of a file. */
void account_source(shoal_instance *self, const replay *state, const source *from);

/* [verify, on all ranks] Compares a side's cells with what the file has for them. */
shoal_status account_side(shoal_instance *self, feed *one);

#endif
