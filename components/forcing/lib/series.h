/* One gridded variable in time, through all the files that have it. */
#ifndef FORCING_SERIES_H
#define FORCING_SERIES_H

#include "files.h"

#include <shoal/kit/resampler.h>

typedef struct series series;

typedef struct {
    const listed_file *file;
    double scale, offset; /* to the unit that the subject wants */
    double begins;        /* its first time */
    bool is_rate;         /* for a subject that may be one or not */
} series_part;

typedef struct {
    const char *noun;         /* in messages */
    const char *names;        /* as in a request for a raster */
    double height;            /* the same */
    const shoal_value *named; /* the option that names the variable, or NULL */
    int index;                /* from 0, among those read from the same files */
    bool is_vector;
    double long_step;           /* a longer one between two times draws a warning */
    double datum;               /* for `understand` */
    shoal_raster_lookup screen; /* of the files' own values, where their reader does not interpolate; or zeros */
    /* Sets the scale of a file that has values, or refuses it. */
    shoal_status (*understand)(const series *all, const shoal_resampler *source, series_part *part);
} series_subject;

typedef struct {
    double time;
    const series_part *part;
    int64_t index;    /* in that file */
    bool is_empty;    /* it has no value over the grid */
    double highest;   /* there */
    double period[2]; /* over which it is a sum or a mean; NaN if the file does not say */
} series_frame;

struct series {
    shoal_instance *self;
    series_subject subject;
    const file_list *files;
    shoal_resampler *first; /* the first file that has it. It stays open, and the others have its cells */
    const series_part *first_part;
    shoal_resampler *other; /* the one of those that was read last */
    const series_part *other_part;
    const char *variables; /* if no file has it: those of the first */
    int parts;
    shoal_coverage survey; /* of the frames with values, in the subject's unit */
    series_frame *frames;  /* from malloc */
    int64_t count;
    int64_t repeated; /* the times that a later file has too */
};

static inline shoal_raster_notes notes_of(const shoal_resampler *file)
{
    return shoal_raster_notes_of(shoal_resampler_reader(file), shoal_resampler_raster(file));
}

/* All ranks call these together. */

/* Whether a file has it. No values are read. */
shoal_status series_find(shoal_instance *self, const file_list *files, series_subject subject, bool *found);

/* Lists the frames, file after file. Close it even if this fails. */
shoal_status series_open(shoal_instance *self, const file_list *files, series_subject subject, series *all);
void series_close(series *all);

/* Orders the frames by time, and keeps one for each: that of the file which begins last. It refuses fewer than two. */
shoal_status series_sort(series *all);

/* What the step after each frame but the last should be: the greater of the shortest before it and the shortest after
 * it, so that a forecast may go on in longer steps. One that is half as long again is a gap. */
void series_usual_steps(const series *all, double *usual);

/* Drops the empty frames. Of the times that are missing within a span, it tells if asked, and refuses too many in a
 * row. */
shoal_status series_bridge(series *all, double from, double until, bool tells);

/* Refuses files that hold only a part of a span. */
shoal_status series_check_span(const series *all, const double held[2], double from, double until);

/* Lists it among the inputs, with its values times a scale. The frames must be in order of time. */
void series_report(const series *all, double scale, const char *suffix);

/* Gives the open file of a frame. */
shoal_status series_reach(series *all, int64_t frame, const shoal_resampler **source);

#endif
