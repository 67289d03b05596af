/* What the files of `shoal invert` share. All calls are [main], and the command's model owns all memory. */
#ifndef INVERT_H
#define INVERT_H

#include "command/lib/greens/results.h"
#include "lib/faults/magnitude.h"

#define FAULT_FILE "fault.csv"
#define PAGE_FILE "fit.html"

enum { MOST_UNKNOWNS = 2000, MOST_FITTED_LEVELS = 50000000, MOST_WARNINGS = 10 };

/* Shares of the records' variance. Noise alone gets less than the first. */
static const double LEAST_EXPLAINED = 0.4, GOOD_FIT = 0.7;

/* A station's record, and the part of it that counts. */
typedef struct {
    listed_station listed;
    bool is_fitted;
    const shoal_reading *readings; /* from the end of the shaking to that of the run; NULL without a record */
    int count;
    int compared, fitted; /* the first of them, up to the end of the span; and the same if it is fitted, or 0 */
    double *weights;      /* by reading: the share of a minute that it stands for */
    double noise;         /* m */
    double earliest;      /* when the first source's wave can have come */
    double *predicted;
    double misfit; /* the RMS of what the prediction leaves of the compared readings, over their own */
} buoy;

typedef struct {
    linear_case given;
    greens_functions functions;
    waveforms waves;
    buoy *buoys; /* by station */
    int fitted;  /* readings in all */

    int *heard; /* the functions whose waves the fitted readings have seen: the unknowns */
    int unknowns;
    double *slips; /* by function */
    double smoothing;
    bool is_at_limit; /* ABIC found no minimum above the least smoothing */
    double explained; /* the share of the records' weighted variance */

    double delay;         /* s by which the readings are taken to be late; 0 but in a trial */
    double better_delay;  /* one that fits far better, or 0 */
    const buoy *left_out; /* since it contradicts the others; or NULL */

    subfault_list fault;
    double moment;
    const char *warnings[MOST_WARNINGS];
    int warning_count;
} inversion;

/* The sum of slip times area, over the functions. */
static inline double inversion_potency(const inversion *job)
{
    double sum = 0;
    for (int k = 0; k < functions_count(&job->functions); k++) {
        const subfault *source = &job->functions.sources.items[k / job->functions.directions];
        sum += job->slips[k] * source->length * source->width;
    }
    return sum;
}

/* On the functions' clock, and within their span. */
static inline double reading_time(const inversion *job, const buoy *one, int reading)
{
    return fmin(fmax(one->readings[reading].time - job->delay, 0), job->functions.end);
}

/* ---- records.c ---- */

shoal_status records_choose(inversion *job);

/* The records whose fitted part has a crest or a trough that stands out of the noise, and has passed. */
int records_count_crests(const inversion *job);

/* The farthest that the fitted readings are from 0; or 0 if none stands out of the noise. */
double records_height(const buoy *one);

/* NULL if no record has a height. */
const buoy *records_highest(const inversion *job);

/* Whether what the prediction leaves of the compared readings stands out of the noise. */
bool records_contradict_fit(const buoy *one);

/* What the fit leaves of a record before any wave can have come; or 0 if that is too little to matter. */
double records_offset(const inversion *job, int station);

/* ---- roughness.c ---- */

/* The matrix R of the unknowns, for which m'Rm is the integral of |grad m|^2 + (m / length)^2 over the fault. */
double *roughness_matrix(const inversion *job);

/* Whether two unknowns lie so close that they are judged together. */
bool roughness_in_patch(const inversion *job, int one, int other);

/* ---- heard.c ---- */

/* Sets the unknowns, which may be none. */
shoal_status heard_find(inversion *job);

/* ---- fit.c ---- */

/* Sets the slips, and the predictions of all records. */
shoal_status fit_slips(inversion *job);

/* ---- doubt.c ---- */

/* After a poor fit, sets `better_delay`, or replaces the fit by one with a record `left_out`, if either mends it. */
shoal_status doubt_fit(inversion *job);

/* ---- warn.c ---- */

/* Notes and prints what makes the fit less than trustworthy. It needs the fault and its waves. */
void warn_of_fit(inversion *job);

/* The reason to give for a fit that explains too little. */
const char *warn_why_unexplained(const inversion *job);

/* ---- account.c ---- */

/* Sets the fault and its moment from the slips. */
shoal_status account_make_fault(inversion *job);

void account_tell(const inversion *job);
json_t *account_facts(const inversion *job);

/* ---- sheet.c ---- */

/* `context` is the inversion. */
shoal_status sheet_print(FILE *out, void *context);

#endif
