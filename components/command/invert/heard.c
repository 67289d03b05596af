/* The sources whose waves the records have heard. Only those get any slip. */
#include "invert.h"

static const double BEGUN = 0.1;     /* of a source's greatest wave at a buoy */
static const double FAINTEST = 0.01; /* of the greatest wave of any source there, for the same area */

static double wave_height(const greens_functions *all, int function, int station, double until)
{
    const subfault *source = &all->sources.items[function / all->directions];
    return functions_height(all, function, station, until) / (source->length * source->width);
}

static void listen_at(const inversion *job, int station, double loudest, bool *is_heard)
{
    const greens_functions *all = &job->functions;
    const buoy *one = &job->buoys[station];
    for (int k = 0; one->fitted && k < functions_count(all); k++) {
        const double height = wave_height(all, k, station, reading_time(job, one, one->fitted - 1));
        is_heard[k / all->directions] |=
            height > FAINTEST * loudest && height > BEGUN * wave_height(all, k, station, INFINITY);
    }
}

shoal_status heard_find(inversion *job)
{
    const greens_functions *all = &job->functions;
    shoal_instance *self = job->given.self;
    bool *is_heard = shoal_instance_allocate(self, (size_t)all->sources.count, sizeof *is_heard);
    for (int station = 0; station < all->station_count; station++) {
        double loudest = 0;
        for (int k = 0; job->buoys[station].fitted && k < functions_count(all); k++) {
            loudest = fmax(loudest, wave_height(all, k, station, INFINITY));
        }
        listen_at(job, station, loudest, is_heard);
    }
    job->heard = shoal_instance_allocate(self, (size_t)functions_count(all), sizeof *job->heard);
    job->unknowns = 0;
    for (int k = 0; k < functions_count(all); k++) {
        if (is_heard[k / all->directions]) {
            job->heard[job->unknowns++] = k;
        }
    }
    if (job->unknowns > MOST_UNKNOWNS) {
        return shoal_refuse(self, NULL, "the records have heard %d functions, and at most %d are fitted; make fewer",
                            job->unknowns, MOST_UNKNOWNS);
    }
    return (double)job->unknowns * job->fitted <= MOST_FITTED_LEVELS
               ? SHOAL_OK
               : shoal_refuse(self, NULL,
                              "%d readings are too many for %d unknowns; thin the records, or set invert.span",
                              job->fitted, job->unknowns);
}
