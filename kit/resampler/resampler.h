/* An open raster, and what its survey found. */
#ifndef KIT_RESAMPLER_H
#define KIT_RESAMPLER_H

#include <shoal/kit/resampler.h>

struct shoal_resampler {
    shoal_instance *self;
    const shoal_value *file;
    shoal_service reader;
    shoal_raster *raster;
    shoal_coverage coverage;
    double *valid_by_frame;           /* from malloc, by the survey */
    double *highest_by_frame;         /* in the same block */
    const shoal_value *fingerprinted; /* the option that the survey adds to */
    int64_t place;                    /* where the values start in that fingerprint */
};

/* Reads one of `parts` bands of the rows that the root grid draws on, in every frame. It is a shoal_share, whose job is
 * the resampler. */
shoal_status resampler_survey_band(void *job, int part, int parts);

#endif
