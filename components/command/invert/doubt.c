/* A poor fit is tried again with another clock, and without each record, to find what spoils it. */
#include "invert.h"

#include <string.h>

static const double DOUBTFUL = 0.8;                     /* of the variance */
static const double GAIN = 0.7, GREAT_GAIN = 0.5;       /* the share of the misfit that may be left, at most */
static const double UNEXPLAINED = 0.9, TOO_QUIET = 1.5; /* misfits of a record against the others' slip */
static const double DELAYS[] = {-600, -420, -300, -180, 180, 300, 420, 600};

enum { DELAY_COUNT = sizeof DELAYS / sizeof *DELAYS };

/* The model keeps each trial's memory. */
static bool can_afford_trials(const inversion *job)
{
    double trials = DELAY_COUNT;
    for (int k = 0; k < job->functions.station_count; k++) {
        trials += job->buoys[k].fitted > 0;
    }
    return trials * job->unknowns * (4.0 * job->unknowns + job->fitted) <= MOST_FITTED_LEVELS;
}

/* `left_out` is a station, or -1. */
static shoal_status fit_again(const inversion *job, double delay, int left_out, inversion *trial)
{
    const size_t count = (size_t)job->functions.station_count;
    *trial = *job;
    trial->buoys =
        memcpy(shoal_instance_allocate(job->given.self, count, sizeof(buoy)), job->buoys, count * sizeof(buoy));
    trial->delay = delay;
    trial->explained = 0;
    if (left_out >= 0) {
        trial->left_out = &trial->buoys[left_out];
        trial->fitted -= trial->buoys[left_out].fitted;
        trial->buoys[left_out].fitted = 0;
        trial->buoys[left_out].is_fitted = false;
    }
    SHOAL_TRY(heard_find(trial));
    return trial->unknowns ? fit_slips(trial) : SHOAL_OK;
}

static bool improves(const inversion *trial, const inversion *job, double gain)
{
    return trial->explained >= GOOD_FIT && 1 - trial->explained < gain * (1 - job->explained);
}

/* One buoy cannot tell a late clock from a far source. */
static shoal_status doubt_clock(inversion *job)
{
    double best = 0;
    for (int k = 0; k < DELAY_COUNT; k++) {
        inversion trial;
        SHOAL_TRY(fit_again(job, DELAYS[k], -1, &trial));
        if (improves(&trial, job, GAIN) && trial.explained > best && records_count_crests(&trial) >= 2) {
            best = trial.explained;
            job->better_delay = DELAYS[k];
        }
    }
    return SHOAL_OK;
}

/* Leaving a record out never lowers the waves. A quiet one may be right to deny what a single other suggests, unless no
 * slip suits both. */
static bool convicts(const inversion *trial, const inversion *job)
{
    if (!improves(trial, job, GAIN) || !records_contradict_fit(trial->left_out) ||
        inversion_potency(trial) <= inversion_potency(job)) {
        return false;
    }
    const int crests = records_count_crests(trial);
    if (trial->left_out->misfit > TOO_QUIET) {
        return crests >= 2 || (crests == 1 && job->explained < LEAST_EXPLAINED);
    }
    return crests >= 2 && trial->left_out->misfit > UNEXPLAINED && improves(trial, job, GREAT_GAIN);
}

static shoal_status doubt_records(inversion *job)
{
    inversion best = *job;
    for (int k = 0; k < job->functions.station_count; k++) {
        if (job->buoys[k].fitted) {
            inversion trial;
            SHOAL_TRY(fit_again(job, 0, k, &trial));
            best = trial.explained > best.explained && convicts(&trial, job) ? trial : best;
        }
    }
    *job = best;
    return SHOAL_OK;
}

shoal_status doubt_fit(inversion *job)
{
    if (job->explained >= DOUBTFUL || !can_afford_trials(job)) {
        return SHOAL_OK;
    }
    SHOAL_TRY(doubt_clock(job));
    const bool are_chosen = shoal_value_member(shoal_instance_options(job->given.self), "buoys");
    return job->better_delay != 0 || are_chosen ? SHOAL_OK : doubt_records(job);
}
